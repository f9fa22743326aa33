// The swap rule (Okumura 2023, "Improving LaCAM for Scalable Eventually Optimal Multi-Agent Pathfinding").
// Two units that must pass in a corridor would push each other to and fro for ever. The rule spots this by playing the
// push forward, and has one of them back out to a junction instead, pulling the other behind it.

import { Flood } from "../../search/nearest-cell.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { LARGEST_POCKET } from "./settings.ts";

/** Tells a unit how far a cell is from its goal: 0 on the goal, and less with every step towards it. */
export interface Guide {
  from(cell: number): number;
}

export const NOBODY = -1;

const DEAD_END = -1;
const JUNCTION = -2;

export class SwapRule {
  readonly #grid: Grid;
  readonly #standing: Uint16Array;
  readonly #guides: readonly Guide[];
  readonly #passing: Uint8Array;
  readonly #flood: Flood;

  /** `standing` holds 1 + the unit on each cell, or 0. */
  constructor(grid: Grid, standing: Uint16Array, guides: readonly Guide[], passing: Uint8Array) {
    this.#grid = grid;
    this.#standing = standing;
    this.#guides = guides;
    this.#passing = passing;
    this.#flood = new Flood(grid);
  }

  /**
   * The unit that `unit` should pull backwards instead of stepping from `here` to `ahead`, or `NOBODY`.
   * `facing` is the unit on `ahead`, if it has yet to choose its move.
   */
  partner(unit: number, here: number, ahead: number, facing: number): number {
    if (facing !== NOBODY && this.#isNarrow(here, ahead) && this.#pushFails(unit, facing, here, ahead)) {
      return this.#canBackOut(ahead, here) ? facing : NOBODY;
    }
    // At the corridor's mouth, the unit lets in first any neighbour that would otherwise be stuck behind it.
    const { exits, offsets } = this.#grid;
    for (let ways = exits[here]; ways !== 0; ways &= ways - 1) {
      const beside = here + offsets[lowestBit(ways)];
      const other = this.#standing[beside] - 1;
      if (other === NOBODY || beside === ahead) continue;
      if (!this.#isNarrow(here, ahead)) break;
      if (this.#pushFails(other, unit, here, ahead)) return this.#canBackOut(ahead, here) ? other : NOBODY;
    }
    return NOBODY;
  }

  #isNarrow(here: number, ahead: number): boolean {
    return this.#beyond(here, ahead) !== JUNCTION || this.#beyond(ahead, here) !== JUNCTION;
  }

  /**
   * Whether pushing a unit down the corridor from `mouth` through `first` ends with the two still in each other's way.
   */
  #pushFails(pusher: number, pushed: number, mouth: number, first: number): boolean {
    const guide = this.#guides[pusher];
    let back = mouth;
    let front = first;
    let next = DEAD_END;
    // Each step of the push fills one free cell past the mouth, as does the pushed unit if it has yet to go in.
    let filled = this.#standing[first] === pushed + 1 ? 1 : 2;
    for (; guide.from(front) < guide.from(back); filled++) {
      next = this.#beyond(back, front);
      if (next < 0) break;
      back = front;
      front = next;
    }
    if (this.#guides[pushed].from(back) >= this.#guides[pushed].from(front)) return false;
    if (next === JUNCTION) return !this.#hasRoom(mouth, first, filled);
    if (guide.from(back) !== 0) return guide.from(front) < guide.from(back);
    // A unit that moves on from its goal can push through to it, if the corridor has a far end or the goal is shared.
    return !this.#passing[pusher] || !(this.#guides[pushed].from(back) === 0 || this.#canBackOut(back, front));
  }

  /**
   * Whether there are so many free cells past a mouth. A room that an order has packed is as much a dead end as any.
   */
  #hasRoom(mouth: number, first: number, needed: number): boolean {
    const flood = this.#flood.from(first);
    const isEnough = (cell: number) => (this.#standing[cell] === 0 && --needed === 0) || flood.reached > LARGEST_POCKET;
    return flood.find(isEnough, (cell) => cell !== mouth) !== undefined;
  }

  /** Whether the corridor that leads from `back` through `front` comes to a junction. */
  #canBackOut(back: number, front: number): boolean {
    // A corridor may be a ring, which a unit under a wall can join from the side.
    for (let steps = 0, first = front; steps === 0 || (front !== first && steps < this.#grid.size); steps++) {
      const next = this.#beyond(back, front);
      if (next < 0) return next === JUNCTION;
      back = front;
      front = next;
    }
    return false;
  }

  /** The one way on from `front` for a unit that came from `back`. A nook with a unit parked in it is no way on. */
  #beyond(back: number, front: number): number {
    const { exits, offsets } = this.#grid;
    let found = DEAD_END;
    for (let ways = exits[front]; ways !== 0; ways &= ways - 1) {
      const next = front + offsets[lowestBit(ways)];
      if (next === back) continue;
      if ((exits[next] & (exits[next] - 1)) === 0) {
        const parked = this.#standing[next] - 1;
        if (parked !== NOBODY && this.#guides[parked].from(next) === 0) continue;
      }
      if (found !== DEAD_END) return JUNCTION;
      found = next;
    }
    return found;
  }
}
