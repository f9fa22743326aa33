// A unit's home is the cell that it stays on after its goals. No two units of a lane may have the same one.

import { claimAllNearest } from "../search/nearest-cell.ts";
import type { Grid } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE } from "../world/instance.ts";
import type { Units } from "../world/units.ts";

/**
 * For units without an order: the cell that each wishes to stay on, or else the nearest that nobody has claimed.
 * Throws an `InputError` if the floor runs out, unless `orWall` lets a wall do.
 */
export function findHomes(
  grid: Grid,
  wishes: readonly number[],
  claimed: Set<number>,
  { orWall = false } = {},
): number[] {
  const displaced = [...wishes.keys()].filter((index) => claimed.has(wishes[index]) || !claimed.add(wishes[index]));
  const nearest = claimAllNearest(
    grid,
    displaced.map((index) => wishes[index]),
    claimed,
  );
  const spares = unclaimedCells(grid, claimed, orWall ? [0, 1] : [0]);
  const homes = [...wishes];
  for (const [at, index] of displaced.entries()) {
    // If every cell in its reach is another's goal, one out of reach leaves it blocked, giving way until a wall goes.
    const home = nearest[at] ?? spares.next().value;
    if (home === undefined) {
      throw new InputError(`every floor cell is another unit's goal, so none is left for ${grid.label(wishes[index])}`);
    }
    homes[index] = home;
  }
  return homes;
}

/** `kinds` lists values of `grid.walls`, the most wanted first. */
function* unclaimedCells({ walls }: Grid, claimed: ReadonlySet<number>, kinds: number[]): Generator<number, undefined> {
  for (const kind of kinds) {
    for (let cell = walls.indexOf(kind); cell >= 0; cell = walls.indexOf(kind, cell + 1)) {
      if (!claimed.has(cell)) yield cell;
    }
  }
}

/** The cells that units other than these stay on in the end. */
export function homesBesides({ homes }: Units, ids: readonly number[]): number[] {
  const own = new Set(ids);
  return homes.filter((home, unit) => home !== GONE && !own.has(unit));
}
