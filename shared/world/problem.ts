// Problems as users write them, and their translation into instances.
import { Grid, type Point } from "./grid.ts";
import { InputError } from "./input-error.ts";
import { type Instance, makeUnit, type Unit } from "./instance.ts";
import { LIMITS } from "./limits.ts";
import { quoted } from "./quoted.ts";
import type { Arrival, Moves } from "./rules.ts";

export interface ProblemUnit {
  start: Point;
  goal: Point;
  /** The unit waits at least `period - 1` turns before each step. Default 1. */
  period?: number;
}

export interface Problem {
  /** Rows of `.` (floor) and `@` (wall). */
  map: string[];
  units: ProblemUnit[];
  /** Default 4. */
  moves?: Moves;
  /** Default `"stay"`. */
  arrival?: Arrival;
}

/** Checks a problem from outside, and throws an `InputError` that names the first thing wrong with it. */
export function toInstance(problem: Problem, { sharedGoals = false } = {}): Instance {
  if (typeof problem !== "object" || problem === null) throw new InputError("a problem must be a JSON object");
  const moves = oneOf("moves", problem.moves, [4, 8]);
  const vanishes = oneOf("arrival", problem.arrival, ["stay", "vanish"]) === "vanish";
  if (!Array.isArray(problem.units)) throw new InputError('"units" must be a list of { "start", "goal" }');
  checkUnitCount(problem.units.length);
  const grid = Grid.fromRows(problem.map, moves);
  const starts = new Map<number, number>();
  const goals = new Map<number, number>();
  const units: Unit[] = [];
  for (const unit of problem.units) {
    const id = units.length;
    const start = grid.floorAt(unit?.start, `unit ${id}'s start`);
    const goal = grid.floorAt(unit.goal, `unit ${id}'s goal`);
    const period = wholeNumber(`unit ${id}'s period`, unit.period ?? 1, 1, LIMITS.period);
    if (starts.has(start)) {
      throw new InputError(`units ${starts.get(start)} and ${id} both start at ${grid.label(start)}`);
    }
    if (!vanishes && !sharedGoals && goals.has(goal)) {
      throw new InputError(`units ${goals.get(goal)} and ${id} cannot both stay on the goal ${grid.label(goal)}`);
    }
    starts.set(start, id);
    goals.set(goal, id);
    units.push(makeUnit(start, goal, period, 0, vanishes));
  }
  return { grid, units };
}

export function checkUnitCount(count: number): void {
  if (count > LIMITS.units) throw new InputError(`${count} units are too many; the limit is ${LIMITS.units}`);
}

/** An option that must be one of a few values. The first is its default. */
export function oneOf<const Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (value === undefined || value === null) return choices[0];
  if (choices.includes(value as Choice)) return value as Choice;
  const expected = choices.map(quoted).join(" or ");
  throw new InputError(`"${name}" is ${quoted(value)}; expected ${expected}`);
}

/** An option that must be a number of at least `least`. */
export function atLeast(name: string, value: unknown, least: number, fallback: number): number {
  if (value === undefined || value === null) return fallback;
  if (typeof value === "number" && value >= least) return value;
  throw new InputError(`"${name}" is ${quoted(value)}; expected a number of at least ${least}`);
}

/** A value that must be a whole number in a range. `what` names it if it is refused. */
export function wholeNumber(what: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InputError(`${what} is ${quoted(value)}; expected a whole number from ${least} to ${most}`);
}
