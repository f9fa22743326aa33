// Problems as users write them, and their translation into instances.
import * as v from "valibot";
import { Grid, type Point } from "./grid.ts";
import { InputError } from "./input-error.ts";
import { type Instance, makeUnit, type Unit } from "./instance.ts";
import { LIMITS } from "./limits.ts";
import type { Arrival, Moves } from "./rules.ts";
import { checkedLater, fields, id, listOf, number, oneOf, read, someFields, wholeNumber } from "./schema.ts";

export const DEFAULT_TIME_LIMIT_MS = 2000;

export interface ProblemUnit {
  start: Point;
  goal: Point;
  /** The unit waits at least `period - 1` turns before each step. Default 1. */
  period?: number;
  /** The user's own data. */
  id?: unknown;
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

export const UNIT_KEYS = {
  start: checkedLater<Point>(),
  goal: checkedLater<Point>(),
  period: v.nullish(wholeNumber(1, LIMITS.period), 1),
  id,
};

export const PROBLEM_KEYS = {
  map: checkedLater<string[]>(),
  units: listOf(fields(UNIT_KEYS), "units", LIMITS.units),
  moves: v.nullish(oneOf([4, 8]), 4),
  arrival: v.nullish(oneOf(["stay", "vanish"]), "stay"),
};

/** What every request for planning has beside its problem. */
export const PLANNING_KEYS = {
  timeLimitMs: v.nullish(number(0, Infinity), DEFAULT_TIME_LIMIT_MS),
  seed: v.nullish(number(0), 0),
  id,
};

/** The problem within any request, whose other keys are that request's business. */
const anyProblem = someFields({ ...PROBLEM_KEYS, units: listOf(someFields(UNIT_KEYS), "units", LIMITS.units) });

/** Checks a problem from outside, and throws an `InputError` that names the first thing wrong with it. */
export function toInstance(problem: Problem, options?: { sharedGoals?: boolean }): Instance {
  return placeUnits(read(anyProblem, problem, "the problem"), options);
}

/** As `toInstance`, for a problem whose shape has been checked. */
export function placeUnits(problem: v.InferOutput<typeof anyProblem>, { sharedGoals = false } = {}): Instance {
  const grid = Grid.fromRows(problem.map, problem.moves);
  const vanishes = problem.arrival === "vanish";
  const starts = new Map<number, number>();
  const goals = new Map<number, number>();
  const units: Unit[] = [];
  for (const unit of problem.units) {
    const id = units.length;
    const start = grid.floorAt(unit.start, `unit ${id}'s start`);
    const goal = grid.floorAt(unit.goal, `unit ${id}'s goal`);
    if (starts.has(start)) {
      throw new InputError(`units ${starts.get(start)} and ${id} both start at ${grid.label(start)}`);
    }
    if (!vanishes && !sharedGoals && goals.has(goal)) {
      throw new InputError(`units ${goals.get(goal)} and ${id} cannot both stay on the goal ${grid.label(goal)}`);
    }
    starts.set(start, id);
    goals.set(goal, id);
    units.push(makeUnit(start, goal, unit.period, 0, vanishes));
  }
  return { grid, units };
}

export function checkUnitCount(count: number): void {
  if (count > LIMITS.units) throw new InputError(`${count} units are too many; the limit is ${LIMITS.units}`);
}

/** A result with its request's `id`, if that has one. The request may be anything. */
export function withId<const Result extends object>(request: unknown, result: Result): Result & { id?: unknown } {
  const { id } = Object(request);
  return id === undefined ? result : { id, ...result };
}
