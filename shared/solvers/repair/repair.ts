// Incremental repair: keeps every path that is still legal, and replans the rest around them. It is complete, since
// the set that it replans widens until it holds every unit, and it promises nothing about cost.
import { UNREACHABLE } from "../../search/distances.ts";
import type { Search } from "../../search/search.ts";
import type { Path } from "../../world/instance.ts";
import { Attempt } from "../attempt.ts";
import { findFirstPlan } from "../lacam/lacam.ts";
import { countTurns, emptyTableFor, PartialPlan } from "../lns/partial-plan.ts";
import { planByPriority } from "../lns/prioritized-planning.ts";
import { lnsStep, penaltyFor } from "../lns/step.ts";
import { isWalkable, leadsThrough, unitsNear, unitsSetBack } from "./affected-units.ts";
import {
  EVICTIONS_EACH,
  HURRY_AT,
  IMPROVEMENT_TRIES,
  IMPROVEMENT_WORK,
  MOST_ROUNDS,
  MOST_WORK,
  MOST_WORK_PER_TURN,
} from "./settings.ts";
import { storeTable, takeTable, type WarmTable } from "./warm-table.ts";

/**
 * Offers a plan that differs little from an earlier one, or refutes the attempt. `previous[unit]` is what is left of
 * the unit's old path, from its present cell, and comes back as the very same object unless the unit is replanned.
 * `opened` lists the cells whose walls have just been removed.
 */
export function* repair(
  attempt: Attempt,
  previous: readonly (Path | undefined)[],
  opened: readonly number[],
  warm: WarmTable = {},
): Search {
  const { grid, units } = attempt.instance;
  if (!PartialPlan.fits(attempt, previous)) return yield* findFirstPlan(attempt);
  const walkable = units.map((unit, id) => {
    const path = previous[id];
    return path && isWalkable(grid, unit, path) ? path : undefined;
  });
  const plan = new PartialPlan(attempt, (yield* takeTable(warm, attempt, walkable)) ?? emptyTableFor(grid, previous));
  yield;
  const touched: number[] = [];
  for (let unit = plan.paths.indexOf(undefined); unit >= 0; unit = plan.paths.indexOf(undefined, unit + 1)) {
    if (plan.sliceSpent()) yield;
    const path = walkable[unit];
    if (path && plan.setPath(unit, path)) continue;
    touched.push(unit);
    const { start, goal } = units[unit];
    if (start === goal) continue;
    if ((yield* attempt.distances.stepsBetween(start, goal)) === UNREACHABLE) {
      yield* planApart(plan, [unit]);
      return;
    }
    // Asked now, while the field is at hand: there may not be room for everyone's.
    plan.soloCost(unit);
  }
  // Nearest first: a unit that parks early costs others a short detour, which is less than it would lose by waiting.
  touched.sort((a, b) => plan.soloCost(a) - plan.soloCost(b));
  if (!(yield* replan(plan, touched))) return;
  plan.offer();
  yield* improveAround(plan, previous, opened);
  storeTable(warm, plan);
}

/**
 * Gives every unplanned unit a path. Units that evictions cannot sort out are planned jointly, in ever larger groups.
 * Returns false if the partial plan is of no more use: the attempt is refuted, or everyone has been planned afresh.
 */
function* replan(plan: PartialPlan, touched: readonly number[]): Search<boolean> {
  const group = new Set<number>();
  let queue = touched.slice();
  const turns = touched.reduce((sum, unit) => sum + plan.soloCost(unit), countTurns(plan.paths));
  const until = plan.work + MOST_WORK + MOST_WORK_PER_TURN * turns;
  for (let round = 0; ; round++) {
    const limits = { hurryAt: HURRY_AT, giveUpAt: until - plan.work, evictionsEach: EVICTIONS_EACH };
    if (yield* planByPriority(plan, queue, limits)) return true;
    for (const unit of queue) group.add(unit);
    if (round === MOST_ROUNDS || plan.work >= until) {
      yield* findFirstPlan(plan.attempt);
      return false;
    }
    const members = [...group];
    const paths = yield* planApart(plan, members);
    if (!paths) return false;
    for (const unit of members) plan.unplan(unit);
    queue = [];
    for (const [member, unit] of members.entries()) {
      queue.push(...plan.evictBlockers(unit, paths[member]));
      if (!plan.setPath(unit, paths[member])) queue.push(unit);
      if (plan.sliceSpent()) yield;
    }
  }
}

/** A plan for some units as if they were alone. If they have none, neither has the whole. */
function* planApart({ attempt, units }: PartialPlan, members: readonly number[]): Search<readonly Path[] | undefined> {
  const part = new Attempt({ grid: attempt.instance.grid, units: members.map((unit) => units[unit]) }, attempt);
  yield* findFirstPlan(part);
  attempt.expansions += part.expansions;
  if (part.refutation) {
    const culprits = part.refutation.units.map((member) => members[member]).sort((a, b) => a - b);
    attempt.refute(part.refutation.reason, culprits);
  }
  return part.paths;
}

/** Sends units through any new gap that shortens their way, and then spends a little on the others that may gain. */
function* improveAround(plan: PartialPlan, previous: readonly (Path | undefined)[], opened: readonly number[]): Search {
  const { instance, distances } = plan.attempt;
  const setBack = unitsSetBack(plan, previous);
  const near = unitsNear(plan, opened);
  const doors = new Set(opened);
  for (const unit of near) {
    yield* distances.stepsBetween(instance.units[unit].start, instance.units[unit].goal);
    if (leadsThrough(instance.grid, distances, instance.units[unit], doors)) yield* improve(plan, unit);
    if (plan.sliceSpent()) yield;
  }
  plan.offer();
  const until = plan.work + IMPROVEMENT_WORK;
  for (const unit of setBack.concat(near)) {
    if (plan.work > until) break;
    yield* improve(plan, unit);
    if (plan.sliceSpent()) yield;
  }
  plan.offer();
}

/** Tries for a delayed unit to arrive sooner, by displacing others if that lowers the total. */
function* improve(plan: PartialPlan, unit: number): Search {
  for (let tries = 0; tries < IMPROVEMENT_TRIES && plan.delay(unit) > 0; tries++) {
    const group = [unit];
    yield* lnsStep(plan, group, { penalty: penaltyFor(plan.delay(unit)), leastGain: 1 });
    // With nobody displaced, another try would find the same.
    if (group.length === 1) return;
  }
}
