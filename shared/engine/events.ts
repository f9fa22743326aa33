import type { Cause } from "../strategies/strategy.ts";
import type { Edit } from "../world/grid.ts";
import type { Lane } from "./lane.ts";
import type { Stamp } from "./planner/client.ts";
import type { Routes } from "./routes.ts";

/** What a simulation tells those who keep score, record or publish, at the very moment. They must not give commands. */
export type RaceEvent =
  /**
   * A turn has passed. For each lane, `moves` has each unit's direction, `WAIT` or `LEAVE`. On a turn of `rest` no lane
   * had anything to do, and on one of `delay` the round has yet to start.
   */
  | { type: "turn"; kind: "play" | "rest" | "delay"; moves: Uint8Array[] }
  /** It lists only the cells that flipped. */
  | { type: "edit"; edit: Edit }
  /** The lanes are about to be replaced, by those of a new round. */
  | { type: "roundEnd" }
  /** A round has begun, or has begun again with better goals before its first turn. */
  | ({ type: "round" } & RoundStart)
  /** Goals or lanes have changed within a round, other than by a turn. */
  | { type: "units" }
  /** A lane has taken a plan that begins on the round's `turn`. `before` holds the routes that it had until now. */
  | { type: "plan"; lane: Lane; cause: Cause; stamp: Stamp; turn: number; changed: number[]; before: Routes }
  /** The planner has replied, after so much work. */
  | { type: "work"; ms: number }
  /** A job threw. The simulation goes on without its answer. */
  | { type: "fault"; stack: string }
  /** A command, a turn or a reply has had all its effects. */
  | { type: "settled" };

/** The command that begins a round. */
export interface RoundStart {
  /** Such as "order of 8 units". */
  cause: string;
  by: string | undefined;
  /** The units that it named, and whether it gave them goals. */
  changed: readonly number[];
  ordered?: true;
}
