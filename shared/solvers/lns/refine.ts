// Large-neighbourhood search (MAPF-LNS, Li et al. 2021), aimed at the most delayed units that still repay the effort
// (after ADDRESS, Phan et al. 2024). It offers only valid plans, each cheaper than the last, and proves nothing.
import type { Search } from "../../search/search.ts";
import { arrivalCost, type Path, planCost } from "../../world/instance.ts";
import { Random } from "../../world/random.ts";
import type { Attempt } from "../attempt.ts";
import { exactLnsStep } from "./exact-step.ts";
import { emptyTableFor, PartialPlan } from "./partial-plan.ts";
import { planByPriority } from "./prioritized-planning.ts";
import {
  EVICTIONS_EACH,
  FAILURES_PER_EXACT,
  HURRY_AT,
  MOST_DRIFT,
  MOST_IDLE_ROUNDS,
  MOST_WASTE_PER_UNIT,
  ODDS_OF_LOSS,
  PROMISING_SHARE,
} from "./settings.ts";
import { lnsStep, penaltyFor } from "./step.ts";

/** Improves the attempt's plan, if it has one, until it is settled or the search stalls. */
export function* refine(attempt: Attempt): Search {
  if (!attempt.paths || attempt.settled || !PartialPlan.fits(attempt, attempt.paths)) return;
  const plan = new PartialPlan(attempt, emptyTableFor(attempt.instance.grid, attempt.paths));
  if (yield* rebuild(plan)) plan.offer();

  const random = new Random(attempt.seed);
  const failures = new Int32Array(plan.units.length);
  /** The cost of the best plan that this search has held. A cheaper one is another solver's. */
  let known = Number.POSITIVE_INFINITY;
  for (let idle = 0; idle < MOST_IDLE_ROUNDS && !attempt.settled; idle++) {
    if (attempt.cost < known) {
      known = attempt.cost;
      yield* plan.adopt(attempt.paths as Path[]);
    }
    for (const unit of chooseSeeds(plan, random, failures)) {
      failures[unit] = (yield* improve(plan, random, unit, failures[unit], known)) > 0 ? 0 : failures[unit] + 1;
      if (attempt.cost < known) break;
      if (plan.cost < known) {
        known = plan.cost;
        idle = 0;
        plan.offer();
      }
      if (attempt.settled) return;
      if (plan.sliceSpent()) yield;
    }
  }
}

/**
 * Plans everyone afresh, nearest first, which beats a first plan by more than thousands of small steps would. It
 * favours near units over far ones, so if the near ones gain little the plan was good already, and it stops.
 */
function* rebuild(plan: PartialPlan): Search<boolean> {
  const { attempt, units } = plan;
  const paths = attempt.paths as Path[];
  const order: number[] = [];
  let bound = 0;
  for (let unit = 0; unit < units.length; unit++) {
    const { start, goal } = units[unit];
    if (start !== goal) yield* attempt.distances.stepsBetween(start, goal);
    order.push(unit);
    bound += plan.soloCost(unit);
    if (plan.sliceSpent()) yield;
  }
  attempt.raiseBound(bound);
  if (attempt.settled) return false;
  const delay = planCost(units, paths) - bound;
  order.sort((a, b) => plan.soloCost(a) - plan.soloCost(b));
  const near = order.splice(0, order.length - Math.ceil(order.filter((unit) => plan.soloCost(unit) > 0).length / 2));
  const limits = {
    hurryAt: HURRY_AT,
    giveUpAt: MOST_WASTE_PER_UNIT * near.length + HURRY_AT,
    evictionsEach: EVICTIONS_EACH,
  };
  const before = near.reduce((cost, unit) => cost + arrivalCost(units[unit], paths[unit].length - 1), 0);
  if (!(yield* planByPriority(plan, near, limits)) || before - plan.cost < PROMISING_SHARE * delay) return false;
  return yield* planByPriority(plan, order, limits);
}

/** One round's units: as many as are delayed, each the better of two by its delay over its failures. */
function chooseSeeds(plan: PartialPlan, random: Random, failures: Int32Array): number[] {
  const delayed = [...plan.units.keys()].filter((unit) => plan.delay(unit) > 0);
  const promise = (unit: number): number => plan.delay(unit) / (1 + failures[unit]);
  return random.shuffle(delayed).map((unit) => {
    const other = delayed[random.below(delayed.length)];
    return promise(other) > promise(unit) ? other : unit;
  });
}

/** One try at a unit's delay. Returns the saving. */
function* improve(plan: PartialPlan, random: Random, unit: number, failures: number, known: number): Search<number> {
  const { search } = plan;
  const delay = plan.delay(unit);
  if (delay === 0) return 0;
  if (failures % FAILURES_PER_EXACT === FAILURES_PER_EXACT - 1) return yield* exactLnsStep(plan, unit, random);
  // Penalties for old failures fade, because the plan keeps changing.
  search.extraPenalties[random.below(search.extraPenalties.length)] >>= 1;
  const loss = Math.min(drawLoss(random), known + MOST_DRIFT - plan.cost);
  return yield* lnsStep(plan, [unit], { penalty: penaltyFor(delay), leastGain: -loss | 0 });
}

/**
 * The turns that a step may lose, as in simulated annealing. It multiplies rather than take a logarithm, whose rounding
 * differs between JavaScript engines, so that a seed gives the same plan on all of them.
 */
function drawLoss(random: Random): number {
  const draw = 1 - random.float();
  let loss = 0;
  for (let odds = ODDS_OF_LOSS; draw <= odds; odds *= ODDS_OF_LOSS) loss++;
  return loss;
}
