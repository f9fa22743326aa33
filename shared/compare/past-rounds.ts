import { PRIORITY } from "../engine/planner/jobs.ts";
import type { Race } from "../engine/race.ts";
import { LIMITS } from "../world/limits.ts";
import { sumRounds } from "./scores.ts";
import type { RoundScore, Total } from "./state.ts";
import { SCORING } from "./tuning.ts";

/** The scores of past rounds. */
export class PastRounds {
  /** Oldest first. The list and its scores are replaced, never changed, so that a new one means news. */
  past: readonly RoundScore[];
  /** The sums of those that are too old to be listed. */
  earlier: readonly Total[];
  #measuring = 0;

  constructor(past: readonly RoundScore[], earlier: readonly Total[]) {
    this.past = past;
    this.earlier = earlier;
  }

  /** Enters the round that is ending. Each lane that is still under way scores its cost so far plus its distance left. */
  add(score: RoundScore, { lanes, planner }: Race): void {
    if (score.lanes.every(({ cost }) => cost === 0)) return;
    const underWay = lanes.filter(({ finished }) => !finished);
    const overflow = Math.max(0, this.past.length + 1 - LIMITS.listedRounds);
    this.earlier = sumRounds(this.past.slice(0, overflow), this.earlier);
    this.past = [...this.past.slice(overflow), { ...score, cutShort: underWay.length > 0 }];
    if (this.#measuring >= SCORING.mostMeasures) return;
    for (const lane of underWay) {
      this.#measuring++;
      planner.ask<"measure">({ kind: "measure", priority: PRIORITY.PROOF }, lane, {
        onStale: () => this.#measuring--,
        onReply: ({ answer }) => {
          this.#measuring--;
          if (answer) this.#project(score.round, lane.name, answer.turns);
        },
      });
    }
  }

  #project(round: number, name: string, turnsLeft: number): void {
    this.past = this.past.map((score) => {
      if (score.round !== round) return score;
      const lanes = score.lanes.map((lane) =>
        lane.lane === name ? { ...lane, projected: lane.cost + turnsLeft } : lane,
      );
      return { ...score, lanes };
    });
  }
}
