import type { Match } from "../../shared/compare/match.ts";
import type { RoundScore } from "../../shared/compare/state.ts";
import type { ScoreUpdate } from "../../shared/protocol/room-state.ts";

/** Past rounds stay listed for long, and nobody needs every unit that was stuck in them. */
const STUCK_UNITS_LISTED = 32;

/** Reads a match's scores for its room. A past round is handed over once, and again only if it is corrected. */
export class ScoreFeed {
  #past: readonly RoundScore[] | undefined;

  take(match: Match): ScoreUpdate {
    const { weights, ...rest } = match.race.settings;
    const { past, earlier } = match.history;
    const settings = {
      ...rest,
      deliveries: match.race.live.units.pool !== undefined,
      customWeights: weights !== undefined,
    };
    const scoreboard = { score: match.score(), earlier, settings };
    if (past === this.#past) return { scoreboard };
    const sent = new Set(this.#past);
    this.#past = past;
    return {
      scoreboard,
      past: new Map(past.map((score) => [`${score.round}`, sent.has(score) ? undefined : shortened(score)])),
    };
  }
}

function shortened(score: RoundScore): RoundScore {
  const lanes = score.lanes.map((lane) => ({
    ...lane,
    stuck: lane.stuck && { ...lane.stuck, units: lane.stuck.units.slice(0, STUCK_UNITS_LISTED) },
  }));
  return { ...score, lanes };
}
