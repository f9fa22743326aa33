// The real lane: an optimal joint plan on each order, and an incremental repair on each edit.
import type { Search } from "../search/search.ts";
import type { Attempt } from "../solvers/attempt.ts";
import { solveOptimal } from "../solvers/optimal.ts";
import { repair } from "../solvers/repair/repair.ts";
import { boundBySoloRoutes } from "../solvers/solo-bound.ts";
import { planJointly } from "./joint-planning.ts";
import type { JointStrategy, LaneContext, Situation } from "./strategy.ts";
import { REPAIR } from "./tuning.ts";

export const live: JointStrategy = {
  summary: "An optimal joint plan on each order, repaired on each edit",
  stepwise: false,
  start: (context) => (situation) => {
    const { cause } = situation;
    if (cause === "edit" || cause === "turn") context.effort.replans++;
    return planJointly(context, situation, {
      *solver(attempt: Attempt): Search {
        // So that the first plan comes with a bound.
        if (cause === "order") yield* boundIfCheap(attempt);
        yield* repairPlan(context, attempt, situation);
        if (cause === "edit" || cause === "turn" || attempt.settled) return;
        yield;
        yield* solveOptimal(attempt);
      },
    });
  },
};

/** The quickest way to a valid plan: keeps what is left of the old one, and replans only what it must. */
export function repairPlan({ warmTable }: LaneContext, attempt: Attempt, { remaining, opened }: Situation): Search {
  return withProof(attempt, repair(attempt, remaining, opened, warmTable));
}

/** The bound of each unit alone is next to free, for as long as all the units' distances fit in memory. */
export function* boundIfCheap(attempt: Attempt): Search {
  if (attempt.instance.units.length <= attempt.distances.capacity) yield* boundBySoloRoutes(attempt);
}

/** Runs a search for a plan, and beside it, if that drags on, one that can tell that there is none. */
export function* withProof(attempt: Attempt, search: Search): Search {
  const proof = solveOptimal(attempt);
  let slices = 0;
  for (const _ of search) {
    yield;
    if (attempt.paths || ++slices < REPAIR.headStartSlices || slices % REPAIR.slicesPerProofSlice !== 0) continue;
    proof.next();
    if (attempt.paths || attempt.refutation) return;
    yield;
  }
  while (!attempt.paths && !attempt.refutation && !proof.next().done) yield;
}
