// What only those who watch a lane are sent. Turns here are the match's.
import type { Overlay } from "../strategies/strategy.ts";
import type { PackedPath } from "./packing.ts";

export const POINTER = "pointer";

export interface LaneOverlay extends Overlay {
  /** In delivery mode: the open jobs, as `[pick-up, drop-off]` cells. */
  jobs?: (readonly [number, number])[];
}

export type Extra =
  /** The routes that changed, or with `all`, every route that the lane has. Null ends a unit's route. */
  | { type: "routes"; lane: string; turn: number; all: boolean; units: number[]; paths: (PackedPath | null)[] }
  | { type: "repair"; lane: string; turn: number; units: number[]; before: (PackedPath | null)[]; after: PackedPath[] }
  | { type: "optimum"; turn: number; units: number[]; paths: PackedPath[] }
  | { type: "overlay"; lane: string; overlay: LaneOverlay };
