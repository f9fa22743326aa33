// The solver `anytime`: a first plan at once, then ever better ones. It is complete, and optimal only with a proof.
import type { Search } from "../search/search.ts";
import type { Attempt } from "./attempt.ts";
import { findFirstPlan } from "./lacam/lacam.ts";
import { refine } from "./lns/refine.ts";
import { solveOptimal } from "./optimal.ts";
import { MOST_PROVEN_BEFORE_REFINING } from "./settings.ts";

export function* solveAnytime(attempt: Attempt): Search {
  if (!attempt.paths) yield* findFirstPlan(attempt);
  // Whoever wants only the first plan stops here.
  yield;
  if (attempt.settled) return;
  const moving = attempt.instance.units.filter(({ start, goal }) => start !== goal).length;
  if (moving > MOST_PROVEN_BEFORE_REFINING) yield* refine(attempt);
  if (!attempt.settled) yield* solveOptimal(attempt);
}
