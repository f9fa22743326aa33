// What a lane's strategy is given, and what it answers. user-strategy.ts has the simpler form that users write.
import type { Distances } from "../search/distances.ts";
import type { SquadMemo } from "../solvers/attempt.ts";
import type { WarmTable } from "../solvers/repair/warm-table.ts";
import type { Grid } from "../world/grid.ts";
import type { Path, Unit } from "../world/instance.ts";
import type { Arrival } from "../world/rules.ts";

/**
 * Why a strategy is asked: a round has begun, so units may be anywhere; walls have changed; a turn has passed (for a
 * strategy that is not stepwise: and a unit was held or took its next goal); or there is time to refine its plan.
 */
export type Cause = "order" | "edit" | "turn" | "refine";

/** A lane's units at one turn. All lists but `opened` are in step, and leave out the units that are off the board. */
export interface Situation {
  cause: Cause;
  round: number;
  /** Turns since the round began. After an edit, the same turn may be asked about again. */
  turn: number;
  ids: readonly number[];
  /** Each unit with its next goal. One that will go on to a further goal is marked as vanishing: it holds nothing. */
  units: readonly Unit[];
  /** What is left of each unit's last path, from its present cell on. A stepwise strategy has none. */
  remaining: readonly (Path | undefined)[];
  /** The units, by place in the lists, that the last plan could not bring to their goals. */
  blocked: readonly number[];
  /** Cells whose walls have gone since the last plan. */
  opened: readonly number[];
}

/** A joint plan. */
export interface Plan {
  paths: readonly Path[];
  /** No plan for the situation costs less. */
  lowerBound: number;
  /** Units that cannot reach their goals, and only give way. */
  blocked: readonly number[];
}

/** What the page may draw for a lane, beside its units. */
export interface Overlay {
  /** For each cell, its learned delay, from 0 to 255. */
  heat?: Uint8Array;
  /** Cells that have flipped between floor and wall unseen by the lane's units. */
  unseen?: number[];
}

/** One turn's moves. Those that break a rule become waits. */
export interface Step {
  /** Each unit's next cell. */
  cells: Int32Array;
  overlay?: Overlay;
  /** True distances to the units' goals, if the strategy has them. They spare the scoreboard a search of its own. */
  distances?: Distances;
}

/** A strategy's work, which it counts up as it goes. */
export interface Effort {
  expansions: number;
  /** Plans made to replace earlier ones for the same goals. */
  replans: number;
}

/** What stays the same between a strategy's calls. All of it is the lane's own, so none profits from another's work. */
export interface LaneContext {
  /** The board as it is now. It changes between calls, never during one. */
  grid: Grid;
  /** Warm distances on `grid`. */
  distances: Distances;
  squadMemo: SquadMemo;
  warmTable: WarmTable;
  arrival: Arrival;
  seed: number;
  timeLimitMs: number;
  memoryBytes: number;
  /** How far units see, if not everywhere. */
  sight?: number;
  /** The contents of a weights file, in place of the shipped weights. */
  weights?: unknown;
  effort: Effort;
}

/**
 * A resumable search that yields answers, each better than the last, and undefined whenever it pauses. It may be dropped
 * at any yield.
 */
export type Planning<Answer> = Generator<Answer | undefined, void, undefined>;

/** Yielded in place of an answer: the search has nothing to do until this resolves. It never rejects. */
export type Wait = Promise<void>;

interface StrategyOf<Stepwise extends boolean, Answer> {
  /** One line for the page and for `--help`. */
  summary: string;
  /** Whether it is asked every turn for one step, rather than for whole paths when something changes. */
  stepwise: Stepwise;
  /** Whether it reads `sight` or `weights`, and so starts afresh when they change. */
  adjustable?: true;
  /** Called once for a lane. Whatever the returned function closes over is the lane's memory. */
  start(context: LaneContext): (situation: Situation) => Planning<Answer>;
}

export type JointStrategy = StrategyOf<false, Plan>;
export type StepwiseStrategy = StrategyOf<true, Step | Wait>;
export type Strategy = JointStrategy | StepwiseStrategy;
