// Numbers and verdicts as text for the page.
import { type Loss, type Losses, lossesOf } from "../shared/compare/scores.ts";
import type { LaneScore, RoundScore, Yardstick } from "../shared/compare/state.ts";
import type { LaneChoice } from "./connect.ts";

const NUMBERS = new Intl.NumberFormat("en");

export function formatNumber(value: number): string {
  return NUMBERS.format(value);
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function duration(ms: number): string {
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  return `${ms < 9.95 ? ms.toFixed(1) : Math.round(ms)} ms`;
}

export function signed(value: number): string {
  return value === 0 ? "0" : `${value > 0 ? "+" : "−"}${formatNumber(Math.abs(value))}`;
}

/** A loss against an unproven optimum carries the sign of its bound. */
export function lossText(loss: Loss | undefined): string {
  // A negative lower bound tells the reader nothing.
  if (!loss || (loss.bound === "at least" && loss.turns < 0)) return "–";
  return `${loss.bound ? { "at most": "≤ ", "at least": "≥ " }[loss.bound] : ""}${signed(loss.turns)}`;
}

export function yardstickText(yardstick: Yardstick | undefined): string {
  if (!yardstick) return "–";
  if (yardstick.status === "unsolvable") return "none";
  return `${yardstick.status === "optimal" ? "" : "≥ "}${formatNumber(yardstick.lowerBound)}`;
}

/** The line that says what the live lane's plan is worth, such as "optimal, cost 212, 14 ms". */
export function verdictLine(score: RoundScore): string {
  const { blocked } = score.verdict;
  return blocked > 0 ? `${planLine(score)}; ${plural(blocked, "unit")} blocked` : planLine(score);
}

function planLine({ verdict, fromHere, lanes }: RoundScore): string {
  const { state, cost, lowerBound, ms, fromTurn } = verdict;
  const from = fromTurn > 0 ? ` from turn ${fromTurn}` : "";
  switch (state) {
    case "idle":
      return "no orders under way";
    case "planning":
      return "planning…";
    case "none":
      return "no plan was found in time";
    case "rolling":
      return `rolling plan, ${plural(lanes[0].deliveries, "goal")} reached`;
    case "optimal":
      return `optimal${from}, cost ${formatNumber(cost)}, ${duration(ms)}`;
    case "feasible": {
      const gap = Math.ceil((1000 * (cost - lowerBound)) / Math.max(cost, 1)) / 10;
      return `unproven, cost ${formatNumber(cost)}; bound ${formatNumber(lowerBound)}, gap ${gap}%`;
    }
    case "repaired": {
      if (!fromHere || fromHere.status === "unsolvable") return `repaired, ${formatNumber(cost)}`;
      const bound = fromHere.status === "optimal" ? "" : "at least ";
      return `repaired, ${formatNumber(cost)}; optimum from here ${bound}${formatNumber(fromHere.lowerBound)}`;
    }
  }
}

/** What is known of a lane. A room or a recording may hold one that the server does not offer. */
export function choiceOf(lane: string, choices: readonly LaneChoice[] = []): LaneChoice {
  const offered = choices.find(({ name }) => name === lane);
  if (offered) return offered;
  if (lane === "imported") return { name: lane, summary: "Another solver's plan, from a file", stepwise: false };
  // Users' strategies are all stepwise.
  return { name: lane, summary: "A strategy that this server does not have", stepwise: lane !== "live" };
}

/** A lane whose strategy broke is "failed" and not "stuck", since the board is not to blame. */
export function stateText({ state, stuck }: LaneScore, { withKind = false } = {}): string {
  if (stuck?.kind === "failed") return "failed";
  return stuck && withKind ? `stuck: ${stuck.kind}` : state;
}

/** While a stepwise lane is under way, its projection leaves traffic out, and so is only a lower bound. */
export function isLowerBound({ lane, state }: LaneScore, choices?: readonly LaneChoice[]): boolean {
  return state === "moving" && choiceOf(lane, choices).stepwise;
}

/** A lower bound less a proven optimum is a lower bound too. Less an unproven one it bounds nothing, and is hidden. */
export function shownLosses(round: RoundScore, score: LaneScore, choices?: readonly LaneChoice[]): Losses {
  const losses = lossesOf(round, score);
  const asLowerBound = (loss?: Loss): Loss | undefined =>
    loss && !loss.bound ? { ...loss, bound: "at least" } : undefined;
  return isLowerBound(score, choices)
    ? { ...losses, gap: asLowerBound(losses.gap), strategy: asLowerBound(losses.strategy) }
    : losses;
}

/** A stuck lane has no final cost either. */
export function costText(score: LaneScore, choices?: readonly LaneChoice[]): string {
  return `${score.state === "stuck" || isLowerBound(score, choices) ? "≥ " : ""}${formatNumber(score.projected)}`;
}
