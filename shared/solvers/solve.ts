// The library's `solve`: a problem in, a result out.
import type { Search } from "../search/search.ts";
import type { Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { toPoints } from "../world/points.ts";
import { atLeast, oneOf, type Problem, toInstance } from "../world/problem.ts";
import { solveAnytime } from "./anytime/anytime.ts";
import { Attempt, type Status } from "./attempt.ts";
import type { OdOptions } from "./od/options.ts";
import { solveJoint, solveOd } from "./od/solver.ts";
import { solveOptimal } from "./optimal.ts";

const SOLVERS = {
  optimal: (attempt) => solveOptimal(attempt),
  od: solveOd,
  joint: solveJoint,
  anytime: (attempt) => solveAnytime(attempt),
} satisfies Record<string, (attempt: Attempt, options: OdOptions) => Search>;

export type SolverName = keyof typeof SOLVERS;
export const SOLVER_NAMES = Object.keys(SOLVERS) as SolverName[];
export const DEFAULT_TIME_LIMIT_MS = 2000;
/** How fast a plan becomes points, roughly. A crowd's plan has millions, so the search leaves time for that. */
const POINTS_PER_MS = 15_000;

export interface SolveRequest extends Problem, OdOptions {
  /** Default `"optimal"`. */
  solver?: SolverName;
  /** Default 2000. */
  timeLimitMs?: number;
  /** Return the first valid plan. */
  stopAtFirst?: boolean;
  seed?: number;
}

export interface SolveResult {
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
    return resultOf(attemptAt(request, began), began);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const stats = { ms: performance.now() - began, expansions: 0, openPeak: 0 };
    return { status: "invalid", reason: error.message, stats };
  }
}

function attemptAt(request: SolveRequest, began: number): Attempt {
  const instance = toInstance(request);
  const solver = SOLVERS[oneOf("solver", request.solver, SOLVER_NAMES)];
  const deadline = began + atLeast("timeLimitMs", request.timeLimitMs, 0, DEFAULT_TIME_LIMIT_MS);
  const stopAtFirst = oneOf("stopAtFirst", request.stopAtFirst, [false, true]);
  const attempt = new Attempt(instance, { seed: atLeast("seed", request.seed, 0, 0) });
  for (const _ of solver(attempt, request)) {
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
