// Shows a recording at any turn. The page loads this module only to replay or to save a file.
import type { Recording } from "../../shared/compare/recording/recorder.ts";
import { momentAt, scoresOf, spanOf } from "../../shared/compare/recording/replay.ts";
import { sumRounds } from "../../shared/compare/scores.ts";
import type { LaneScore, RoundScore } from "../../shared/compare/state.ts";
import { Grid, type Point } from "../../shared/world/grid.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { trimmed } from "../../shared/world/instance.ts";
import type { Problem } from "../../shared/world/problem.ts";
import { WAIT } from "../../shared/world/rules.ts";
import { Units } from "../../shared/world/units.ts";
import type { Snapshot } from "../board/snapshot.ts";
import { REPLAY_TWEEN_MS } from "../board/tuning.ts";
import type { Scores } from "../state/room.ts";

/** One turn of a recording. */
export interface ReplayFrame {
  snapshot: Snapshot;
  /** Turns since its round began. */
  age: number;
  /** The whole round's. */
  scores: Scores;
  /** Each lane's, as far as they are known for this turn. */
  lanes: LaneScore[];
}

export class ReplayPlayer {
  readonly text: string;
  /** The name of its file, unless it came from the room. */
  readonly file: string | undefined;
  readonly recording: Recording;
  readonly rounds: RoundScore[];
  readonly span: [first: number, last: number];
  #last: Snapshot | undefined;

  constructor(text: string, recording: Recording, file?: string) {
    this.text = text;
    this.file = file;
    this.recording = recording;
    // The last round may be unfinished, but no other has cut it short.
    this.rounds = scoresOf(recording).map((score) =>
      score.round === recording.state.round.round ? { ...score, cutShort: false } : score,
    );
    this.span = spanOf(recording);
  }

  frameAt(turn: number): ReplayFrame {
    const { state } = this.recording;
    const moment = momentAt(this.recording, turn);
    const { age, periods } = moment.lanes[0].units;
    const round = this.rounds.find((score) => score.round === moment.round) ?? this.rounds[this.rounds.length - 1];
    const { chart, editTurns } = moment.round === state.round.round ? state.round : { chart: {}, editTurns: [] };
    const past = this.rounds.filter((score) => score.round < round.round);
    const scores: Scores = {
      round,
      chart,
      editTurns,
      past,
      totals: sumRounds([...past, round], state.earlier),
    };

    const lanes = round.lanes.map((score): LaneScore => {
      const units = moment.lanes.find(({ name }) => name === score.lane)?.units;
      const stuck = score.stuck && score.stuck.turn <= age ? score.stuck : undefined;
      const charted = round.endless ? undefined : scores.chart[score.lane]?.findLast(([at]) => at <= age)?.[1];
      const state = stuck ? "stuck" : units?.allArrived ? "arrived" : "moving";
      return { ...score, state, stuck, projected: charted ?? score.projected, deliveries: units?.deliveries ?? 0 };
    });

    const neighbour = this.#last && Math.abs(this.#last.turn - turn) === 1 ? this.#last : undefined;
    this.#last = {
      grid: moment.grid,
      turn,
      movedAt: neighbour ? performance.now() : Number.NEGATIVE_INFINITY,
      tweenMs: REPLAY_TWEEN_MS,
      periods,
      owners: moment.owners,
      optimum: [],
      lanes: moment.lanes.map(({ name, units: { cells, goals, homes, pool } }) => ({
        name,
        cells,
        before: neighbour?.lanes.find((lane) => lane.name === name)?.cells ?? cells,
        goals,
        homes,
        stuckUnits: lanes.find(({ lane }) => lane === name)?.stuck?.units ?? [],
        routes: [],
        jobs: pool?.open,
      })),
    };
    return { snapshot: this.#last, age, scores, lanes };
  }

  /** The last round as a problem: the walls, and where its units stood and were bound as it began. */
  problem(): Problem & { ids: number[] } {
    const { settings, round } = this.recording.state;
    const { grid } = momentAt(this.recording, Math.max(round.startTurn, this.span[0]));
    const start = new Units(round.start);
    const ids = start.ids();
    const units = ids.map((unit) => ({
      start: grid.point(start.cells[unit]),
      goal: grid.point(start.target(unit)),
      period: start.periods[unit],
    }));
    return { map: grid.toRows(), units, moves: settings.moves, arrival: settings.arrival, ids };
  }

  /** The moves that a lane made in the last round, for the units of `problem`. */
  paths(lane: string): Point[][] {
    const { segments, state } = this.recording;
    const grid = Grid.fromRows(state.map);
    const units = new Units(state.round.start);
    const ids = units.ids();
    const paths = ids.map((unit) => [units.cells[unit]]);
    if (this.span[0] > state.round.startTurn) throw new InputError("the recording no longer holds this round's start");
    for (const { lanes, frames } of segments.filter(({ round }) => round === state.round.round)) {
      const at = lanes.findIndex(({ name }) => name === lane);
      for (const { turn, moves } of frames) {
        if (at < 0) throw new InputError(`lane ${lane} did not run for the whole round`);
        for (const [index, path] of paths.entries()) {
          const cell = path[path.length - 1];
          while (path.length <= turn - state.round.startTurn) path.push(cell);
          path.push(cell + grid.offsets[Number(moves[at][ids[index]] ?? WAIT)]);
        }
      }
    }
    return paths.map((path) => trimmed(path).map((cell) => grid.point(cell)));
  }
}
