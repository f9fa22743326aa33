// Conflict-based search with learning, after Lazy CBS (Gange, Harabor and Stuckey 2019). It ends with an optimal plan,
// given the time and the memory, and raises the bound as it goes. Small groups that prove hard go to operator
// decomposition, which prices them outright, and alone can show that there is no plan.
import type { Search } from "../../search/search.ts";
import type { Attempt } from "../attempt.ts";
import { openGroup, refuteGroup } from "../od/solver.ts";
import { boundBySoloRoutes } from "../solo-bound.ts";
import { type Group, Objective } from "./objective.ts";
import { PlanSearch } from "./plan-search.ts";

const UNITS_PER_SLICE = 1000;
/** Operator decomposition gets a group of up to this many units once a core of theirs has taken this many dead ends. */
const SMALL_GROUP = 4;
const HARD_CORE = 50;
/** That gives it about as long as the core took. */
const EXPANSIONS_PER_DEAD_END = 100;

export function* solveByConflicts(attempt: Attempt): Search {
  yield* boundBySoloRoutes(attempt);
  if (attempt.settled) return;
  const search = new PlanSearch(attempt);
  const objective = new Objective(search.clauses);
  for (const unit of attempt.instance.units) {
    const traveller = search.include(unit);
    objective.include(traveller);
    if (attempt.distances.sliceSpent() || (traveller.index + 1) % UNITS_PER_SLICE === 0) yield;
  }
  for (attempt.raiseBound(objective.bound); !attempt.settled; attempt.raiseBound(objective.bound)) {
    const before = search.clauses.deadEnds;
    const { paths, core } = yield* search.run(objective.assumptions);
    if (paths) attempt.offer(paths);
    if (!core?.length) return;
    const group = objective.relax(core);
    const deadEnds = search.clauses.deadEnds - before;
    if (group.travellers.length > SMALL_GROUP || deadEnds < HARD_CORE) continue;
    const cost = yield* price(attempt, search, group, deadEnds * EXPANSIONS_PER_DEAD_END);
    if (cost > group.cost) objective.raise(group, cost);
  }
}

/** A lower bound on a group's cost. If it is the optimum, the search goes on from the routes that have it. */
function* price(attempt: Attempt, search: PlanSearch, { travellers }: Group, expansions: number): Search<number> {
  const units = travellers.map(({ index }) => index);
  const joint = openGroup(attempt, units);
  const outcome = yield* joint.run(expansions);
  if (outcome === "impossible") {
    yield* refuteGroup(attempt, units);
    return 0;
  }
  if (outcome === "solved") for (const [at, path] of joint.paths().entries()) search.suggest(travellers[at], path);
  return joint.lowerBound;
}
