// The spots of space and time that a search has met. A spot holds one unit: it is a cell at a turn, or the midpoint of
// a step that ends at a turn, which is what two units share when they swap or cross.

import { grown } from "../../search/grown.ts";
import type { Grid } from "../../world/grid.ts";
import { midpoint, STEP_X, STEP_Y } from "../../world/rules.ts";

// A spot is the index of its first field in `SpaceTime.fields`. Spot 0 stands for any that has not been met.
/** A cell, or the complement of a midpoint. */
export const PLACE = 0;
export const TURN = 1;
const NEXT = 2;
/** How many routes hold it. */
export const HOLDERS = 3;
/** The first of its bans. */
export const BANS = 4;
/** Bits for the directions out of it whose midpoints have been met. The others need no look-up. */
export const CROSSINGS = 5;
/** Two marks that belong to the route search. */
export const VISITED = 6;
export const LEADS_HOME = 7;
const FIELDS = 8;

/** Numbers the spots without gaps. */
export const indexOf = (spot: number): number => spot >> 3;

const TURN_STRIDE = 0x9e3779b1 | 0;

export class SpaceTime {
  fields = new Int32Array(1024 * FIELDS);
  readonly #grid: Grid;
  #length = FIELDS;
  #buckets = new Int32Array(2048);

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  get bytes(): number {
    return this.fields.byteLength + this.#buckets.byteLength;
  }

  /** The spot of a place at a turn, or 0 if it has not been met. */
  find(place: number, turn: number): number {
    const { fields } = this;
    let spot = this.#buckets[this.#bucket(place, turn)];
    while (spot !== 0 && (fields[spot + PLACE] !== place || fields[spot + TURN] !== turn)) spot = fields[spot + NEXT];
    return spot;
  }

  /** The spot of a cell at a turn. This may replace `fields`. */
  at(cell: number, turn: number): number {
    return this.find(cell, turn) || this.#create(cell, turn);
  }

  /** The spot halfway along a step that ends at a turn, or 0 if it has not been met. */
  findBetween(from: number, to: number, turn: number): number {
    return this.find(~midpoint(this.#grid.width, from, to), turn);
  }

  /** The spot halfway along a step that ends at a turn. This may replace `fields`. */
  between(from: number, to: number, turn: number): number {
    const known = this.findBetween(from, to, turn);
    if (known !== 0) return known;
    const { width } = this.#grid;
    const direction = this.#grid.direction(from, to);
    this.#noteCrossing(from, direction, turn - 1);
    this.#noteCrossing(to, direction ^ 1, turn - 1);
    if (direction >= 4) {
      const beside = from + STEP_X[direction];
      const below = from + STEP_Y[direction] * width;
      const across = this.#grid.direction(beside, below);
      this.#noteCrossing(beside, across, turn - 1);
      this.#noteCrossing(below, across ^ 1, turn - 1);
    }
    return this.#create(~midpoint(width, from, to), turn);
  }

  #noteCrossing(cell: number, direction: number, turn: number): void {
    const spot = this.at(cell, turn);
    this.fields[spot + CROSSINGS] |= 1 << direction;
  }

  /** Neighbouring cells get neighbouring buckets, which keeps a search within few cache lines. */
  #bucket(place: number, turn: number): number {
    return (place + (Math.imul(turn, TURN_STRIDE) >>> 8)) & (this.#buckets.length - 1);
  }

  #create(place: number, turn: number): number {
    if (this.#length === this.fields.length) {
      this.fields = grown(this.fields);
      this.#buckets = new Int32Array(2 * this.#buckets.length);
      for (let spot = FIELDS; spot < this.#length; spot += FIELDS) this.#link(spot);
    }
    const spot = this.#length;
    this.#length += FIELDS;
    this.fields[spot + PLACE] = place;
    this.fields[spot + TURN] = turn;
    this.#link(spot);
    return spot;
  }

  #link(spot: number): void {
    const bucket = this.#bucket(this.fields[spot + PLACE], this.fields[spot + TURN]);
    this.fields[spot + NEXT] = this.#buckets[bucket];
    this.#buckets[bucket] = spot;
  }
}
