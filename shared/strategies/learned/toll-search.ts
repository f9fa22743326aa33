// A* over the tolls, backwards from a goal, so that a unit which is pushed aside still knows its best way on.

import { grown } from "../../search/grown.ts";
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { STEP_X, STEP_Y } from "../../world/rules.ts";
import { EXPANSIONS_PER_SLICE, MARGIN_STEPS } from "./settings.ts";
import { STEP_COST } from "./traffic.ts";

/** More than one step can add to an estimate, and a power of two. */
const BUCKETS = 512;
const MARGIN = MARGIN_STEPS * STEP_COST;
const NONE = -1;

export class TollSearch {
  /** Cells expanded so far, by all searches. */
  expansions = 0;
  readonly #grid: Grid;
  readonly #tolls: Uint8Array;
  /** Each bucket is a linked stack in `entries`, which holds pairs of a cell and the entry below it. */
  readonly #tops = new Int32Array(BUCKETS);
  #entries = new Int32Array(1024);
  #used = 0;
  #open = 0;
  /** The estimate of the bucket that is being emptied. */
  #level = 0;
  readonly #slices = new Slices(EXPANSIONS_PER_SLICE);

  constructor(grid: Grid, tolls: Uint8Array) {
    this.#grid = grid;
    this.#tolls = tolls;
  }

  /**
   * Fills a table with 1 + each cell's cost to the goal, and 0 where the search did not reach. Returns a level: the
   * cost is exact for each cell whose cost plus open distance to the origin is below that.
   */
  *run(table: Int32Array, goal: number, origin: number): Search<number> {
    table.fill(0);
    table[goal] = 1;
    this.#level = STEP_COST * this.#grid.openDistance(goal, origin);
    this.#tops.fill(NONE)[this.#level % BUCKETS] = 0;
    this.#entries.set([goal, NONE]);
    this.#used = 2;
    this.#open = 1;
    while (this.#open > 0 && (table[origin] === 0 || this.#level < table[origin] + MARGIN)) {
      this.#emptyBuckets(table, origin);
      if (this.#slices.isSpent(this.expansions)) yield;
    }
    return this.#open > 0 ? this.#level : Number.POSITIVE_INFINITY;
  }

  /** Closes the next `MARGIN / 2` levels. */
  #emptyBuckets(table: Int32Array, origin: number): void {
    const { exits, offsets, width, moves } = this.#grid;
    const tolls = this.#tolls;
    const tops = this.#tops;
    const originY = (origin / width) | 0;
    const originX = origin - originY * width;
    const end = this.#level + MARGIN / 2;
    let entries = this.#entries;
    let used = this.#used;
    let open = this.#open;
    let expansions = 0;
    for (let level = this.#level; level < end; level++) {
      const bucket = level & (BUCKETS - 1);
      for (let top = tops[bucket]; top !== NONE; top = tops[bucket]) {
        const cell = entries[top];
        tops[bucket] = entries[top + 1];
        open--;
        const y = (cell / width) | 0;
        const dx = cell - y * width - originX;
        const dy = y - originY;
        const cost = table[cell];
        if (cost - 1 + openCost(dx, dy, moves) !== level) continue;
        expansions++;
        if (used + 2 * moves > entries.length) entries = this.#entries = grown(entries);
        for (let ways = exits[cell]; ways !== 0; ways &= ways - 1) {
          const back = lowestBit(ways);
          const from = cell + offsets[back];
          const through = cost + STEP_COST + tolls[cell * moves + (back ^ 1)];
          if (table[from] !== 0 && table[from] <= through) continue;
          table[from] = through;
          const into = (through - 1 + openCost(dx + STEP_X[back], dy + STEP_Y[back], moves)) & (BUCKETS - 1);
          entries[used] = from;
          entries[used + 1] = tops[into];
          tops[into] = used;
          used += 2;
          open++;
        }
      }
    }
    this.#level = end;
    this.#used = used;
    this.#open = open;
    this.expansions += expansions;
  }
}

function openCost(dx: number, dy: number, moves: number): number {
  return STEP_COST * (moves === 4 ? Math.abs(dx) + Math.abs(dy) : Math.max(Math.abs(dx), Math.abs(dy)));
}
