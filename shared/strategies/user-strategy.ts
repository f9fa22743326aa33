// The interface of a strategy that a user writes, and of the simple built-in ones: plain objects in, cells out.
import type { Grid, Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { printable, quoted } from "../world/quoted.ts";
import { type Arrival, type Moves, mayStep } from "../world/rules.ts";
import type { LaneContext, Planning, Situation, Step, StepwiseStrategy, Wait } from "./strategy.ts";

const LONGEST_CAUSE = 500;

/** What a strategy is told once a round. */
export interface StrategySetup {
  /** Rows of `.` (floor) and `@` (wall), as they are now. */
  map: string[];
  moves: Moves;
  arrival: Arrival;
  seed: number;
  timeLimitMs: number;
}

/** What a strategy is told each turn. After an edit, it may be asked about the same turn again. */
export interface StrategyView {
  /** Turns since the round began. */
  turn: number;
  /** Those on the board. `goal` is the next one. `canStep` is false while a slow unit waits out its period. */
  units: { id: number; cell: Point; goal: Point; period: number; canStep: boolean }[];
  /** What has changed since the setup or the last view. */
  walls: { add: Point[]; remove: Point[] };
}

/** The cell that each unit of the view wants next: its own, or a neighbour. The counts go on the scoreboard. */
export type StrategyAnswer = Point[] | { cells: Point[]; expansions?: number; replans?: number };

/** A generator that yields now and then lets a long search share its thread. */
export type StrategyTurn = (
  view: StrategyView,
) => StrategyAnswer | Promise<StrategyAnswer> | Generator<undefined, StrategyAnswer, undefined>;

export type UserStrategy = (setup: StrategySetup) => StrategyTurn;

/** By their lanes' names. */
export type UserStrategies = Readonly<Record<string, UserStrategy>>;

/** Why a strategy cannot go on, in words that follow "the strategy". */
export class StrategyFailure extends InputError {}

/** The strategy as a lane runs it. Whatever goes wrong in it is a `StrategyFailure`. */
export function asLane(summary: string, strategy: UserStrategy): StepwiseStrategy {
  return {
    summary,
    stepwise: true,
    start(context) {
      const runner = new Runner(context, strategy);
      return (situation) => runner.step(situation);
    },
  };
}

interface StrategyRound {
  number: number;
  /** `onFailure` is for a program, which is ended when its lane fails. */
  turn: StrategyTurn & { onFailure?(): void };
  /** The board as the strategy has been told of it, at that revision of the true one. */
  known: Grid;
  revision: number;
  /** A call's generator, until it has ended. If its step is dropped, it ends before the next call. */
  unfinished?: Iterator<unknown>;
}

class Runner {
  readonly #context: LaneContext;
  readonly #strategy: UserStrategy;
  #round: StrategyRound | undefined;
  /** An answer that is on its way, perhaps for a step that has been dropped. Calls never overlap. */
  #pending: Wait | undefined;

  constructor(context: LaneContext, strategy: UserStrategy) {
    this.#context = context;
    this.#strategy = strategy;
  }

  *step(situation: Situation): Planning<Step | Wait> {
    if (this.#pending) yield this.#pending;
    try {
      const round = this.#roundOf(situation);
      yield* this.#outcome(round, round.unfinished);
      yield this.#read(situation, yield* this.#outcome(round, this.#call(round, situation)));
    } catch (error) {
      this.#round?.turn.onFailure?.();
      const cause = error instanceof StrategyFailure ? error.message : `threw ${describeThrown(error)}`;
      throw new StrategyFailure(printable(`the strategy ${cause}`.slice(0, LONGEST_CAUSE)));
    }
  }

  #roundOf({ round: number }: Situation): StrategyRound {
    const { grid, arrival, seed, timeLimitMs } = this.#context;
    if (this.#round?.number !== number) {
      const turn = this.#strategy({ map: grid.toRows(), moves: grid.moves, arrival, seed, timeLimitMs });
      this.#round = { number, turn: readTurn(turn), known: grid.clone(), revision: grid.revision };
    }
    return this.#round;
  }

  #call(round: StrategyRound, { turn, ids, units }: Situation): unknown {
    const { grid } = this.#context;
    const { add, remove } = round.known.edit(grid.editSince(round.revision, round.known));
    round.revision = grid.revision;
    const pointOf = (cell: number): Point => grid.point(cell);
    return round.turn({
      turn,
      units: units.map(({ start, goal, period, rested }, at) => ({
        id: ids[at],
        cell: pointOf(start),
        goal: pointOf(goal),
        period,
        canStep: mayStep(period, rested),
      })),
      walls: { add: add.map(pointOf), remove: remove.map(pointOf) },
    });
  }

  *#outcome(round: StrategyRound, result: unknown): Generator<Wait | undefined, unknown, undefined> {
    if (result instanceof Promise) {
      let outcome: () => unknown = () => undefined;
      const fail = (error: unknown) => (): never => {
        throw error;
      };
      this.#pending = result
        .then((answer) => () => answer, fail)
        .then((settled) => {
          [outcome, this.#pending] = [settled, undefined];
        });
      yield this.#pending;
      return outcome();
    }
    if (!(result instanceof Iterator)) return result;
    for (;;) {
      round.unfinished = undefined;
      const { done, value } = result.next();
      if (done) return value;
      round.unfinished = result;
      yield;
    }
  }

  /** A step into a wall, a unit or the map's edge is a wait. Anything that is no step at all is a failure. */
  #read({ units, ids }: Situation, answer: unknown): Step {
    const { grid, effort } = this.#context;
    const { cells, expansions = 0, replans = 0 } = Array.isArray(answer) ? { cells: answer } : Object(answer);
    if (!Array.isArray(cells)) throw new StrategyFailure(`answered ${quoted(answer)}; expected a list of [x, y]`);
    if (cells.length !== units.length) {
      throw new StrategyFailure(
        `answered a list of ${cells.length}; expected a cell for each of ${units.length} units`,
      );
    }
    const next = Int32Array.from(units, ({ start }, at) => {
      const point = cells[at];
      const isPoint = Array.isArray(point) && point.length === 2 && point.every(Number.isInteger);
      if (!isPoint || Math.abs(point[0] - grid.x(start)) > 1 || Math.abs(point[1] - grid.y(start)) > 1) {
        const unit = `unit ${ids[at]} at ${grid.label(start)}`;
        throw new StrategyFailure(`answered ${quoted(point)} for ${unit}; expected that cell or a neighbour`);
      }
      const [x, y] = point;
      return x < 0 || y < 0 || x >= grid.width || y >= grid.height ? start : y * grid.width + x;
    });
    effort.expansions += readCount("expansions", expansions);
    effort.replans += readCount("replans", replans);
    return { cells: next };
  }
}

export function readTurn(turn: unknown): StrategyTurn {
  if (typeof turn === "function") return turn as StrategyTurn;
  throw new StrategyFailure(`gave ${quoted(turn)} for its setup; expected a function of each turn's view`);
}

export function describeThrown(error: unknown): string {
  return error instanceof Error ? `${error.name}: ${error.message}` : quoted(error);
}

function readCount(name: string, count: unknown): number {
  if (typeof count === "number" && count === count >>> 0) return count;
  throw new StrategyFailure(`answered ${quoted(count)} for "${name}"; expected a whole number below 2³²`);
}
