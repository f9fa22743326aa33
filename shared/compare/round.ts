import type { Lane } from "../engine/lane.ts";
import type { Verdict } from "../engine/state.ts";
import type { Edit } from "../world/grid.ts";
import type { UnitsState } from "../world/units.ts";
import { merged } from "./scores.ts";
import type { LaneScore, RoundScore, RoundState, Yardstick } from "./state.ts";
import { SCORING } from "./tuning.ts";

/** One fair race: where it began, the edits that fell in it, and its yardsticks. */
export class RoundRecord {
  readonly state: RoundState;
  #editedCells: number;

  constructor(state: RoundState) {
    this.state = copyOf(state);
    this.#editedCells = (state.edits ?? []).reduce((sum, { add, remove }) => sum + add.length + remove.length, 0);
  }

  static opening(
    round: number,
    startTurn: number,
    start: UnitsState,
    about: Pick<RoundState, "cause" | "by" | "endless">,
  ): RoundState {
    return { round, ...about, startTurn, start, edits: [], editTurns: [], chart: {} };
  }

  save(): RoundState {
    return copyOf(this.state);
  }

  /** A goal has been queued, so the round has no optimum, and its chart counts deliveries from now on. */
  becomeEndless(): void {
    Object.assign(this.state, { endless: true, chart: {}, edits: undefined });
  }

  /** Notes an edit. One that comes after every lane has arrived changes no score, and does not count. */
  noteEdit(edit: Edit, lanes: readonly Lane[]): boolean {
    const { state } = this;
    const turn = lanes[0].units.age;
    const counts = lanes.some(({ units }) => !units.allArrived);
    this.#editedCells += edit.add.length + edit.remove.length;
    if (this.#editedCells > SCORING.mostEditedCells || state.endless) state.edits = undefined;
    state.edits?.push({ turn, add: [...edit.add], remove: [...edit.remove] });
    if (!counts) return false;
    if (state.editTurns.at(-1) !== turn) state.editTurns = thinned([...state.editTurns, turn]);
    state.hindsight = state.fromHere = state.endedAt = undefined;
    return true;
  }

  /** Brings the chart up to date, and notes whether the round is over. */
  observe(lanes: readonly Lane[]): void {
    const { state } = this;
    const turn = lanes[0].units.age;
    for (const { name, projected, units } of lanes) {
      const points = state.chart[name] ?? [];
      const value = state.endless ? units.deliveries : projected;
      if (points.at(-1)?.[1] === value || (points.length === 0 && value === 0)) continue;
      if (points.at(-1)?.[0] === turn) points.pop();
      points.push([turn, value]);
      state.chart[name] = thinned(points);
    }
    state.endedAt = lanes.every(({ finished }) => finished) ? (state.endedAt ?? turn) : undefined;
  }

  score(lanes: readonly Lane[], verdict: Verdict): RoundScore {
    const { round, cause, by, startTurn, endless, endedAt, editTurns, fromHere } = this.state;
    const scores = lanes.map(scoreOf);
    const turns = endedAt ?? lanes[0].units.age;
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
  return items.length > SCORING.chartPoints ? items.filter((_, index) => index % 2 === 0) : items;
}

function scoreOf({ name, units, stuck, projected, tally }: Lane): LaneScore {
  const { lastArrival, waits, deliveries } = units;
  const state = stuck ? "stuck" : units.allArrived ? "arrived" : "moving";
  // A stuck lane's cost would grow for ever, so it stands as it was when the lane stopped.
  const cost = units.cost - (stuck ? (units.age - stuck.turn) * units.arrivedAt.filter((turn) => turn < 0).length : 0);
  return {
    lane: name,
    state,
    cost,
    projected: Math.max(projected, cost),
    lastArrival,
    waits,
    deliveries,
    ...tally,
    stuck,
  };
}

function copyOf({ start, edits, ...rest }: RoundState): RoundState {
  return { ...structuredClone(rest), start, edits: edits && [...edits] };
}
