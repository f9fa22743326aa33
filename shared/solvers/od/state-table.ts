import { grown } from "../../search/grown.ts";

const FIRST_ROWS = 64;

/** A hash table from a fixed number of integers to one integer. A row's index never changes as the table grows. */
export class StateTable {
  /** Row after row: the key, then the value. */
  rows: Int32Array;
  readonly #width: number;
  #end = 0;
  /** Open addressing. A slot is a hash, then the index of its row's value, which is never 0. */
  #slots = new Int32Array(4 * FIRST_ROWS);

  constructor(width: number) {
    this.#width = width;
    this.rows = new Int32Array((width + 1) * FIRST_ROWS);
  }

  get bytes(): number {
    return this.rows.byteLength + this.#slots.byteLength;
  }

  /** Where in `rows` the value for a key is, just after the key itself. A new key gets the value 0. */
  indexOf(key: readonly number[]): number {
    if (this.#end === this.rows.length) this.#grow();
    const { rows } = this;
    const width = this.#width;
    const slots = this.#slots;
    const mask = slots.length - 2;
    let hash = 0;
    for (let at = 0; at < width; at++) {
      hash = Math.imul(hash ^ key[at], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const row = slots[slot + 1] - width;
      let same = 0;
      while (same < width && rows[row + same] === key[same]) same++;
      if (same === width) return row + width;
    }
    for (let at = 0; at < width; at++) rows[this.#end++] = key[at];
    slots[slot] = hash;
    slots[slot + 1] = this.#end;
    return this.#end++;
  }

  #grow(): void {
    this.rows = grown(this.rows);
    const old = this.#slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.#slots = slots;
  }
}
