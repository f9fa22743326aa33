// Who is where at every turn, kept as each cell's safe intervals and updated in place.
import type { Grid } from "../world/grid.ts";
import type { Path } from "../world/instance.ts";
import { diagonalSide } from "../world/rules.ts";
import type { Search } from "./search.ts";
import { COMPACTED_CELLS_PER_SLICE, SHORT_LIST } from "./settings.ts";

/** The last turn of an interval that never ends. */
export const FOREVER = 1 << 29;
export const NOBODY = -1;

/**
 * An interval is an index into `Reservations.pool`, and these are the offsets of its fields. A cell's intervals lie
 * `STRIDE` apart in order of time, with one visit between each two. Where one unit follows another, the interval
 * between them is empty: it closes before it opens.
 */
export const LEAVER = -1;
export const OPENS = 0;
export const CLOSES = 1;
export const ENTRANT = 2;
export const STRIDE = 3;

/** Before a cell's first interval lie its count of visits and its size class: it has room for 2 ** class visits. */
const COUNT = -1;
const SIZE_CLASS = -2;
const HEADER = 2;

/** The one interval that all cells share until their first visit. */
export const UNVISITED = HEADER;

export class Reservations {
  readonly grid: Grid;
  /** Replaced when it grows. Intervals move whenever a path is added or removed. */
  pool: Int32Array;
  /** The turn at which paths begin. Moving it on leaves earlier visits in place until `compact`. */
  now = 0;
  /** Each cell's first interval, less `UNVISITED`, so that a new table needs no filling. */
  readonly #firsts: Int32Array;
  /** For each size class, the first of a chain of outgrown lists. */
  readonly #spare = new Int32Array(30);
  #used = UNVISITED + STRIDE;

  /** `visits` is how many to make room for at once. */
  constructor(grid: Grid, visits = 0) {
    this.grid = grid;
    this.#firsts = new Int32Array(grid.size);
    this.pool = new Int32Array(poolLength(grid, visits));
    this.pool[UNVISITED + CLOSES] = FOREVER;
  }

  /** About what a table takes to hold a number of visits. */
  static bytesFor(grid: Grid, visits: number): number {
    return 4 * (grid.size + poolLength(grid, visits));
  }

  get bytes(): number {
    return this.#firsts.byteLength + this.pool.byteLength;
  }

  /** The first of a cell's intervals that closes at `turn` or later. The cell is free then unless it opens later. */
  intervalAt(cell: number, turn: number): number {
    const { pool } = this;
    let interval = this.#firsts[cell] + UNVISITED;
    for (let count = pool[interval + COUNT]; count > SHORT_LIST;) {
      const half = count >> 1;
      // All ones if the middle interval closes too soon. A branch here would be mispredicted half the time.
      const early = (pool[interval + STRIDE * half + CLOSES] - turn) >> 31;
      interval += (STRIDE * half) & early;
      count -= half;
    }
    while (pool[interval + CLOSES] < turn) interval += STRIDE;
    return interval;
  }

  /** The unit on a cell at a turn, or `NOBODY`. */
  occupant(cell: number, turn: number): number {
    const interval = this.intervalAt(cell, turn);
    return this.pool[interval + OPENS] > turn ? this.pool[interval + LEAVER] : NOBODY;
  }

