// Seeded wall edits that get in the units' way.

import * as v from "valibot";
import type { WallEvent } from "../formats/edits.ts";
import { findRoute } from "../search/a-star.ts";
import { Flood } from "../search/nearest-cell.ts";
import { Grid } from "../world/grid.ts";
import type { Unit } from "../world/instance.ts";
import { type Problem, toInstance } from "../world/problem.ts";
import { Random } from "../world/random.ts";
import { anySeed, fields, oneOf, read, wholeNumber } from "../world/schema.ts";

export const EDIT_KINDS = ["walls", "doors"] as const;
export type EditKind = (typeof EDIT_KINDS)[number];

export interface RandomEditOptions {
  count: number;
  /** `walls` (default) drops single walls for good. `doors` shuts narrow passages, and opens them again. */
  kind?: EditKind;
  seed?: number;
}

const MOST_EDITS = 10_000;
const editOptions = fields({
  count: wholeNumber(0, MOST_EDITS),
  kind: v.nullish(oneOf(EDIT_KINDS), "walls"),
  seed: anySeed,
});

const TRIES_PER_EDIT = 20;
/** An edit lands up to this many steps ahead of where its unit would be, if it walked alone. */
const LONGEST_WARNING = 6;
const WIDEST_DOOR = 5;
const SHORTEST_SHUT = 10;
/** Cells to search for a way round a new wall. It bounds the work on a large map. */
const DETOUR_CELLS = 4096;

/**
 * Up to `count` edits, each just ahead of some unit on its shortest route. None covers a start or a goal, a wall that
 * stays cuts nothing off, and every door opens again. There are fewer only if the routes offer too few places.
 */
export function randomEdits(problem: Problem, options: RandomEditOptions): WallEvent[] {
  const { count, kind, seed } = read(editOptions, options, "the options argument");
  const doors = kind === "doors";
  const { grid, units } = toInstance(problem, { sharedGoals: true });
  const random = new Random(seed);
  // With 4 moves, so that no way round a new wall cuts its corner. Diagonals join no cells that 4 moves do not.
  const edited = new Grid(grid.width, grid.height, grid.walls.slice(), 4);
  const taken = new Set(units.flatMap(({ start, goal }) => [start, goal]));
  const routes = new Map<Unit, number[]>();
  const events: WallEvent[] = [];
  for (let made = 0, tries = 0; made < count && units.length > 0 && tries < TRIES_PER_EDIT * count; tries++) {
    const unit = units[random.below(units.length)];
    const route = routes.getOrInsertComputed(unit, () => findRoute(grid, unit.start, unit.goal).cells ?? []);
    const places = route.flatMap((cell, step) => {
      const cells = step < 2 ? [] : doors ? doorAt(grid, route[step - 1], cell) : [cell];
      return cells.length > 0 && !cells.some((part) => taken.has(part)) ? { step, cells } : [];
    });
    if (places.length === 0) continue;
    const { step, cells } = places[random.below(places.length)];
    if (!doors && !wallUnlessItCuts(edited, cells[0])) continue;
    for (const cell of cells) taken.add(cell);
    const turn = Math.max(1, step - 1 - random.below(LONGEST_WARNING)) * unit.period;
    const points = cells.map((cell) => grid.point(cell));
    events.push({ turn, add: points, remove: [] });
    if (doors) events.push({ turn: turn + SHORTEST_SHUT + random.below(2 * SHORTEST_SHUT), add: [], remove: points });
    made++;
  }
  return events.sort((a, b) => a.turn - b.turn);
}

/** The cells from wall to wall across a step, or none if that is wider than a door. */
function doorAt(grid: Grid, from: number, cell: number): number[] {
  const cells = [cell];
  for (const way of grid.x(from) === grid.x(cell) ? [0, 1] : [2, 3]) {
    for (let at = cell; (grid.exits[at] >> way) & 1; at += grid.offsets[way]) {
      if (cells.push(at + grid.offsets[way]) > WIDEST_DOOR) return [];
    }
  }
  return cells;
}

/** Adds a wall if the cells beside it can still reach each other. */
function wallUnlessItCuts(grid: Grid, cell: number): boolean {
  const sides = grid.neighbours(cell);
  const flood = new Flood(grid).from(sides[0]);
  const areJoined = (): boolean => sides.every((side) => flood.hasReached(side));
  flood.find(
    () => areJoined() || flood.reached >= DETOUR_CELLS,
    (next) => next !== cell,
  );
  return areJoined() && grid.edit({ add: [cell], remove: [] }).add.length > 0;
}
