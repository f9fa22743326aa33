import { type Edit, Grid } from "../../world/grid.ts";
import { WAIT } from "../../world/rules.ts";
import type { MatchState, Segment } from "../state.ts";

export const RECORDING_FORMAT = "muster-recording";
export const RECORDING_VERSION = 1;

/** A match's recent past and its present, as one JSON document. */
export interface Recording {
  format: typeof RECORDING_FORMAT;
  version: typeof RECORDING_VERSION;
  /** The board as the first segment begins. */
  map: string[];
  /** Only the last one ever changes. */
  segments: Segment[];
  state: MatchState;
}

/** Roughly the most text that a recording keeps. The oldest segments go first. */
const BUDGET_BYTES = 4 * 2 ** 20;
/** A segment ends after this many frames, or bytes of them, so that going to any turn means replaying little. */
const SEGMENT_FRAMES = 256;
const SEGMENT_BYTES = BUDGET_BYTES / 8;
const NUMBER_BYTES = 5;
const ENTRY_BYTES = 32;
/** A move is written as this character code plus its direction. */
export const ZERO_CODE = "0".charCodeAt(0);

/** Keeps a match's moves and edits, within a budget. */
export class Recorder {
  readonly #first: Grid;
  readonly #segments: Segment[];
  readonly #sizes: number[];
  #map: string[] | undefined;
  #grown = 0;

  constructor(map: string[], segments: readonly Segment[] = []) {
    this.#first = Grid.fromRows(map);
    this.#map = map;
    this.#segments = [...segments];
    this.#sizes = segments.map(segmentBytes);
  }

  /** Whether it is time for a new segment. */
  get full(): boolean {
    return this.#grown > SEGMENT_BYTES || this.#open.frames.length >= SEGMENT_FRAMES;
  }

  /** Begins a segment. Anything that changes the units, other than a turn, needs one. */
  cut(start: Omit<Segment, "edits" | "frames">): void {
    const open = this.#segments.at(-1);
    // Of a round that has not played a turn, only the last start matters.
    if (open?.turn === start.turn && open.edits.length === 0 && open.lanes[0].troop.age === 0) {
      this.#segments.pop();
      this.#sizes.pop();
    }
    this.#segments.push({ ...start, edits: [], frames: [] });
    this.#sizes.push(segmentBytes(this.#open));
    this.#grown = 0;
    let total = this.#sizes.reduce((sum, size) => sum + size, 0);
    while (total > BUDGET_BYTES && this.#segments.length > 2) {
      total -= this.#sizes.shift() as number;
      for (const edit of (this.#segments.shift() as Segment).edits) {
        this.#first.edit(edit);
        this.#map = undefined;
      }
    }
  }

  noteEdit(turn: number, { add, remove }: Edit): void {
    this.#open.edits.push({ turn, add: [...add], remove: [...remove] });
    this.#grow(editBytes({ add, remove }));
  }

  noteMoves(turn: number, lanes: readonly Uint8Array[]): void {
    const moves = lanes.map(digitsOf);
    this.#open.frames.push({ turn, moves });
    this.#grow(frameBytes({ moves }));
  }

  recording(state: MatchState): Recording {
    const open = { ...this.#open, edits: [...this.#open.edits], frames: [...this.#open.frames] };
    this.#map ??= this.#first.toRows();
    const segments = [...this.#segments.slice(0, -1), open];
    return { format: RECORDING_FORMAT, version: RECORDING_VERSION, map: this.#map, segments, state };
  }

  get #open(): Segment {
    return this.#segments[this.#segments.length - 1];
  }

  #grow(bytes: number): void {
    this.#sizes[this.#sizes.length - 1] += bytes;
    this.#grown += bytes;
  }
}

/** Roughly the length of a segment as JSON. */
function segmentBytes({ lanes, edits, frames }: Segment): number {
  let bytes = (1 + lanes.length) * 8 * ENTRY_BYTES;
  for (const { troop } of lanes) for (const goals of troop.goals) bytes += NUMBER_BYTES * (goals.length + 6);
  for (const edit of edits) bytes += editBytes(edit);
  for (const frame of frames) bytes += frameBytes(frame);
  return bytes;
}

function editBytes({ add, remove }: Edit): number {
  return ENTRY_BYTES + NUMBER_BYTES * (add.length + remove.length);
}

function frameBytes({ moves }: { moves: readonly string[] }): number {
  return moves.reduce((sum, digits) => sum + digits.length + 3, ENTRY_BYTES);
}

/** Leaving the board follows from the rules, so it is written as a wait. */
function digitsOf(moves: Uint8Array): string {
  const end = moves.findLastIndex((move) => move < WAIT) + 1;
  const codes = new Uint8Array(end);
  for (let unit = 0; unit < end; unit++) codes[unit] = ZERO_CODE + Math.min(moves[unit], WAIT);
  return new TextDecoder().decode(codes);
}
