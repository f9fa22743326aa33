// A unit's home is the cell that it stays on after its goals. No two units of a lane may have the same one.

import type { LaneState, MatchState, UnitsState } from "../compare/state.ts";
import { claimAllNearest } from "../search/nearest-cell.ts";
import type { Grid } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE } from "../world/instance.ts";
import { Units } from "../world/units.ts";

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

/**
 * The state with a home of its own for every unit. Version 0.1.0 could give several units one home, and wrote that into
 * its saves and recordings. No plan can bring them all there, so all but one get the nearest cell that is free.
 */
export function withDistinctHomes(grid: Grid, state: MatchState): MatchState {
  const { cells } = state.lanes[0].troop;
  const parted = (troop: UnitsState): Units | undefined => partHomes(grid, troop, cells);
  const lanes = state.lanes.map((lane): LaneState => {
    const troop = parted(lane.troop);
    return troop ? { ...lane, troop: troop.save(), projected: troop.cost, stuck: undefined } : lane;
  });
  const start = parted(state.round.start)?.save();
  // The yardsticks were for the old homes.
  const unmeasured = { atOrder: undefined, fromHere: undefined, hindsight: undefined };
  return { ...state, lanes, round: start ? { ...state.round, ...unmeasured, start } : state.round };
}

/** Undefined if no home is shared. Who keeps one goes by the live lane's cells, so that all lanes run the same race. */
function partHomes(grid: Grid, state: UnitsState, liveCells: readonly number[]): Units | undefined {
  const { homes } = state;
  const keepers = new Map<number, number>();
  for (const [unit, home] of homes.entries()) {
    if (!keepers.has(home) || liveCells[unit] === home) keepers.set(home, unit);
  }
  const displaced = [...homes.keys()].filter((unit) => homes[unit] !== GONE && keepers.get(homes[unit]) !== unit);
  if (displaced.length === 0) return undefined;
  const wishes = displaced.map((unit) => homes[unit]);
  const troop = new Units(state);
  for (const [at, home] of findHomes(grid, wishes, new Set(homes), { orWall: true }).entries()) {
    const goals = troop.goals[displaced[at]];
    troop.send(displaced[at], goals.at(-1) === wishes[at] ? goals.with(-1, home) : goals, home);
  }
  return troop;
}
