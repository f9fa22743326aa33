// Reverse Resumable A* (Silver 2005): A* from a goal towards an origin, which stops when it has answered a question
// and goes on from its open list at the next. Every cell that it closes has its true distance.

import { lowestBit } from "../world/bits.ts";
import type { Grid } from "../world/grid.ts";

/** 1 + each closed cell's steps to the goal, and 0 for any other, so that fresh memory needs no filling. */
export type Table = Uint16Array | Uint32Array;

/** More levels or expansions than any search has, and still a small integer to the engine. */
export const UNLIMITED = 1 << 29;

const NARROW_LIMIT = 0xffff;

/** The directions that go right, left, down and up, and those that keep their column or row, as bits. */
const RIGHT = 0b0101_0001;
const LEFT = 0b1010_0010;
const DOWN = 0b1001_0100;
const UP = 0b0110_1000;
const SAME_COLUMN = 0b1100;
const SAME_ROW = 0b0011;

/** The open list while it is being worked on. Shared, as a search never pauses inside `resume`. */
let queue = new Int32Array(0);

/**
 * A cell's level is its steps to the goal plus its open distance to the origin: A*'s f. A whole level is closed at
 * once, which needs no priority queue, and is what it takes anyway to rule out a neighbour as being a step closer.
 */
export class RraStar {
  readonly grid: Grid;
  readonly goal: number;
  readonly origin: number;
  table: Table;
  /** Every cell below this level is closed. Apart from the goal, no other is, unless `midLevel`. */
  level: number;
  /** Whether a budget ran out with only part of `level` closed. */
  midLevel = false;
  /** The closed cells that still have a neighbour to close. */
  open: number[] = [];
  #expansions = 0;
  /** In the middle of a level, how many of `open` have been expanded on it. */
  #expanded = 0;

  /** `table` must be all zero. */
  constructor(grid: Grid, goal: number, origin: number, table: Table) {
    this.grid = grid;
    this.goal = goal;
    this.origin = origin;
    this.table = table;
    this.level = grid.openDistance(goal, origin);
    if (grid.walls[goal]) return;
    table[goal] = 1;
    this.open.push(goal);
  }

  /** Goes on until a cell's level is closed, a level is next, or the budget or open list runs out. Returns its work. */
  resume(untilCell: number | undefined, untilLevel: number, budget: number): number {
    const { grid, open } = this;
    if (queue.length < grid.size + open.length) queue = new Int32Array(grid.size + 2 * open.length);
    let count = open.length;
    this.#expansions = 0;
    for (let at = 0; at < count; at++) queue[at] = open[at];
    while (
      count > 0 &&
      this.level < untilLevel &&
      (this.midLevel || untilCell === undefined || this.table[untilCell] === 0)
    ) {
      if (this.level >= NARROW_LIMIT && this.table instanceof Uint16Array) this.table = Uint32Array.from(this.table);
      count = this.#closeLevel(count, budget - this.#expansions);
      if (this.midLevel) break;
      // With 4 moves, every route between two cells has the same parity.
      this.level += grid.moves === 4 ? 2 : 1;
      if (this.#expansions >= budget) break;
    }
    for (let at = 0; at < count; at++) open[at] = queue[at];
    open.length = count;
    return this.#expansions;
  }

  /**
   * Expands the queue's `count` cells and all that they close, within a budget. Returns how many are left at its front.
   * Walls make branches unpredictable, so directions are handled as bit masks. A barred one reads the cell itself.
   */
  #closeLevel(count: number, budget: number): number {
    const { exits, offsets, width, moves } = this.grid;
    const { table, level } = this;
    const cells = queue;
    const originY = (this.origin / width) | 0;
    const originX = this.origin - originY * width;
    const first = this.midLevel ? this.#expanded : 0;
    const limit = first + budget;
    let kept = first;
    this.midLevel = false;
    for (let at = first; at < count; at++) {
      if (at === limit) {
        this.midLevel = true;
        this.#expanded = kept;
        this.#expansions += budget;
        cells.copyWithin(kept, at, count);
        return kept + count - at;
      }
      const cell = cells[at];
      const steps = table[cell];
      const ways = exits[cell];
      let better =
        improves(table[cell + (ways & 1)], steps) |
        (improves(table[cell - ((ways >> 1) & 1)], steps) << 1) |
        (improves(table[cell + (width & ((ways << 29) >> 31))], steps) << 2) |
        (improves(table[cell - (width & ((ways << 28) >> 31))], steps) << 3);
      if (moves === 8) {
        better |=
          (improves(table[cell + ((width + 1) & ((ways << 27) >> 31))], steps) << 4) |
          (improves(table[cell - ((width + 1) & ((ways << 26) >> 31))], steps) << 5) |
          (improves(table[cell - ((width - 1) & ((ways << 25) >> 31))], steps) << 6) |
          (improves(table[cell + ((width - 1) & ((ways << 24) >> 31))], steps) << 7);
      }
      const y = (cell / width) | 0;
      const dx = cell - y * width - originX;
      const dy = y - originY;
      const near = moves === 4 ? straightWithin(dx, dy, level - steps) : diagonalWithin(dx, dy, level - steps);
      cells[kept] = cell;
      kept += -(better & ~near) >>> 31;
      for (let due = better & near; due !== 0; due &= due - 1) {
        const next = cell + offsets[lowestBit(due)];
        table[next] = steps + 1;
        cells[count++] = next;
      }
    }
    this.#expansions += count - first;
    return kept;
  }
}

/** 1 if `steps` beats a table's entry, or else 0. An empty entry wraps round to a number larger than any. */
const improves = (entry: number, steps: number): number => (steps - ((entry - 1) & 0x3fffffff)) >>> 31;

/** Every bit if `a` is less than `b`, or else none. */
const below = (a: number, b: number): number => (a - b) >> 31;

/** Of 4 directions, those that end within `reach` of the origin, from a cell at (dx, dy) from it. */
function straightWithin(dx: number, dy: number, reach: number): number {
  const distance = Math.abs(dx) + Math.abs(dy);
  const towards = (below(dx, 0) & RIGHT) | (below(0, dx) & LEFT) | (below(dy, 0) & DOWN) | (below(0, dy) & UP);
  return below(distance, reach) | (below(distance - 2, reach) & towards);
}

/** As `straightWithin`, for 8 directions. */
function diagonalWithin(dx: number, dy: number, reach: number): number {
  const tooFarAcross =
    (below(reach, Math.abs(dx + 1)) & RIGHT) |
    (below(reach, Math.abs(dx)) & SAME_COLUMN) |
    (below(reach, Math.abs(dx - 1)) & LEFT);
  const tooFarAlong =
    (below(reach, Math.abs(dy + 1)) & DOWN) |
    (below(reach, Math.abs(dy)) & SAME_ROW) |
    (below(reach, Math.abs(dy - 1)) & UP);
  return ~(tooFarAcross | tooFarAlong);
}
