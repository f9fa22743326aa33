// Prioritized planning in which a unit may evict those in its way, who then queue again. Each eviction makes the next
// one of the same unit dearer, so two units do not push each other back and forth for ever. It is fast but incomplete.
import type { Search } from "../../search/search.ts";
import type { PartialPlan } from "./partial-plan.ts";
import {
  EFFORT_IN_SHARES,
  EFFORT_PER_TURN,
  FIRST_MEAN_WASTE,
  LEAST_PENALTY,
  MOST_EPSILON,
  MOST_PENALTY,
  NEWEST_WASTE_WEIGHT,
  PENALTY_PER_EVICTED_SHARE,
  SPARE_UNITS,
} from "./settings.ts";

/** How much waste prioritized planning will bear. A search's waste is its expansions off the path that it finds. */
export interface EffortLimits {
  /** When the whole queue looks like wasting this much, searches run at an epsilon of 1. */
  hurryAt: number;
  giveUpAt: number;
  /** It also gives up after this many evictions for each unit. */
  evictionsEach: number;
}

/** Plans units in order, or gives up with some still unplanned. The evicted join the end of `queue`. */
export function* planByPriority(plan: PartialPlan, queue: number[], limits: EffortLimits): Search<boolean> {
  const { hurryAt, giveUpAt, evictionsEach } = limits;
  const { search } = plan;
  const count = queue.length;
  let meanWaste = FIRST_MEAN_WASTE;
  let left = giveUpAt;
  let next = 0;
  for (; next < queue.length && left > 0; next++) {
    const evictedShare = (queue.length - count) / (count + SPARE_UNITS);
    if (evictedShare > evictionsEach) break;
    const unit = queue[next];
    const penalty = Math.min(LEAST_PENALTY + Math.floor(PENALTY_PER_EVICTED_SHARE * evictedShare), MOST_PENALTY);
    const epsilon = Math.min((meanWaste * count) / hurryAt, MOST_EPSILON);
    const leastEffort = EFFORT_PER_TURN * plan.soloCost(unit);
    const before = search.expansions;
    // If parked units surround the goal, the first search covers the map before it pays to move one. The second does
    // not.
    const path =
      (yield* plan.route(unit, { penalty, epsilon, effort: leastEffort + (EFFORT_IN_SHARES * hurryAt) / count })) ??
      (yield* plan.route(unit, { penalty, epsilon: MOST_EPSILON, effort: leastEffort + left, flatPenalty: true }));
    if (!path) break;
    const waste = Math.max(search.expansions - before - path.length, 0);
    meanWaste += NEWEST_WASTE_WEIGHT * (waste - meanWaste);
    left -= waste;
    if (!plan.setPath(unit, path)) {
      for (const evicted of plan.evictBlockers(unit, path)) {
        search.extraPenalties[evicted] += penalty;
        queue.push(evicted);
      }
      if (!plan.setPath(unit, path)) break;
    }
    if (plan.sliceSpent()) yield;
  }
  for (const unit of queue) search.extraPenalties[unit] = 0;
  return next === queue.length;
}
