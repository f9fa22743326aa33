// True walking distances: found lazily by RRA*, mended after edits by D* Lite, and held under a memory budget.

import { lowestBit } from "../world/bits.ts";
import type { Grid } from "../world/grid.ts";
import { mend } from "./d-star-lite.ts";
import { RraStar, type Table, UNLIMITED } from "./rra-star.ts";
import type { Search } from "./search.ts";
import {
  ALWAYS_MENDED_FLIPS,
  CELLS_CLEARED_PER_EXPANSION,
  CELLS_PER_MEND,
  CELLS_PER_MENDED_CELL,
  CELLS_PER_MENDED_FLIP,
  CELLS_PER_SLICE,
  DEFAULT_BUDGET_BYTES,
  EVICTED_SHARE,
} from "./settings.ts";
import { Slices } from "./slices.ts";

/** The distance of a cell from which no route leads to the goal. */
export const UNREACHABLE = 1 << 24;

/** A field's objects and open list, roughly. */
const OVERHEAD_BYTES = 2048;

/** True walking distances to one goal, in steps. It stays usable after its table is evicted. */
export class DistanceField {
  readonly goal: number;
  /** When it was last asked for, on its owner's count. */
  lastUsed = 0;
  readonly #owner: Distances;
  #table: Table;
  #search: RraStar | undefined = undefined;
  /** The rest of a mend that outlasted its slice. Meanwhile `#table` is blank, so every question comes to `#find`. */
  #mending: Iterator<number> | undefined = undefined;
  #origin: number;
  #revision: number;

  constructor(owner: Distances, goal: number, origin: number) {
    this.goal = goal;
    this.#owner = owner;
    this.#table = owner.blank;
    this.#origin = origin;
    this.#revision = owner.grid.revision;
  }

  /** Steps from a cell to the goal, or `UNREACHABLE`. The cell may be a wall that a unit stands on. */
  from(cell: number): number {
    const entry = this.#table[cell];
    return entry !== 0 ? entry - 1 : this.#find(cell);
  }

  /**
   * As `from`, for a neighbour of a cell that has just been found to take `steps`. It often spares a level's search.
   */
  fromNeighbour(cell: number, steps: number): number {
    const entry = this.#table[cell];
    if (entry !== 0) return entry - 1;
    // Whatever is closer than a closed cell is closed too, and with 4 moves no neighbour is just as far.
    return this.#owner.grid.moves === 4 && this.#search?.midLevel === false ? steps + 1 : this.#find(cell);
  }

