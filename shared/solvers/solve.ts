// The library's `solve`: a problem in, a result out.
import * as v from "valibot";
import type { Search } from "../search/search.ts";
import type { Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { toPoints } from "../world/points.ts";
import { PLANNING_KEYS, PROBLEM_KEYS, type Problem, placeUnits, withId } from "../world/problem.ts";
import { fields, flag, oneOf, read } from "../world/schema.ts";
import { solveAnytime } from "./anytime.ts";
import { Attempt, type Status } from "./attempt.ts";
import { OD_KEYS, type OdOptions } from "./od/options.ts";
import { solveJoint, solveOd } from "./od/solver.ts";
import { solveOptimal } from "./optimal.ts";
import { POINTS_PER_MS } from "./settings.ts";

const SOLVERS = {
  optimal: (attempt) => solveOptimal(attempt),
  od: solveOd,
  joint: solveJoint,
  anytime: (attempt) => solveAnytime(attempt),
} satisfies Record<string, (attempt: Attempt, options: OdOptions) => Search>;

export type SolverName = keyof typeof SOLVERS;
export const SOLVER_NAMES = Object.keys(SOLVERS) as SolverName[];

export interface SolveRequest extends Problem, OdOptions {
  /** Default `"optimal"`. */
  solver?: SolverName;
  /** Default 2000. */
  timeLimitMs?: number;
  /** Return the first valid plan. */
  stopAtFirst?: boolean;
  seed?: number;
  /** Any value. It comes back in the result. */
  id?: unknown;
}

const solveRequest = fields({
  ...PROBLEM_KEYS,
  ...PLANNING_KEYS,
  ...OD_KEYS,
  solver: v.nullish(oneOf(SOLVER_NAMES), "optimal"),
  stopAtFirst: v.nullish(flag, false),
});

export interface SolveResult {
  id?: unknown;
  status: Status | "invalid";
  cost?: number;
  /** No plan costs less. */
  lowerBound?: number;
  /** `paths[unit][turn]`, ending on the unit's last arrival. */
  paths?: Point[][];
  /** Why the problem is unsolvable or invalid. */
  reason?: string;
  stats: { ms: number; expansions: number; openPeak: number };
}

/** Plans for all units at once. It always ends within its time limit, and its status says how. */
export function solve(request: SolveRequest): SolveResult {
  const began = performance.now();
  try {
    return withId(request, resultOf(attemptAt(request, began), began));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const stats = { ms: performance.now() - began, expansions: 0, openPeak: 0 };
    return withId(request, { status: "invalid", reason: error.message, stats });
  }
}

function attemptAt(request: SolveRequest, began: number): Attempt {
  const { solver, timeLimitMs, stopAtFirst, seed, ...problem } = read(solveRequest, request, "the request");
  const deadline = began + timeLimitMs;
  const attempt = new Attempt(placeUnits(problem), { seed });
  for (const _ of SOLVERS[solver](attempt, request)) {
    const writingMs = attempt.paths ? attempt.cost / POINTS_PER_MS : 0;
    if (attempt.settled || (stopAtFirst && attempt.paths) || performance.now() + writingMs >= deadline) break;
  }
  return attempt;
}

function resultOf(attempt: Attempt, began: number): SolveResult {
  const { status, cost, lowerBound, refutation, expansions, openPeak } = attempt;
  const { grid } = attempt.instance;
  const paths = attempt.paths && toPoints(grid, attempt.paths);
  const stats = { ms: performance.now() - began, expansions, openPeak };
  if (refutation) return { status, reason: refutation.reason, stats };
  return paths ? { status, cost, lowerBound, paths, stats } : { status, lowerBound, stats };
}
