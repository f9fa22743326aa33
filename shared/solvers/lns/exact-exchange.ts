// A neighbourhood solved exactly. Planning one unit after another never has two of them each yield a little, as they
// must to pass in a corridor; operator decomposition finds such plans.
import type { Search } from "../../search/search.ts";
import type { Path } from "../../world/instance.ts";
import type { Random } from "../../world/random.ts";
import { openGroup } from "../od/solver.ts";
import type { Draft } from "./draft.ts";
import { exchange } from "./exchange.ts";

const MOST_PARTNERS = 2;
const MOST_EXPANSIONS = 2000;

/**
 * Plans a unit and some of those that hold it up optimally, as if they were alone, and fits the rest around them.
 * Returns the saving.
 */
export function* exchangeExactly(draft: Draft, unit: number, random: Random): Search<number> {
  const path = draft.paths[unit] as Path;
  draft.lift(unit);
  const wish = yield* draft.route(unit, { latest: path.length - 1, toll: 1 });
  const rivals = wish ? random.shuffle(draft.blockers(unit, wish)) : [];
  draft.put(unit, path);
  if (rivals.length === 0) return 0;
  const group = [unit, ...rivals.slice(0, 1 + random.below(MOST_PARTNERS))];
  const search = openGroup(draft.attempt, group);
  if ((yield* search.run(MOST_EXPANSIONS)) !== "solved") return 0;
  return yield* exchange(draft, group, { toll: 1, leastGain: 0, ready: search.paths() });
}
