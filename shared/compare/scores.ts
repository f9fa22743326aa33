// Figures drawn from scores. It imports no solver, so the page uses it too.
import type { LaneScore, RoundScore, Total, Yardstick } from "./state.ts";

/** A difference from an optimum. If that optimum is unproven, the true figure is at most, or at least, this one. */
export interface Loss {
  turns: number;
  bound?: "at most" | "at least";
}

/** A lane's gap to the optimum when the order was given, and its two parts. */
export interface Losses {
  gap?: Loss;
  /** What the walls made unavoidable: hindsight less the optimum at the order. Negative if they opened a short cut. */
  walls?: Loss;
  /** What the strategy lost: the lane less hindsight. */
  strategy?: Loss;
}

export function lossesOf({ atOrder, hindsight, cutShort, endless, edited }: RoundScore, lane: LaneScore): Losses {
  if (endless) return {};
  const over = (yardstick?: Yardstick): Loss | undefined => {
    if (!yardstick || yardstick.status === "unsolvable" || cutShort || lane.state === "stuck") return undefined;
    const turns = lane.projected - yardstick.lowerBound;
    return yardstick.status === "optimal" ? { turns } : { turns, bound: "at most" };
  };
  let walls: Loss | undefined = edited ? undefined : { turns: 0 };
  if (edited && hindsight && hindsight.status !== "unsolvable" && atOrder?.cost !== undefined) {
    const turns = hindsight.lowerBound - atOrder.cost;
    walls = hindsight.status === "optimal" && atOrder.status === "optimal" ? { turns } : { turns, bound: "at least" };
  }
  const strategy = over(hindsight);
  // A lane that is under way may still project less than hindsight, since its projection leaves traffic out.
  if (strategy) strategy.turns = Math.max(strategy.turns, 0);
  return { gap: over(atOrder), walls, strategy };
}

/** Adds rounds to the lanes' sums. */
export function sumRounds(rounds: readonly RoundScore[], earlier: readonly Total[] = []): Total[] {
  const totals = new Map(earlier.map((total) => [total.lane, { ...total }]));
  for (const { lanes } of rounds) {
    for (const { lane, state, projected, deliveries, planMs } of lanes) {
      const total = totals.getOrInsert(lane, {
        lane,
        rounds: 0,
        stuckRounds: 0,
        cost: 0,
        liveCost: 0,
        deliveries: 0,
        planMs: 0,
      });
      total.rounds++;
      if (state === "stuck") total.stuckRounds++;
      total.cost += projected;
      total.liveCost += lanes[0].projected;
      total.deliveries += deliveries;
      total.planMs += planMs;
    }
  }
  return [...totals.values()];
}

/** One flat row for each lane of each round, as the CSV export has them. */
export function scoreRows(rounds: readonly RoundScore[]): Record<string, string | number | boolean | undefined>[] {
  return rounds.flatMap((round) =>
    round.lanes.map((lane) => {
      const { gap, walls, strategy } = lossesOf(round, lane);
      return {
        round: round.round,
        cause: round.cause,
        turns: round.turns,
        cutShort: round.cutShort,
        lane: lane.lane,
        state: lane.state,
        cost: lane.projected,
        gap: gap?.turns,
        lostToWalls: walls?.turns,
        lostByStrategy: strategy?.turns,
        optimumAtOrder: round.atOrder?.lowerBound,
        optimumAtOrderProven: round.atOrder && round.atOrder.status === "optimal",
        hindsight: round.hindsight?.lowerBound,
        hindsightProven: round.hindsight && round.hindsight.status === "optimal",
        lastArrival: lane.lastArrival,
        waits: lane.waits,
        replans: lane.replans,
        expansions: lane.expansions,
        planMs: Math.round(lane.planMs * 100) / 100,
        turnsHeld: lane.held,
        deliveries: round.endless ? lane.deliveries : undefined,
        stuck: lane.stuck?.why,
      };
    }),
  );
}

/** What two findings about one optimum say together. */
export function merged(known: Yardstick | undefined, found: Yardstick): Yardstick {
  const lowerBound = Math.max(known?.lowerBound ?? 0, found.lowerBound);
  const cost = Math.min(known?.cost ?? Infinity, found.cost ?? Infinity);
  if (cost === Infinity) return { status: found.status, lowerBound };
  return { status: lowerBound >= cost ? "optimal" : "feasible", cost, lowerBound: Math.min(lowerBound, cost) };
}