  /** Searches towards a cell. True once `from` can answer for it without delay, and false if it is time to yield. */
  prepare(cell: number): boolean {
    const owner = this.#owner;
    while (this.#mending || !this.#knows(cell)) {
      if (owner.sliceSpent()) return false;
      if (this.#mending) this.#mendWithin(owner.sliceLeft);
      else this.#resume(cell, owner.sliceLeft);
    }
    return true;
  }

  /** Brings the field up to date with the walls. One that holds no table yet takes the new origin. */
  refresh(origin: number): void {
    const { grid } = this.#owner;
    const search = this.#search;
    if (!search) this.#origin = origin;
    if (this.#revision === grid.revision) return;
    const flips = search && grid.flipsSince(this.#revision);
    this.#revision = grid.revision;
    if (!search) return;
    const isWhole = !search.midLevel && !this.#mending;
    if (flips && isWhole && flips.length <= ALWAYS_MENDED_FLIPS + grid.size / CELLS_PER_MENDED_FLIP) {
      this.#mending = mend(search, flips);
      this.#table = this.#owner.blank;
      this.#owner.charge(CELLS_PER_MEND);
      this.#mendWithin(this.#owner.sliceLeft);
    } else {
      this.#search = new RraStar(grid, this.goal, origin, search.table.fill(0));
      this.#table = search.table;
      this.#mending = undefined;
    }
  }

  /** Gives up the field's table. */
  evict(): Table {
    const table = this.#search?.table ?? this.#table;
    this.#table = this.#owner.blank;
    this.#search = this.#mending = undefined;
    return table;
  }

  /** A level is always finished, so that what is searched does not depend on where the slices end. */
  #knows(cell: number): boolean {
    const search = this.#search;
    if (search?.midLevel) return false;
    return this.#table[cell] !== 0 || this.#owner.grid.walls[cell] === 1 || search?.open.length === 0;
  }

  #mendWithin(budget: number): void {
    const owner = this.#owner;
    this.refresh(this.#origin);
    while (this.#mending && budget > 0) {
      const { done, value: cells } = this.#mending.next();
      if (done) {
        this.#mending = undefined;
        this.#table = (this.#search as RraStar).table;
      } else {
        owner.expansions += cells;
        owner.charge((CELLS_PER_MENDED_CELL - 1) * cells);
        budget -= CELLS_PER_MENDED_CELL * cells;
      }
    }
  }

  #find(cell: number): number {
    if (this.#mending) {
      this.#mendWithin(UNLIMITED);
      return this.from(cell);
    }
    if (cell === this.goal) return 0;
    if (this.#owner.grid.walls[cell]) return this.#outOfWall(cell);
    this.#resume(cell, UNLIMITED);
    const entry = this.#table[cell];
    return entry === 0 ? UNREACHABLE : entry - 1;
  }

  #resume(untilCell: number, budget: number): void {
    const owner = this.#owner;
    this.refresh(this.#origin);
    if (this.#mending) this.#mendWithin(UNLIMITED);
    this.#search ??= new RraStar(owner.grid, this.goal, this.#origin, owner.lendTable(this));
    const search = this.#search;
    owner.expansions += search.resume(untilCell, UNLIMITED, budget);
    this.#table = search.table;
  }

  #outOfWall(cell: number): number {
    const { exits, offsets } = this.#owner.grid;
    let best = UNREACHABLE;
    for (let ways = exits[cell]; ways !== 0; ways &= ways - 1) {
      best = Math.min(best, this.from(cell + offsets[lowestBit(ways)]) + 1);
    }
    return best;
  }
}

/** The distance fields of one grid, one for each goal. */
export class Distances {
  readonly grid: Grid;
  /** How many tables the budget holds. Past that, those asked for longest ago are evicted. */
  readonly capacity: number;
  /** Cells searched so far, by all fields: a measure of time. */
  expansions = 0;
  /** The table of every field that has none of its own. It is never written. */
  readonly blank: Table;
  readonly #fields = new Map<number, DistanceField>();
  readonly #borrowers: DistanceField[] = [];
  #spare: Table[] = [];
  #clock = 0;
  /** The time spent on other work than expansions, in the same measure. */
  #charged = 0;
  readonly #slices = new Slices(CELLS_PER_SLICE);

  constructor(grid: Grid, { budgetBytes = DEFAULT_BUDGET_BYTES } = {}) {
    this.grid = grid;
    this.blank = new Uint16Array(grid.size);
    this.capacity = Math.max(1, Math.floor(budgetBytes / (this.blank.byteLength + OVERHEAD_BYTES)));
  }

  /**
   * The field of a goal, true for the walls as they are now: ask again after an edit.
   * `origin` is the cell that will be asked about first, which lets a lazy field search towards it.
   */
  to(goal: number, origin: number): DistanceField {
    let field = this.#fields.get(goal);
    if (!field) {
      field = new DistanceField(this, goal, origin);
      this.#fields.set(goal, field);
    }
    field.lastUsed = ++this.#clock;
    field.refresh(origin);
    return field;
  }

  /** The steps from a cell to a goal, or `UNREACHABLE`, found a slice at a time. */
  *stepsBetween(cell: number, goal: number): Search<number> {
    const field = this.to(goal, cell);
    while (!field.prepare(cell)) yield;
    return field.from(cell);
  }

  /** True once for each slice of time that the fields spend, which tells a resumable search when to yield. */
  sliceSpent(): boolean {
    return this.#slices.isSpent(this.expansions + this.#charged);
  }

  /** The expansions that are left of the present slice. */
  get sliceLeft(): number {
    return this.#slices.end - this.expansions - this.#charged;
  }

  /** Counts work against the slice that takes as long as so many expansions. */
  charge(expansions: number): void {
    this.#charged += expansions;
  }

  /** An empty table, for a field to keep until it is evicted. */
  lendTable(borrower: DistanceField): Table {
    const borrowers = this.#borrowers;
    if (borrowers.length === this.capacity) this.#spare = this.#evict(Math.ceil(this.capacity * EVICTED_SHARE));
    borrower.lastUsed = ++this.#clock;
    borrowers.push(borrower);
    this.charge(Math.ceil(this.grid.size / CELLS_CLEARED_PER_EXPANSION));
    return this.#spare.pop()?.fill(0) ?? new Uint16Array(this.grid.size);
  }

  /** Frees the tables of old goals. It keeps two for each unit, or as many as `spareBytes` holds if that is more. */
  trim(units: number, spareBytes = 0): void {
    const kept = Math.max(2 * units, Math.floor(spareBytes / (this.blank.byteLength + OVERHEAD_BYTES)));
    const surplus = this.#borrowers.length - kept;
    if (surplus > kept * EVICTED_SHARE) this.#evict(surplus);
    this.#spare.splice(Math.max(-surplus, 0));
  }

  /** Forgets every distance, and keeps the tables for the next goals. */
  forget(): void {
    this.#spare = this.#spare.concat(this.#evict(this.#borrowers.length));
  }

  /** Takes their tables from the fields that were asked for longest ago. */
  #evict(count: number): Table[] {
    this.#borrowers.sort((a, b) => b.lastUsed - a.lastUsed);
    return this.#borrowers.splice(-count).map((field) => {
      if (this.#fields.get(field.goal) === field) this.#fields.delete(field.goal);
      return field.evict();
    });
  }
}
