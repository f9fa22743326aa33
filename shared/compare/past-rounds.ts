import type { PlannerLine } from "../engine/dispatch/planner-line.ts";
import { PRIORITY } from "../engine/planner/jobs.ts";
import { LIMITS } from "../world/limits.ts";
import type { Units } from "../world/units.ts";
import { sumRounds } from "./scores.ts";
import type { RoundScore, Total } from "./state.ts";

/** Under a flood of orders, further rounds keep their lanes' own projections rather than queue for the planner. */
const MOST_MEASURES = 8;

/** A round as it ends: its score, and the lanes that had not finished. */
export interface Ending {
  score: RoundScore;
  underWay: { name: string; troop: Units }[];
}

/** The scores of past rounds. */
export class Ledger {
  /** Oldest first. Replaced, never changed, so that a new list means news. */
  past: readonly RoundScore[];
  earlier: readonly Total[];
  #measuring = 0;

  constructor(past: readonly RoundScore[], earlier: readonly Total[]) {
    this.past = past;
    this.earlier = earlier;
  }

  /** Enters a round that has ended. Each lane that was still under way scores its cost so far plus its distance left. */
  close({ score, underWay }: Ending, line: PlannerLine): void {
    if (score.lanes.every(({ cost }) => cost === 0)) return;
    const entry = { ...score, cutShort: underWay.length > 0 };
    const overflow = Math.max(0, this.past.length + 1 - LIMITS.listedRounds);
    this.earlier = sumRounds(this.past.slice(0, overflow), this.earlier);
    this.past = [...this.past.slice(overflow), entry];
    if (underWay.length === 0 || this.#measuring >= MOST_MEASURES) return;
    const names = underWay.map(({ name }) => name);
    const units = underWay.map(({ troop }) => troop.ids().map((unit) => troop.unit(unit)));
    this.#measuring++;
    line.ask<"measure">(
      { kind: "measure", lanes: units, priority: PRIORITY.PROOF, limitMs: Infinity },
      ({ answer }) => {
        this.#measuring--;
        const measured = entry.lanes.map((lane) => {
          const left = answer?.[names.indexOf(lane.lane)];
          return left === undefined ? lane : { ...lane, projected: lane.cost + left };
        });
        this.past = this.past.map((round) => (round === entry ? { ...entry, lanes: measured } : round));
      },
    );
  }

  /** Forgets the measurements that a lost planner will never answer. */
  reconnect(): void {
    this.#measuring = 0;
  }
}
