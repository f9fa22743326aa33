import type { Cause } from "../strategies/strategy.ts";
import type { Edit } from "../world/grid.ts";
import type { Adoption } from "./dispatch/joint-pilot.ts";

/** What a match tells whoever runs it, as it happens. Scores may have changed after any of these. */
export type MatchEvent =
  /** A turn was played. For each of `match.lanes`, each unit's direction, `WAIT` or `LEAVE`. */
  | { type: "turn"; turn: number; moves: Uint8Array[] }
  /** Walls changed. It lists only the cells that flipped. */
  | { type: "edit"; edit: Edit }
  /** Units, goals or lanes changed other than by a turn, as when a round begins. */
  | { type: "units" }
  /** A lane took a new plan, whose paths start on the round's `turn`. */
  | { type: "plan"; lane: string; cause: Cause; turn: number; changes: Adoption["changes"] }
  /** The planner replied, after so much planning. */
  | { type: "work"; ms: number }
  /** A job threw. The match goes on without its answer. */
  | { type: "fault"; stack: string };
