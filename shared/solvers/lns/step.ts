// One step of large-neighbourhood search: a few units give up their paths, and keep new ones only if those cost less.
import { FOREVER } from "../../search/reservations.ts";
import type { Search } from "../../search/search.ts";
import type { Path } from "../../world/instance.ts";
import type { PartialPlan } from "./partial-plan.ts";
import {
  DELAY_PER_PENALTY,
  FAILURE_PENALTY,
  NEIGHBOURHOOD_SIZE,
  STEP_EFFORT_PER_TURN,
  STEP_LEAST_EFFORT,
} from "./settings.ts";

export interface StepOptions {
  /** What a unit will lose, in turns, sooner than displace another. */
  penalty: number;
  /**
   * The least saving that is kept. At 0 or below the plan may change for no gain, which opens new ways to improve it.
   */
  leastGain: number;
  /** Paths already chosen for the group. */
  ready?: readonly Path[];
}

/**
 * Replans a group in order, then whoever its new paths displace, and returns the saving. Each search may use only
 * what is left of their old delay, so a hopeless try ends early. The displaced are added to `group`.
 */
export function* lnsStep(
  plan: PartialPlan,
  group: number[],
  { penalty, leastGain, ready }: StepOptions,
): Search<number> {
  const costBefore = plan.cost;
  const { extraPenalties } = plan.search;
  const old: Path[] = [];
  let slack = -leastGain;
  for (const unit of group) slack += unplanMember(plan, unit, old);
  let planned = 0;
  for (; planned < group.length && slack >= 0; planned++) {
    const unit = group[planned];
    const latest = Math.max(plan.soloCost(unit) + slack - plan.units[unit].parkedFor, 0);
    const options = {
      latest,
      effort: STEP_LEAST_EFFORT + STEP_EFFORT_PER_TURN * plan.soloCost(unit),
      penalty: group.length < NEIGHBOURHOOD_SIZE ? penalty : 0,
    };
    const path = ready?.[planned] ?? (yield* plan.route(unit, options));
    if (!path) {
      if (planned > 0) extraPenalties[unit] += FAILURE_PENALTY;
      break;
    }
    if (!plan.setPath(unit, path)) {
      for (const blocker of plan.blockers(unit, path)) {
        if (group.includes(blocker)) continue;
        group.push(blocker);
        slack += unplanMember(plan, blocker, old);
      }
      if (!plan.setPath(unit, path)) break;
    }
    slack -= plan.delay(unit);
    // Those planned later must not displace it again.
    extraPenalties[unit] += FOREVER;
  }
  for (let member = 0; member < planned; member++)
    extraPenalties[group[member]] = (extraPenalties[group[member]] - FOREVER) >> 1;
  if (planned === group.length && slack >= 0) return costBefore - plan.cost;
  for (let member = 0; member < planned; member++) plan.unplan(group[member]);
  for (let member = 0; member < group.length; member++) plan.setPath(group[member], old[member]);
  return 0;
}

/** A long delay means a crowd, in which the displaced have further to go round. */
export function penaltyFor(delay: number): number {
  return 1 + Math.floor(delay / DELAY_PER_PENALTY);
}

/** Unplans a unit, remembers its path, and returns the delay that it had. */
function unplanMember(plan: PartialPlan, unit: number, old: Path[]): number {
  const delay = plan.delay(unit);
  old.push(plan.paths[unit] as Path);
  plan.unplan(unit);
  return delay;
}
