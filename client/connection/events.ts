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

type Listener = (value: never) => void;

export class Emitter {
  readonly #listeners = new Map<keyof Events, readonly Listener[]>();

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (value: Events[Name]) => void): () => void {
    const listeners = this.#listeners;
    listeners.set(name, [...(listeners.get(name) ?? []), listener]);
    return () => void listeners.set(name, listeners.get(name)?.filter((other) => other !== listener) ?? []);
  }

  protected emit<Name extends keyof Events>(name: Name, value?: Events[Name]): void {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        listener(value as never);
      } catch (error) {
        // Thrown here, it would leave the mirror half changed.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
