// How PIBT chooses between steps that are equally good for the unit itself: by the trouble that each makes.
// It builds on hindrance (Okumura and Nagai 2025, "Lightweight and Effective Preference Construction in PIBT").

import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { WAIT } from "../../world/rules.ts";
import { PUSHING, PUSHING_HEAD_ON, STILL_IN_THE_WAY, WAY_ON } from "./settings.ts";
import { type Guide, NOBODY } from "./swap-rule.ts";

export class Hindrance {
  readonly #grid: Grid;
  readonly #standing: Uint16Array;
  readonly #guides: readonly Guide[];
  /** The neighbours that are on their way somewhere, and what their guides say of the cell looked around from. */
  readonly #neighbours = new Int32Array(WAIT);
  readonly #stepsFromHere = new Float64Array(WAIT);
  #count = 0;

  /** `standing` holds 1 + the unit on each cell, or 0. */
  constructor(grid: Grid, standing: Uint16Array, guides: readonly Guide[]) {
    this.#grid = grid;
    this.#standing = standing;
    this.#guides = guides;
  }

  /** Notes who stands beside a cell, for `toNeighbours`. Returns whether anyone does. */
  lookAround(here: number): boolean {
    const { exits, offsets } = this.#grid;
    let crowded = false;
    this.#count = 0;
    for (let ways = exits[here]; ways !== 0; ways &= ways - 1) {
      const beside = here + offsets[lowestBit(ways)];
      const other = this.#standing[beside] - 1;
      if (other === NOBODY) continue;
      crowded = true;
      // Asking a parked unit's field about any other cell would set off its search.
      if (this.#guides[other].from(beside) === 0) continue;
      this.#neighbours[this.#count] = other;
      this.#stepsFromHere[this.#count++] = this.#guides[other].from(here);
    }
    return crowded;
  }

  /** The trouble that a step makes for the neighbours. `pushed` is whoever it would push, or `NOBODY`. */
  toNeighbours(here: number, to: number, pushed: number): number {
    let trouble = 0;
    const onTo = this.#standing[to] - 1;
    for (let at = 0; at < this.#count; at++) {
      const other = this.#neighbours[at];
      if (other !== onTo && this.#guides[other].from(to) < this.#stepsFromHere[at]) trouble += STILL_IN_THE_WAY;
    }
    if (pushed === NOBODY) return trouble;
    return trouble + PUSHING + (this.#resists(pushed, to, here) ? PUSHING_HEAD_ON : 0);
  }

  /** Less for each way on from a cell that is free, or held by a unit that is going away. */
  ahead(guide: Guide, to: number): number {
    const { exits, offsets } = this.#grid;
    const steps = guide.from(to);
    let trouble = 0;
    for (let ways = exits[to]; ways !== 0; ways &= ways - 1) {
      const next = to + offsets[lowestBit(ways)];
      if (guide.from(next) >= steps) continue;
      const other = this.#standing[next] - 1;
      if (other === NOBODY || !this.#resists(other, next, to)) trouble -= WAY_ON;
    }
    return trouble;
  }

  /** Whether a unit is parked, or heading for the cell from which another would come at it. */
  #resists(unit: number, cell: number, comingFrom: number): boolean {
    const steps = this.#guides[unit].from(cell);
    return steps === 0 || this.#guides[unit].from(comingFrom) < steps;
  }
}
