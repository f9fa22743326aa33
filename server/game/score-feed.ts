import type { Match } from "../../shared/compare/match.ts";
import type { RoundScore } from "../../shared/compare/state.ts";
import { type Figures, flatten } from "../../shared/protocol/figures.ts";
import type { Update } from "./update.ts";

/** Past rounds stay listed for long, and nobody needs every unit that was stuck in them. */
const STUCK_UNITS_LISTED = 32;

/** Writes a match's scoreboard as texts, of which the room's state sends only those that differ. */
export class ScoreFeed {
  readonly #texts = new WeakMap<RoundScore, string>();
  #past: readonly RoundScore[] | undefined;

  take(match: Match): Pick<Update, "figures" | "past"> {
    const { weights, ...rest } = match.settings;
    const { past, earlier } = match.ledger;
    const settings = { ...rest, deliveries: match.live.troop.pool !== undefined, customWeights: weights !== undefined };
    const figures = flatten({ score: match.score(), earlier, settings } satisfies Figures);
    if (past === this.#past) return { figures };
    this.#past = past;
    return {
      figures,
      past: new Map(past.map((score) => [`${score.round}`, this.#texts.getOrInsertComputed(score, textOf)])),
    };
  }
}

function textOf(score: RoundScore): string {
  const lanes = score.lanes.map((lane) => ({
    ...lane,
    stuck: lane.stuck && { ...lane.stuck, units: lane.stuck.units.slice(0, STUCK_UNITS_LISTED) },
  }));
  return JSON.stringify({ ...score, lanes });
}
