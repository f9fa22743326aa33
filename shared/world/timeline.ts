import type { Edit, Grid } from "./grid.ts";
import { STEP_X, STEP_Y } from "./rules.ts";

/** An edit that applies before the moves from `turn` to `turn + 1`. */
export interface TimedEdit extends Edit {
  turn: number;
}

/** A board whose edits are all known in advance, as the hindsight optimum sees it. */
export class Timeline {
  /** Floor wherever there is floor at any turn. No step is ever open that it bars, so its distances are lower bounds. */
  readonly openest: Grid;
  /** The turn of the last edit. The board stands still from then on. */
  readonly lastTurn: number;
  /** The board from `lastTurn` on. */
  readonly final: Grid;
  readonly #firstExits: Uint8Array;
  /** For the cells whose exits ever change: turn, exits, turn, exits, and so on, latest first. */
  readonly #changes = new Map<number, number[]>();
  readonly #changing: Uint8Array;

  constructor(first: Grid, edits: readonly TimedEdit[]) {
    this.openest = first.clone();
    this.final = first.clone();
    this.#firstExits = first.exits.slice();
    this.#changing = new Uint8Array(first.size);
    this.lastTurn = 0;
    for (const edit of edits.toSorted((a, b) => a.turn - b.turn)) {
      const { add, remove } = this.final.edit(edit);
      this.openest.edit({ add: [], remove });
      for (const cell of [...add, ...remove]) {
        this.#noteAround(cell, edit.turn);
        this.lastTurn = edit.turn;
      }
    }
  }

  /** The directions in which a unit may leave a cell between `turn` and `turn + 1`, as bits. */
  exits(cell: number, turn: number): number {
    if (this.#changing[cell]) {
      const changes = this.#changes.get(cell) as number[];
      for (let at = 0; at < changes.length; at += 2) if (changes[at] <= turn) return changes[at + 1];
    }
    return this.#firstExits[cell];
  }

  #noteAround(flipped: number, turn: number): void {
    const { final } = this;
    for (let direction = 0; direction < final.moves; direction++) {
      const x = final.x(flipped) + STEP_X[direction];
      const y = final.y(flipped) + STEP_Y[direction];
      if (x < 0 || y < 0 || x >= final.width || y >= final.height) continue;
      const cell = y * final.width + x;
      this.#changing[cell] = 1;
      this.#changes.getOrInsert(cell, []).unshift(turn, final.exits[cell]);
    }
  }
}
