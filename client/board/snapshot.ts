// What the board draws: one turn of a match, live or from a recording. Lists are by unit id, and cells are integers.
import type { Grid } from "../../shared/world/grid.ts";

export interface Route {
  unit: number;
  path: readonly number[];
}

export interface LaneSnapshot {
  name: string;
  /** Negative for a unit that is off the board. */
  cells: readonly number[];
  /** The cells of the turn before, which steps are animated from. */
  before: readonly number[];
  /** The goals that each unit has yet to reach. */
  goals: readonly (readonly number[])[];
  /** Where each unit stays after its goals, or -1 if it vanishes. */
  homes: readonly number[];
  /** Units that are cut off or stuck. */
  stuckUnits: readonly number[];
  /** Each from its unit's present cell on. */
  routes: readonly Route[];
  /** How far its units see, if not everywhere. */
  sight?: number;
  /** Cells that have flipped unseen by its units. */
  unseen?: readonly number[];
  /** For each cell, its learned delay, from 0 to 255. */
  heat?: Uint8Array;
  /** The open delivery jobs, as `[pick-up, drop-off]`. */
  jobs?: readonly (readonly [number, number])[];
}

export interface Snapshot {
  grid: Grid;
  turn: number;
  /** When the units left `before`, by `performance.now()`, and how long they take. */
  movedAt: number;
  tweenMs: number;
  periods: readonly number[];
  owners: readonly (string | null)[];
  /** The live lane first. */
  lanes: readonly LaneSnapshot[];
  /** The best routes from here, where they differ from the live lane's. */
  optimum: readonly Route[];
}

/** Walls that have just been added. */
export interface WallHighlight {
  at: number;
  cells: readonly number[];
}

/** A repair of the live lane's plan. */
export interface RepairHighlight {
  at: number;
  /** The turn on which its routes start. */
  turn: number;
  before: readonly Route[];
  after: readonly Route[];
}
