// An order as one search, which streams its goals, a first plan, better plans and bounds.
import type { Search } from "../search/search.ts";
import { assignGoals, checkReach, countsQueueing } from "../solvers/assignment/assign-goals.ts";
import type { Attempt } from "../solvers/attempt.ts";
import { findFirstPlan } from "../solvers/lacam/lacam.ts";
import { solveOptimal } from "../solvers/optimal.ts";
import { makeUnit } from "../world/instance.ts";
import { planJointly } from "./joint-planning.ts";
import { boundIfCheap, repairPlan, withProof } from "./live.ts";
import type { LaneContext, Plan, Planning, Situation } from "./strategy.ts";
import { ORDER } from "./tuning.ts";

export interface Order {
  /** By place in the situation. */
  units: readonly number[];
  target: number;
  /** The cells that the other units stay on in the end. */
  claimed: readonly number[];
  /** For an order that is queued, where each unit sets out from. It gets goals, and no plan. */
  queuedFrom?: readonly number[];
}

export interface OrderProgress {
  goals: readonly number[];
  /** Whether better goals may follow. */
  provisional: boolean;
  plan?: Plan;
}

/** Throws an `InputError` if the order is impossible. */
export function* planOrder(context: LaneContext, situation: Situation, order: Order): Planning<OrderProgress> {
  const { distances, squadMemo, arrival } = context;
  const { target, claimed, queuedFrom } = order;
  const squad = order.units.map((unit, at) => {
    const { start, period } = situation.units[unit];
    return { cell: queuedFrom?.[at] ?? start, period };
  });
  const hasty = squad.length > ORDER.promptSquad;
  if (arrival === "vanish") yield* checkReach(distances, squad, target);
  const goals =
    arrival === "vanish"
      ? squad.map(() => target)
      : yield* assignGoals(distances, squad, target, claimed, { hasty, squadMemo });
  const provisional = hasty && !queuedFrom && arrival === "stay" && countsQueueing(squad);
  yield { goals, provisional };
  if (queuedFrom) return;
  // With no route worth keeping, a rough plan for everyone comes several times sooner than a repair.
  const ordered = new Set(order.units);
  const afresh = hasty && situation.remaining.every((path, unit) => ordered.has(unit) || (path?.length ?? 1) === 1);
  yield* planFor(context, situation, order, { goals, provisional }, afresh);
  if (!provisional) return;
  const better = yield* assignGoals(distances, squad, target, claimed, { squadMemo });
  yield* planFor(context, situation, order, { goals: better, provisional: false }, false);
}

function* planFor(
  context: LaneContext,
  before: Situation,
  order: Order,
  progress: OrderProgress,
  afresh: boolean,
): Planning<OrderProgress> {
  const units = [...before.units];
  for (const [at, unit] of order.units.entries()) {
    const { start, period, rested } = units[unit];
    units[unit] = makeUnit(start, progress.goals[at], period, rested, context.arrival === "vanish");
  }
  const situation = { ...before, units };
  function* solver(attempt: Attempt): Search {
    yield* afresh ? withProof(attempt, findFirstPlan(attempt)) : repairPlan(context, attempt, situation);
    if (attempt.settled) return;
    yield* boundIfCheap(attempt);
    yield;
    if (!progress.provisional) yield* solveOptimal(attempt);
  }
  for (const plan of planJointly(context, situation, { solver, insistOn: new Set(order.units) })) {
    yield plan && { ...progress, plan };
  }
}
