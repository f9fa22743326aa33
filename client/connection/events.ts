import type { Edit, Point } from "../../shared/world/grid.ts";

/** `closed` is final: the player left, was removed, or took the seat elsewhere, or the room is gone. */
export type Status = "connected" | "reconnecting" | "closed";

export interface Turn {
  turn: number;
  /** The live lane: `[x, y]` by unit id, and null for a unit that is not on the board. */
  positions: (Point | null)[];
}

/** The units that a lane replanned after an edit, with their old and new routes from `turn` on, as cells. */
export interface Repair {
  lane: string;
  turn: number;
  changes: { unit: number; before: number[] | undefined; after: number[] }[];
}

/** What a connection announces. By then, its mirror of the room is up to date. */
export interface Events {
  /** Once for every turn. */
  turn: Turn;
  /** The whole board is new: after a load, a reset or a reconnection. */
  load: undefined;
  /** The cells that flipped. */
  edit: Edit;
  /** Units, owners, goals, blocked units or lanes changed other than by a move. */
  units: undefined;
  /** The score, the totals, the past rounds or the chart. */
  score: undefined;
  /** The title, scene, host, pause, speed, settings or `saveFault`. */
  room: undefined;
  players: undefined;
  /** Another player's cursor or selection. */
  pointers: undefined;
  /** Routes, the optimum from here, or an overlay. */
  extras: undefined;
  repair: Repair;
  status: Status;
  /** After each batch of any of the above. */
  change: undefined;
}
