// Turns "this group has no plan" into the fewest units to blame, and a sentence about them.
import type { Search } from "../../search/search.ts";
import type { Grid } from "../../world/grid.ts";
import type { Unit } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { Groups } from "./group-search.ts";
import { readOdOptions } from "./options.ts";
import { EXPANSIONS_PER_BLAMED_UNIT } from "./settings.ts";

const MOST_NAMED = 6;

/** Refutes an attempt, given units that are proven to have no plan even with the board to themselves. */
export function* refuteGroup(attempt: Attempt, group: readonly number[]): Search {
  const groups = new Groups(attempt, readOdOptions({ heuristic: "rra" }));
  let blamed = group.toSorted((a, b) => a - b);
  for (const unit of blamed) {
    const rest = blamed.filter((other) => other !== unit);
    if (rest.length > 0 && (yield* groups.open(rest).run(EXPANSIONS_PER_BLAMED_UNIT)) === "impossible") blamed = rest;
  }
  if (blamed.length === 2 && refuteCorridor(attempt, blamed[0], blamed[1])) return;
  const { grid, units } = attempt.instance;
  const { start, goal } = units[blamed[0]];
  const reason =
    blamed.length === 1
      ? `the goal ${grid.label(goal)} is walled off before the unit at ${grid.label(start)} can reach it`
      : `${nameUnits(attempt, blamed)} have no room to get past each other`;
  attempt.refute(reason, blamed);
}

/** Refutes an attempt if two units would have to change places in a closed corridor. It needs no search. */
export function refuteCorridor(attempt: Attempt, one: number, other: number): boolean {
  const { grid, units } = attempt.instance;
  const corridor = closedCorridor(grid, units[one].start);
  if (!corridor) return false;
  const along = ({ start, goal, vanishes }: Unit) => ({
    start: corridor.indexOf(start),
    goal: corridor.indexOf(goal),
    vanishes,
  });
  const [low, high] = [along(units[one]), along(units[other])].sort((a, b) => a.start - b.start);
  if (low.start < 0 || low.goal < 0 || high.goal < 0 || low.goal <= high.goal) return false;
  // A unit that vanishes is out of the way if the other can back off far enough to let it reach its goal.
  if ((low.vanishes && low.goal < corridor.length - 1) || (high.vanishes && high.goal > 0)) return false;
  const blamed = [Math.min(one, other), Math.max(one, other)];
  attempt.refute(`${nameUnits(attempt, blamed)} must pass each other in a corridor with no room to pass`, blamed);
  return true;
}

/** The cells of a cell's region from one dead end to the other, or undefined if the region has a fork or is a ring. */
function closedCorridor(grid: Grid, origin: number): number[] | undefined {
  if (grid.walls[origin]) return undefined;
  const arms: number[][] = [];
  for (const first of grid.neighbours(origin)) {
    const arm: number[] = [];
    for (let previous = origin, cell: number | undefined = first; cell !== undefined;) {
      const onward: number[] = grid.neighbours(cell).filter((next) => next !== previous);
      if (onward.length > 1 || cell === origin) return undefined;
      arm.push(cell);
      [previous, cell] = [cell, onward[0]];
    }
    arms.push(arm);
  }
  return arms.length > 2 ? undefined : [...(arms[0] ?? []).reverse(), origin, ...(arms[1] ?? [])];
}

/** Units go by their cells, since a room and a problem number them differently. */
export function nameUnits({ instance: { grid, units } }: Attempt, blamed: readonly number[]): string {
  const names = blamed.slice(0, MOST_NAMED).map((unit) => grid.label(units[unit].start));
  const last = blamed.length > MOST_NAMED ? `${blamed.length - MOST_NAMED} more` : names.pop();
  return `the units at ${names.join(", ")} and ${last}`;
}
