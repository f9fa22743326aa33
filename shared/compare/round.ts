import type { Lane } from "../engine/lane.ts";
import type { Edit } from "../world/grid.ts";
import type { Units } from "../world/units.ts";
import { merged } from "./scores.ts";
import type { RoundScore, RoundState, Verdict, Yardstick } from "./state.ts";

/** A round whose edits flip more cells than this has no hindsight optimum. */
const MOST_EDITED_CELLS = 8192;
/** A chart that outgrows this many points keeps every second one. */
const CHART_POINTS = 256;

export const IDLE: Verdict = { state: "idle", cost: 0, lowerBound: 0, ms: 0, fromTurn: 0, blocked: 0 };

/** One fair race: where it began, the edits that fell in it, and its yardsticks. */
export class Round {
  readonly state: RoundState;
  #editedCells: number;

  constructor(state: RoundState) {
    this.state = state;
    this.#editedCells = (state.edits ?? []).reduce((sum, { add, remove }) => sum + add.length + remove.length, 0);
  }

  static opening(round: number, startTurn: number, troop: Units, cause: string, by?: string): RoundState {
    return {
      round,
      cause,
      by,
      startTurn,
      endless: troop.endless,
      start: troop.save(),
      edits: [],
      editTurns: [],
      chart: {},
    };
  }

  save(): RoundState {
    const { start, edits, ...rest } = this.state;
    return { ...structuredClone(rest), start, edits: edits && [...edits] };
  }

  /** Notes an edit. One that comes after every lane has arrived changes no score, and does not count. */
  noteEdit(edit: Edit, lanes: readonly Lane[]): boolean {
    const { state } = this;
    const turn = lanes[0].troop.age;
    const counts = lanes.some(({ troop }) => !troop.allArrived);
    this.#editedCells += edit.add.length + edit.remove.length;
    if (this.#editedCells > MOST_EDITED_CELLS || state.endless) state.edits = undefined;
    state.edits?.push({ turn, add: [...edit.add], remove: [...edit.remove] });
    if (!counts) return false;
    if (state.editTurns.at(-1) !== turn) state.editTurns = thinned([...state.editTurns, turn]);
    state.hindsight = state.fromHere = state.endedAt = undefined;
    return true;
  }

  /** Brings the chart up to date, and notes whether the round is over. */
  observe(lanes: readonly Lane[]): void {
    const { state } = this;
    const turn = lanes[0].troop.age;
    for (const { name, projected, troop } of lanes) {
      const points = state.chart[name] ?? [];
      const value = state.endless ? troop.deliveries : projected;
      if (points.at(-1)?.[1] === value || (points.length === 0 && value === 0)) continue;
      if (points.at(-1)?.[0] === turn) points.pop();
      points.push([turn, value]);
      state.chart[name] = thinned(points);
    }
    state.endedAt = lanes.every(({ finished }) => finished) ? (state.endedAt ?? turn) : undefined;
  }

  score(lanes: readonly Lane[], verdict: Verdict): RoundScore {
    const { round, cause, by, startTurn, endless, endedAt, editTurns, fromHere } = this.state;
    const scores = lanes.map((lane) => lane.score());
    const turns = endedAt ?? lanes[0].troop.age;
    const score: RoundScore = { round, cause, by, startTurn, turns, cutShort: false, endless, verdict, lanes: scores };
    if (endless) return score;
    // What a lane did is a plan too, so a bound that meets it is a proof.
    const cost = Math.min(...scores.map(({ state, cost }) => (state === "arrived" ? cost : Infinity)));
    const withLanes = (yardstick?: Yardstick): Yardstick | undefined =>
      yardstick && cost < Infinity ? merged(yardstick, { status: "feasible", cost, lowerBound: 0 }) : yardstick;
    const edited = editTurns.length > 0;
    const atOrder = edited ? this.state.atOrder : withLanes(this.state.atOrder);
    return {
      ...score,
      edited: edited || undefined,
      atOrder,
      fromHere,
      hindsight: edited ? withLanes(this.state.hindsight) : atOrder,
    };
  }
}

function thinned<Item>(items: Item[]): Item[] {
  return items.length > CHART_POINTS ? items.filter((_, index) => index % 2 === 0) : items;
}