  /** Adds to a list every unit that is on a cell at any turn from `first` to `last`. */
  #noteVisitors(units: number[], cell: number, first: number, last: number): void {
    const { pool } = this;
    let interval = this.intervalAt(cell, first);
    if (pool[interval + OPENS] > first) note(units, pool[interval + LEAVER]);
    for (; pool[interval + CLOSES] < last; interval += STRIDE) note(units, pool[interval + ENTRANT]);
  }

  /** The unit that a step landing at `turn` would cross diagonally, or `NOBODY`. */
  crosser(from: number, to: number, turn: number): number {
    const side = diagonalSide(this.grid.width, from, to);
    if (side === 0) return NOBODY;
    const passer = this.#stepper(from + side, to - side, turn);
    return passer === NOBODY ? this.#stepper(to - side, from + side, turn) : passer;
  }

  /** The units that a path would collide with, in the order that it meets them. */
  blockers(path: Path, vanishes: boolean): number[] {
    const units: number[] = [];
    const last = path.length - 1;
    for (let at = 0; at <= last; at++) {
      const cell = path[at];
      const turn = this.now + at;
      if (at > 0 && path[at - 1] !== cell) {
        note(units, this.#stepper(cell, path[at - 1], turn));
        if (this.grid.moves === 8) note(units, this.crosser(path[at - 1], cell, turn));
      }
      this.#noteVisitors(units, cell, turn, at < last || vanishes ? turn : FOREVER);
    }
    return units;
  }

  /** Reserves a path, and its last cell for ever unless the unit vanishes. If it collides, nothing changes. */
  add(unit: number, path: Path, vanishes: boolean): boolean {
    const diagonal = this.grid.moves === 8;
    let follower = NOBODY;
    for (let at = 0, next = 1; at < path.length; at = next++) {
      const cell = path[at];
      while (next < path.length && path[next] === cell) next++;
      const enters = this.now + at;
      const leaves = next < path.length || vanishes ? this.now + next - 1 : FOREVER;
      const interval = this.intervalAt(cell, enters);
      const { pool } = this;
      const opens = pool[interval + OPENS];
      const closes = pool[interval + CLOSES];
      if (
        opens > enters ||
        closes < leaves ||
        (opens === enters && pool[interval + LEAVER] === follower) ||
        (diagonal && at > 0 && this.crosser(path[at - 1], cell, enters) !== NOBODY)
      ) {
        this.remove(path.slice(0, at));
        return false;
      }
      follower = closes === leaves ? pool[interval + ENTRANT] : NOBODY;
      this.#insert(cell, interval, unit, enters, leaves);
    }
    return true;
  }

  /** Frees a path that was added, or what is left of it now. */
  remove(path: Path): void {
    const { pool } = this;
    for (let turn = 0; turn < path.length; turn++) {
      const cell = path[turn];
      if (turn > 0 && path[turn - 1] === cell) continue;
      const first = this.#firsts[cell] + UNVISITED;
      const from = this.intervalAt(cell, this.now + turn) - STRIDE + CLOSES;
      const end = first + STRIDE * --pool[first + COUNT] + CLOSES;
      for (let at = from; at <= end; at++) pool[at] = pool[at + STRIDE];
    }
  }

  /** Forgets the past, so that `now` is turn 0 again, and gives each unit a new number. */
  *compact(newNumbers: Int32Array): Search {
    const { size } = this.grid;
    for (let first = 0; first < size; first += COMPACTED_CELLS_PER_SLICE) {
      if (first > 0) yield;
      this.#compactCells(first, Math.min(first + COMPACTED_CELLS_PER_SLICE, size), newNumbers);
    }
    this.now = 0;
  }

  #compactCells(firstCell: number, endCell: number, newNumbers: Int32Array): void {
    const { pool, now } = this;
    for (let cell = firstCell; cell < endCell; cell++) {
      const first = this.#firsts[cell] + UNVISITED;
      if (first === UNVISITED) continue;
      let kept = first;
      let count = 0;
      for (let interval = first; pool[interval + CLOSES] < FOREVER; interval += STRIDE) {
        const reopens = pool[interval + STRIDE + OPENS];
        if (reopens <= now) continue;
        pool[kept + CLOSES] = Math.max(pool[interval + CLOSES] - now, -1);
        pool[kept + ENTRANT] = newNumbers[pool[interval + ENTRANT]];
        kept += STRIDE;
        pool[kept + OPENS] = reopens > FOREVER ? reopens : reopens - now;
        count++;
      }
      pool[kept + CLOSES] = FOREVER;
      pool[first + COUNT] = count;
    }
  }

  /** The unit that steps from one cell to another, landing at `turn`, or `NOBODY`. */
  #stepper(from: number, to: number, turn: number): number {
    const unit = this.occupant(from, turn - 1);
    return unit !== NOBODY && unit === this.occupant(to, turn) ? unit : NOBODY;
  }

  #insert(cell: number, interval: number, unit: number, enters: number, leaves: number): void {
    let first = this.#firsts[cell] + UNVISITED;
    const count = this.pool[first + COUNT];
    const offset = interval - first + CLOSES;
    if (first === UNVISITED || count === 1 << this.pool[first + SIZE_CLASS]) first = this.#enlarge(cell, first);
    const { pool } = this;
    const split = first + offset;
    for (let at = first + STRIDE * count + CLOSES; at >= split; at--) pool[at + STRIDE] = pool[at];
    pool[split] = enters - 1;
    pool[split + 1] = unit;
    pool[split + 2] = leaves + 1;
    pool[first + COUNT] = count + 1;
  }

  /** Moves a cell's list to a place with twice the room. */
  #enlarge(cell: number, old: number): number {
    const sizeClass = this.pool[old + SIZE_CLASS] + 1;
    let first = this.#spare[sizeClass];
    if (first !== 0) this.#spare[sizeClass] = this.pool[first];
    else {
      first = this.#used + HEADER;
      this.#used = first + (STRIDE << sizeClass) + CLOSES + 1;
      if (this.#used > this.pool.length) {
        const larger = new Int32Array(this.#used + (this.#used >> 1));
        larger.set(this.pool);
        this.pool = larger;
      }
    }
    const { pool } = this;
    pool[first + SIZE_CLASS] = sizeClass;
    for (let at = STRIDE * pool[old + COUNT] + CLOSES; at >= COUNT; at--) pool[first + at] = pool[old + at];
    if (old !== UNVISITED) {
      pool[old] = this.#spare[sizeClass - 1];
      this.#spare[sizeClass - 1] = old;
    }
    this.#firsts[cell] = first - UNVISITED;
    return first;
  }
}

/** Lists are half empty at worst, and each has a header and a last interval. */
function poolLength(grid: Grid, visits: number): number {
  return 64 + 2 * STRIDE * visits + (HEADER + STRIDE) * Math.min(visits, grid.size);
}

function note(units: number[], unit: number): void {
  if (unit !== NOBODY && !units.includes(unit)) units.push(unit);
}
