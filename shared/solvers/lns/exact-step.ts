// A neighbourhood solved exactly. Planning one unit after another never has two of them each yield a little, as they
// must to pass in a corridor; operator decomposition finds such plans.
import type { Search } from "../../search/search.ts";
import type { Path } from "../../world/instance.ts";
import type { Random } from "../../world/random.ts";
import { openGroup } from "../od/solver.ts";
import type { PartialPlan } from "./partial-plan.ts";
import { EXACT_EXPANSIONS, EXACT_PARTNERS } from "./settings.ts";
import { lnsStep } from "./step.ts";

/**
 * Plans a unit and some of those that hold it up optimally, as if they were alone, and fits the rest around them.
 * Returns the saving.
 */
export function* exactLnsStep(plan: PartialPlan, unit: number, random: Random): Search<number> {
  const path = plan.paths[unit] as Path;
  plan.unplan(unit);
  const ideal = yield* plan.route(unit, { latest: path.length - 1, penalty: 1 });
  const blockers = ideal ? random.shuffle(plan.blockers(unit, ideal)) : [];
  plan.setPath(unit, path);
  if (blockers.length === 0) return 0;
  const group = [unit, ...blockers.slice(0, 1 + random.below(EXACT_PARTNERS))];
  const search = openGroup(plan.attempt, group);
  if ((yield* search.run(EXACT_EXPANSIONS)) !== "solved") return 0;
  return yield* lnsStep(plan, group, { penalty: 1, leastGain: 0, ready: search.paths() });
}
