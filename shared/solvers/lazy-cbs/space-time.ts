// The vertices of the time-expanded graph that a search has met. A vertex holds one unit: it is a cell at a turn, or
// the midpoint of a step that ends at a turn, which is what two units share when they swap or cross.

import { grownInSlices } from "../../search/grown.ts";
import { finish, type Search } from "../../search/search.ts";
import type { Grid } from "../../world/grid.ts";
import { midpoint, STEP_X, STEP_Y } from "../../world/rules.ts";
import { REHASHED_PER_SLICE } from "./settings.ts";

// A vertex is the index of its first field in `SpaceTime.fields`. Vertex 0 stands for any that has not been met.
/** A cell, or the complement of a midpoint. */
export const LOCATION = 0;
export const TURN = 1;
const NEXT = 2;
/** How many routes hold it. */
export const OCCUPANTS = 3;
/** The first of its constraints. */
export const CONSTRAINTS = 4;
/** Bits for the directions out of it whose midpoints have been met. The others need no look-up. */
export const CROSSINGS = 5;
/** Two marks that belong to the low-level search. */
export const VISITED = 6;
export const REACHES_GOAL = 7;
const FIELDS = 8;

/** Numbers the vertices without gaps. */
export const indexOf = (vertex: number): number => vertex >> 3;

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

  /** Whether its search should let it `grow` between two slices. Otherwise it soon grows all at once, inside one. */
  get isNearlyFull(): boolean {
    return 8 * this.#length > 7 * this.fields.length;
  }

  /** Doubles the room. Nothing may be looked up until it ends. */
  *grow(): Search {
    this.fields = yield* grownInSlices(this.fields);
    this.#buckets = new Int32Array(2 * this.#buckets.length);
    for (let first = FIELDS; first < this.#length; first += FIELDS * REHASHED_PER_SLICE) {
      if (first > FIELDS) yield;
      this.#linkAll(first, Math.min(first + FIELDS * REHASHED_PER_SLICE, this.#length));
    }
  }

  /** The vertex of a location at a turn, or 0 if it has not been met. */
  find(location: number, turn: number): number {
    const { fields } = this;
    let vertex = this.#buckets[this.#bucket(location, turn)];
    while (vertex !== 0 && (fields[vertex + LOCATION] !== location || fields[vertex + TURN] !== turn))
      vertex = fields[vertex + NEXT];
    return vertex;
  }

  /** The vertex of a cell at a turn. This may replace `fields`. */
  at(cell: number, turn: number): number {
    return this.find(cell, turn) || this.#create(cell, turn);
  }

  /** The vertex halfway along a step that ends at a turn, or 0 if it has not been met. */
  findBetween(from: number, to: number, turn: number): number {
    return this.find(~midpoint(this.#grid.width, from, to), turn);
  }

  /** The vertex halfway along a step that ends at a turn. This may replace `fields`. */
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
    const vertex = this.at(cell, turn);
    this.fields[vertex + CROSSINGS] |= 1 << direction;
  }

  /** Neighbouring cells get neighbouring buckets, which keeps a search within few cache lines. */
  #bucket(location: number, turn: number): number {
    return (location + (Math.imul(turn, TURN_STRIDE) >>> 8)) & (this.#buckets.length - 1);
  }

  #create(location: number, turn: number): number {
    if (this.#length === this.fields.length) finish(this.grow());
    const vertex = this.#length;
    this.#length += FIELDS;
    this.fields[vertex + LOCATION] = location;
    this.fields[vertex + TURN] = turn;
    this.#link(vertex);
    return vertex;
  }

  #linkAll(first: number, end: number): void {
    for (let vertex = first; vertex < end; vertex += FIELDS) this.#link(vertex);
  }

  #link(vertex: number): void {
    const bucket = this.#bucket(this.fields[vertex + LOCATION], this.fields[vertex + TURN]);
    this.fields[vertex + NEXT] = this.#buckets[bucket];
    this.#buckets[bucket] = vertex;
  }
}
