// The solvers `od` and `joint`. Both end with an optimal plan or a refutation, given the time and the memory. With a
// heuristic that overestimates they end with a valid plan, which is optimal only if it meets the units' solo costs.
import type { Search } from "../../search/search.ts";
import type { Attempt } from "../attempt.ts";
import { boundBySoloRoutes } from "../solo-bound.ts";
import type { GroupSearch } from "./group-search.ts";
import { Groups } from "./group-search.ts";
import { IndependenceDetection } from "./independence.ts";
import { type OdOptions, readOdOptions } from "./options.ts";
import type { Trace } from "./trace.ts";

export { refuteGroup } from "./refutation.ts";

/** Operator-decomposition A* with independence detection. */
export function solveOd(attempt: Attempt, options: OdOptions = {}, trace?: Trace): Search {
  return solveInGroups(new Groups(attempt, readOdOptions(options), trace));
}

/** The same, but over whole joint moves. */
export function solveJoint(attempt: Attempt, options: OdOptions = {}, trace?: Trace): Search {
  return solveInGroups(new Groups(attempt, readOdOptions(options, true), trace));
}

/** Opens an operator-decomposition search for some units as if they had the board to themselves. */
export function openGroup(attempt: Attempt, units: readonly number[]): GroupSearch {
  return new Groups(attempt, readOdOptions({})).open(units);
}

function* solveInGroups(groups: Groups): Search {
  yield* boundBySoloRoutes(groups.attempt);
  if (groups.attempt.settled) return;
  yield;
  yield* new IndependenceDetection(groups).solve();
}
