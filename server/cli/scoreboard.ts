// Scores as `compare` and `replay` print them.

import { type Loss, lossesOf } from "../../shared/compare/scores.ts";
import type { LaneScore, RoundScore, Yardstick } from "../../shared/compare/state.ts";
import type { Row } from "../../shared/formats/csv.ts";
import { gap, plural } from "./output.ts";
import { formatTable } from "./table.ts";

export function formatRound(round: RoundScore): string {
  const { atOrder, hindsight, lanes, endless, cutShort } = round;
  const { walls } = lossesOf(round, lanes[0]);
  const notes = [
    atOrder && `optimum at the order  ${formatYardstick(atOrder)}`,
    hindsight && `hindsight optimum     ${formatYardstick(hindsight)}`,
    walls && `lost to the walls     ${formatLoss(walls)}`,
    cutShort && !endless && "cut short: each cost includes the distance left",
    ...lanes.map(
      ({ lane, stuck }) =>
        stuck && `${lane} ${stuck.kind === "failed" ? "failed at" : "is stuck by"} turn ${stuck.turn}: ${stuck.why}`,
    ),
  ];
  const table = formatTable(lanes.map((lane) => ({ ...outcomeOf(round, lane), ...effortOf(lane) })));
  return [table, notes.filter(Boolean).join("\n")].filter(Boolean).join("\n\n");
}

function outcomeOf(round: RoundScore, score: LaneScore): Row {
  const { lane, state, stuck, projected, lastArrival, deliveries } = score;
  if (round.endless) return { lane, deliveries, "a turn": deliveries / Math.max(round.turns, 1) };
  return {
    lane,
    result: stuck?.kind ?? state,
    cost: stuck ? undefined : projected,
    "over best lane": state === "arrived" && !round.cutShort ? gap(projected, bestCost(round)) : undefined,
    "over hindsight": formatLoss(lossesOf(round, score).strategy),
    "last arrival": state === "arrived" ? lastArrival : undefined,
  };
}

function bestCost({ lanes }: RoundScore): number {
  return Math.min(...lanes.flatMap(({ stuck, projected }) => (stuck ? [] : projected)));
}

function effortOf({ waits, replans, expansions, planMs, held }: LaneScore): Row {
  return { waits, replans, nodes: expansions, "planning ms": planMs, ...(held > 0 && { "turns held": held }) };
}

function formatYardstick({ status, cost, lowerBound }: Yardstick): string {
  if (status === "optimal") return `${cost}`;
  if (status === "unsolvable") return "none: not every unit can arrive";
  return `at least ${lowerBound}, unproven${cost === undefined ? "" : `; the best plan found costs ${cost}`}`;
}

function formatLoss(loss?: Loss): string | undefined {
  return loss && `${loss.bound ? { "at most": "≤ ", "at least": "≥ " }[loss.bound] : ""}${loss.turns}`;
}

/** Means over several runs of the same lanes. A stuck lane has no cost, so costs are set against the best of each run. */
export function formatRuns(rounds: readonly RoundScore[]): string {
  const { endless } = rounds[0];
  const rows = rounds[0].lanes.map(({ lane }, index): Row => {
    const runs = rounds.map((round) => ({ ...round.lanes[index], turns: round.turns, best: bestCost(round) }));
    const finished = runs.filter(({ stuck }) => !stuck);
    const outcome = endless
      ? { "deliveries a turn": mean(runs.map(({ deliveries, turns }) => deliveries / Math.max(turns, 1))) }
      : {
          cost: mean(finished.map(({ projected }) => projected)),
          "% over best lane": mean(
            finished.map(({ projected, best }) => (100 * (projected - best)) / Math.max(best, 1)),
          ),
        };
    return {
      lane,
      "runs stuck": runs.length - finished.length,
      ...outcome,
      replans: mean(runs.map(({ replans }) => replans)),
      "planning ms": mean(runs.map(({ planMs }) => planMs)),
    };
  });
  const note = endless ? "" : " A lane's cost leaves out the runs in which it was stuck.";
  return `${formatTable(rows)}\n\nMeans of ${plural(rounds.length, "run")}.${note}`;
}

function mean(values: readonly number[]): number | undefined {
  return values.length > 0 ? values.reduce((sum, value) => sum + value, 0) / values.length : undefined;
}
