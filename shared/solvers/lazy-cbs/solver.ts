// Conflict-based search with learning, after Lazy CBS (Gange, Harabor and Stuckey 2019). It ends with an optimal plan,
// given the time and the memory, and raises the bound as it goes. Small groups that prove hard go to operator
// decomposition, which finds their optimum directly, and is the only one that can show that there is no plan.
import type { Search } from "../../search/search.ts";
import type { Attempt } from "../attempt.ts";
import { openGroup, refuteGroup } from "../od/solver.ts";
import { boundBySoloRoutes } from "../solo-bound.ts";
import { HighLevelSearch } from "./high-level-search.ts";
import { type Group, Objective } from "./objective.ts";
import { EXPANSIONS_PER_CONFLICT, HARD_CORE, SMALL_GROUP, UNITS_PER_SLICE } from "./settings.ts";

export function* solveLazyCbs(attempt: Attempt): Search {
  yield* boundBySoloRoutes(attempt);
  if (attempt.settled) return;
  yield;
  const search = new HighLevelSearch(attempt);
  const objective = new Objective(search.clauses);
  for (const unit of attempt.instance.units) {
    const agent = search.include(unit);
    objective.include(agent);
    if (attempt.distances.sliceSpent() || (agent.index + 1) % UNITS_PER_SLICE === 0) yield;
  }
  yield;
  for (attempt.raiseBound(objective.bound); !attempt.settled; attempt.raiseBound(objective.bound)) {
    const before = search.clauses.conflicts;
    const { paths, core } = yield* search.run(objective.assumptions);
    if (paths) attempt.offer(paths);
    if (!core?.length) return;
    const group = objective.relax(core);
    const conflicts = search.clauses.conflicts - before;
    if (group.agents.length > SMALL_GROUP || conflicts < HARD_CORE) continue;
    const cost = yield* solveJointly(attempt, search, group, conflicts * EXPANSIONS_PER_CONFLICT);
    if (cost > group.cost) objective.raise(group, cost);
  }
}

/** A lower bound on a group's cost. If it is the optimum, the search goes on from the routes that have it. */
function* solveJointly(
  attempt: Attempt,
  search: HighLevelSearch,
  { agents }: Group,
  expansions: number,
): Search<number> {
  const units = agents.map(({ index }) => index);
  const joint = openGroup(attempt, units);
  const outcome = yield* joint.run(expansions);
  if (outcome === "impossible") {
    yield* refuteGroup(attempt, units);
    return 0;
  }
  if (outcome === "solved") for (const [at, path] of joint.paths().entries()) search.suggest(agents[at], path);
  return joint.lowerBound;
}
