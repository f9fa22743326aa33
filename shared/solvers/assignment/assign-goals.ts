// The goals of an order: the unclaimed cells nearest its target by walking distance, one for each unit.
// A squad of period 1 gets the assignment that costs least with its queueing counted, if that is quick to find. Failing
// that, up to `EXACT_UNITS` units get one of the least total walking time, and a crowd gets a greedy one.

import { type Distances, UNREACHABLE } from "../../search/distances.ts";
import { Flood } from "../../search/nearest-cell.ts";
import type { Search } from "../../search/search.ts";
import type { Grid } from "../../world/grid.ts";
import { InputError } from "../../world/input-error.ts";
import type { SquadMemo } from "../attempt.ts";
import { SQUAD_SIZES } from "../flow/settings.ts";
import { matchByFlow } from "../flow/squad-plan.ts";
import { matchCrowd } from "./crowd.ts";
import { hungarian } from "./hungarian.ts";
import { EXACT_UNITS } from "./settings.ts";

export interface OrderedUnit {
  /** Where it sets out from. For a queued order that is its last goal, which other units may share. */
  readonly cell: number;
  readonly period: number;
}

/**
 * A different goal for each unit, in their order. `claimed` holds the goals of the units that the order leaves out.
 * `hasty` leaves queueing out, which is many times quicker.
 * Throws an `InputError` if the target is a wall, a unit cannot reach it, or there is too little room around it.
 */
export function* assignGoals(
  distances: Distances,
  units: readonly OrderedUnit[],
  target: number,
  claimed: Iterable<number> = [],
  { hasty = false, squadMemo = {} }: { hasty?: boolean; squadMemo?: SquadMemo } = {},
): Search<number[]> {
  const { grid } = distances;
  const leader = yield* checkReach(distances, units, target);
  if (leader === undefined) return [];
  const taken = new Set(claimed);
  const goals = nearestCells(grid, target, units.length, taken, leader);
  const cells = units.map(({ cell }) => cell);
  const queued = !hasty && countsQueueing(units) && (yield* matchByFlow(grid, cells, goals, [...taken], squadMemo));
  if (queued) return queued;
  if (units.length <= EXACT_UNITS) return yield* matchExactly(distances, units, goals, leader);
  return yield* matchCrowd(distances, cells, goals);
}

/** Whether an assignment that is not hasty tries to count these units' queueing. */
export function countsQueueing(units: readonly OrderedUnit[]): boolean {
  return units.length <= SQUAD_SIZES.most && units.every(({ period }) => period === 1);
}

/** Throws an `InputError` unless every unit can walk to the target. Returns the cell of the nearest. */
export function* checkReach(
  distances: Distances,
  units: readonly OrderedUnit[],
  target: number,
): Search<number | undefined> {
  const { grid } = distances;
  if (grid.walls[target]) throw new InputError(`the target ${grid.label(target)} is inside a wall`);
  let leader: number | undefined;
  let fewest = UNREACHABLE;
  for (const { cell } of units) {
    const steps = yield* distances.stepsBetween(cell, target);
    if (steps === UNREACHABLE) {
      throw new InputError(`the target ${grid.label(target)} is walled off from the unit at ${grid.label(cell)}`);
    }
    if (steps < fewest) [leader, fewest] = [cell, steps];
    if (distances.sliceSpent()) yield;
  }
  return leader;
}

/** Where only part of the last ring is needed, that is the part that faces the leader. */
function nearestCells(grid: Grid, target: number, count: number, claimed: Set<number>, leader: number): number[] {
  const cells: number[] = [];
  for (const ring of new Flood(grid).from(target).rings()) {
    const free = ring.filter((cell) => !claimed.has(cell));
    const wanted = count - cells.length;
    if (free.length > wanted) free.sort((a, b) => grid.openDistance(a, leader) - grid.openDistance(b, leader));
    for (const cell of free.slice(0, wanted)) cells.push(cell);
    if (cells.length === count) return cells;
  }
  throw new InputError(`there is room for ${cells.length} of the ${count} units around ${grid.label(target)}`);
}

/**
 * Many assignments tie on a grid. The least sum of squares breaks the tie: it sends the front units deepest, so that
 * none parks in the way of those behind it.
 */
function* matchExactly(
  distances: Distances,
  units: readonly OrderedUnit[],
  goals: readonly number[],
  leader: number,
): Search<number[]> {
  const costs: number[][] = [];
  let longest = 0;
  for (const goal of goals) {
    const field = distances.to(goal, leader);
    for (const { cell } of units) while (!field.prepare(cell)) yield;
    const turns = units.map(({ cell, period }) => field.from(cell) * period);
    longest = Math.max(longest, ...turns);
    costs.push(turns);
    if (distances.sliceSpent()) yield;
  }
  // All the squares together weigh less than one turn.
  const turnWeight = units.length * longest * longest + 1;
  for (const row of costs) {
    for (let unit = 0; unit < row.length; unit++) row[unit] *= turnWeight + row[unit];
  }
  return Array.from(yield* hungarian(costs), (goal) => goals[goal]);
}
