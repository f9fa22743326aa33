import { grown } from "../../search/grown.ts";

/** A priority and a tie-breaker share one key. Tie-breakers use half the range, so rounding never carries over. */
const TIE_RANGE = 2 ** 31;

/**
 * A binary heap of integers: lowest priority first, then lowest tie-breaker, and a new entry rises above its equals.
 * That last rule makes A* dive across a plateau, and flatqueue lacks it: on 20 units of examples/keep with `rra`, this
 * heap takes 37,654 expansions and flatqueue 88,989.
 */
export class OpenList {
  size = 0;
  /** The largest size so far. */
  peak = 0;
  #keys: Float64Array = new Float64Array(128);
  #items: Int32Array = new Int32Array(128);

  get bytes(): number {
    return this.#keys.byteLength + this.#items.byteLength;
  }

  /** The lowest priority. The list must not be empty. */
  get least(): number {
    return (this.#keys[0] / TIE_RANGE) | 0;
  }

  /** `tie` must be below 2³⁰. */
  push(item: number, priority: number, tie: number): void {
    if (this.size === this.#keys.length) [this.#keys, this.#items] = [grown(this.#keys), grown(this.#items)];
    this.#keys[this.size] = priority * TIE_RANGE + tie;
    this.#items[this.size] = item;
    this.#siftUp(this.size, this.size++);
    if (this.size > this.peak) this.peak = this.size;
  }

  pop(): number {
    const keys = this.#keys;
    const items = this.#items;
    const top = items[0];
    const size = --this.size;
    let hole = 0;
    for (let child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size) child += +(keys[child + 1] < keys[child]);
      keys[hole] = keys[child];
      items[hole] = items[child];
      hole = child;
    }
    this.#siftUp(hole, size);
    return top;
  }

  /** Lets a hole rise until the entry at an index fits in it. */
  #siftUp(hole: number, index: number): void {
    const keys = this.#keys;
    const items = this.#items;
    const key = keys[index];
    const item = items[index];
    for (let parent = (hole - 1) >> 1; hole > 0 && keys[parent] >= key; parent = (hole - 1) >> 1) {
      keys[hole] = keys[parent];
      items[hole] = items[parent];
      hole = parent;
    }
    keys[hole] = key;
    items[hole] = item;
  }
}
