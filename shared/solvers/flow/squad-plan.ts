// A squad's goals and paths, chosen together, so that its queueing counts. An order takes its assignment from here.
// The queue bound asks again about the same cells and gets the same paths, which most often meet it: that is why this
// assignment is the easiest to prove.

import { Flood } from "../../search/nearest-cell.ts";
import type { Search } from "../../search/search.ts";
import { FLOODED_CELLS_PER_SLICE } from "../../search/settings.ts";
import { Slices } from "../../search/slices.ts";
import type { Grid } from "../../world/grid.ts";
import type { Path } from "../../world/instance.ts";
import type { SquadMemo, SquadPlan } from "../attempt.ts";
import { GIVING_WAY_FACTOR, MOST_WORK, SQUAD_SIZES } from "./settings.ts";
import { SquadSearch } from "./squad.ts";

/** For units of period 1 that stay. `claimed` holds the goals of the other units that stay. */
export function* planSquad(
  grid: Grid,
  starts: readonly number[],
  goals: readonly number[],
  claimed: readonly number[],
  memo: SquadMemo,
  workLeft = MOST_WORK,
): Search<SquadPlan> {
  const mostWork = Math.min(workLeft, MOST_WORK);
  const cells = [starts, goals, claimed].map((list) => Int32Array.from(list).sort());
  const key = [grid.revision, ...cells].join(" ");
  if (memo.last?.key === key) return memo.last.plan;

  const direct = new SquadSearch(grid, { starts, goals, idle: [], avoided: claimed }, mostWork);
  yield* direct.run();
  let { paths = [], work } = direct;
  const givingWay = GIVING_WAY_FACTOR * leastGivingWay(paths, new Set(claimed));
  if (givingWay > 0) {
    const walled = grid.clone();
    walled.edit({ add: claimed, remove: [] });
    yield;
    if (yield* areJoined(walled, [...goals, ...starts])) {
      const around = new SquadSearch(walled, { starts, goals, idle: [], avoided: [] }, mostWork - work);
      yield* around.run(costOf(paths) + givingWay);
      paths = around.paths ?? paths;
      work += around.work;
    }
  }
  const plan = { bound: direct.bound, paths: new Map(paths.map((path) => [path[0], path])), cost: costOf(paths), work };
  if (mostWork === MOST_WORK) memo.last = { key, plan };
  return plan;
}

/**
 * A goal for the unit of period 1 on each start, or undefined if the squad's size or the work rules it out. So does a
 * shared start, since a cell of the flow carries one unit.
 */
export function* matchByFlow(
  grid: Grid,
  starts: readonly number[],
  goals: readonly number[],
  claimed: readonly number[],
  memo: SquadMemo,
): Search<number[] | undefined> {
  if (starts.length < SQUAD_SIZES.least || starts.length > SQUAD_SIZES.most) return undefined;
  if (new Set(starts).size < starts.length) return undefined;
  const { paths } = yield* planSquad(grid, starts, goals, claimed, memo);
  if (paths.size === 0) return undefined;
  const assigned = starts.map((start) => paths.get(start)?.at(-1) as number);
  // A unit that keeps its cell is no part of the squad to the queue bound, which may then break ties another way.
  const kept = starts.filter((start, unit) => assigned[unit] === start);
  if (kept.length === 0) return assigned;
  const isFree = (cell: number): boolean => !kept.includes(cell);
  const rest = yield* matchByFlow(grid, starts.filter(isFree), goals.filter(isFree), [...claimed, ...kept], memo);
  return rest ? starts.map((start) => (isFree(start) ? (rest.shift() as number) : start)) : assigned;
}

function costOf(paths: readonly Path[]): number {
  return paths.reduce((cost, path) => cost + path.length - 1, 0);
}

/** What the units on claimed cells lose if each is back the turn after the last path has passed. */
function leastGivingWay(paths: readonly Path[], claimed: ReadonlySet<number>): number {
  const returns = new Map<number, number>();
  for (const path of paths) {
    for (const [turn, cell] of path.entries()) {
      if (claimed.has(cell)) returns.set(cell, Math.max(returns.get(cell) ?? 0, turn + 1));
    }
  }
  return [...returns.values()].reduce((sum, turn) => sum + turn, 0);
}

function* areJoined(grid: Grid, ends: readonly number[]): Search<boolean> {
  const missing = new Set(ends.filter((cell) => !grid.walls[cell]));
  const slices = new Slices(FLOODED_CELLS_PER_SLICE);
  const flood = new Flood(grid).from(ends[0]);
  for (const ring of flood.rings()) {
    for (const cell of ring) missing.delete(cell);
    if (missing.size === 0) return true;
    if (slices.isSpent(flood.reached)) yield;
  }
  return false;
}
