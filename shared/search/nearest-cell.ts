import { lowestBit } from "../world/bits.ts";
import type { Grid } from "../world/grid.ts";
import { WAIT } from "../world/rules.ts";
import { EXACT_CELLS, NEAR_CELLS } from "./settings.ts";

/** Marks are kept in pages of 2 to this power cells, made as they are needed. */
const PAGE_BITS = 11;
const IN_PAGE = (1 << PAGE_BITS) - 1;

type CellTest = (cell: number) => boolean;

/**
 * Breadth-first search over the steps that the walls allow. It can go on from where it stopped, and its memory grows
 * with the area searched. Wherever a method takes `passable`, the flood enters only cells that pass that test.
 */
export class Flood {
  readonly #grid: Grid;
  /** For each cell that has been reached, one more than the direction of the step into it. */
  readonly #pages: (Uint8Array | undefined)[];
  /** The first `#length` are the cells reached, nearest first. Those before `#head` have been expanded. */
  readonly #queue: number[] = [];
  #length = 0;
  #head = 0;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#pages = new Array((grid.size >> PAGE_BITS) + 1);
  }

  /** How many cells it has reached since it started. */
  get reached(): number {
    return this.#length;
  }

  /** Starts afresh. For many searches in a row, this is quicker than a new flood for each. */
  from(starts: number | readonly number[]): this {
    const queue = this.#queue;
    for (let at = 0; at < this.#length; at++) this.#pageOf(queue[at])[queue[at] & IN_PAGE] = 0;
    this.#length = this.#head = 0;
    for (const start of typeof starts === "number" ? [starts] : starts) {
      this.#pageOf(start)[start & IN_PAGE] = WAIT + 1;
      queue[this.#length++] = start;
    }
    return this;
  }

  hasReached(cell: number): boolean {
    return this.#pageOf(cell)[cell & IN_PAGE] !== 0;
  }

  /** The nearest cell that is wanted, which may be a start. A later call goes on from that cell. */
  find(wanted: CellTest, passable?: CellTest): number | undefined {
    for (; this.#head < this.#length; this.#expandNext(passable)) {
      const cell = this.#queue[this.#head];
      if (wanted(cell)) return cell;
    }
    return undefined;
  }

  /** Every cell in reach, nearest first. */
  all(passable?: CellTest): number[] {
    while (this.#head < this.#length) this.#expandNext(passable);
    return this.#queue.slice(0, this.#length);
  }

  /** The cells 0, 1, 2 and so on steps from the nearest start, a ring at a time, for as long as there are any. */
  *rings(passable?: CellTest): Generator<readonly number[], void, undefined> {
    for (let end = this.#length; this.#head < end; end = this.#length) {
      yield this.#queue.slice(this.#head, end);
      while (this.#head < end) this.#expandNext(passable);
    }
  }

  /** A shortest route from the one start to a cell that has been found. */
  routeTo(end: number): number[] {
    const route = [end];
    for (let cell = end; cell !== this.#queue[0]; route.push(cell)) {
      cell -= this.#grid.offsets[this.#pageOf(cell)[cell & IN_PAGE] - 1];
    }
    return route.reverse();
  }

  #expandNext(passable: CellTest | undefined): void {
    const { exits, offsets } = this.#grid;
    const cell = this.#queue[this.#head++];
    for (let ways = exits[cell]; ways !== 0; ways &= ways - 1) {
      const direction = lowestBit(ways);
      const next = cell + offsets[direction];
      const page = this.#pageOf(next);
      if (page[next & IN_PAGE] !== 0 || (passable && !passable(next))) continue;
      page[next & IN_PAGE] = direction + 1;
      this.#queue[this.#length++] = next;
    }
  }

  #pageOf(cell: number): Uint8Array {
    return this.#pages[cell >> PAGE_BITS] ?? this.#addPage(cell);
  }

  #addPage(cell: number): Uint8Array {
    const page = new Uint8Array(IN_PAGE + 1);
    this.#pages[cell >> PAGE_BITS] = page;
    return page;
  }
}

/** A shortest route to the nearest cell that is wanted, which may be the start, or undefined if none can be reached. */
export function routeToNearest(grid: Grid, start: number, wanted: CellTest, passable?: CellTest): number[] | undefined {
  const flood = new Flood(grid).from(start);
  const cell = flood.find(wanted, passable);
  return cell === undefined ? undefined : flood.routeTo(cell);
}

/** Claims the nearest cell that nobody has claimed, and returns it. */
export function claimNearest(grid: Grid, start: number, claimed: Set<number>): number | undefined {
  const cell = new Flood(grid).from(start).find((cell) => !claimed.has(cell));
  if (cell !== undefined) claimed.add(cell);
  return cell;
}

/**
 * Claims a cell for each start in turn, or gives undefined where none in reach is unclaimed. It is the nearest one,
 * unless there are many starts and this one lies deep among claimed cells. Then it is a cell on the edge of that same
 * crowd, from a flood that has passed the start already, since a flood for each would take quadratic time.
 */
export function claimAllNearest(grid: Grid, starts: readonly number[], claimed: Set<number>): (number | undefined)[] {
  const reach = Math.max(NEAR_CELLS, EXACT_CELLS / starts.length);
  const own = new Flood(grid);
  const findNear = (start: number): number | undefined => {
    let left = reach;
    const cell = own.from(start).find((cell) => !claimed.has(cell) || --left < 0);
    return left < 0 ? undefined : cell;
  };
  const lastFloodOver = new Map<number, Flood>();
  const findFar = (start: number): number | undefined => {
    const flood = lastFloodOver.get(start) ?? new Flood(grid).from(start);
    return flood.find((cell) => {
      lastFloodOver.set(cell, flood);
      return !claimed.has(cell);
    });
  };
  // A unit under a wall can step off to sides that are not joined, so no flood that others may share starts there.
  const findFarFromWall = (start: number): number | undefined =>
    grid
      .neighbours(start)
      .values()
      .map(findFar)
      .find((cell) => cell !== undefined);
  return starts.map((start) => {
    const cell = findNear(start) ?? (grid.walls[start] ? findFarFromWall(start) : findFar(start));
    if (cell !== undefined) claimed.add(cell);
    return cell;
  });
}
