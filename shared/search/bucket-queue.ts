import { grown } from "./grown.ts";

const NONE = 0;

/** An open list of small positive integers: lowest key first, then newest. */
export class BucketQueue {
  #buckets: Int32Array = new Int32Array(256);
  /** For each node, the next in its bucket. */
  #links: Int32Array = new Int32Array(128);
  #lowest = 0;
  #highest = -1;

  clear(): void {
    this.#buckets.fill(NONE, this.#lowest, this.#highest + 1);
    this.#lowest = this.#buckets.length;
    this.#highest = -1;
  }

  push(node: number, key: number): void {
    if (node >= this.#links.length) this.#links = grown(this.#links, node + 1);
    if (key > this.#highest) {
      this.#highest = key;
      if (key >= this.#buckets.length) this.#buckets = grown(this.#buckets, key + 1);
    }
    if (key < this.#lowest) this.#lowest = key;
    this.#links[node] = this.#buckets[key];
    this.#buckets[key] = node;
  }

  /** The best node, or 0 if none is left. */
  pop(): number {
    const buckets = this.#buckets;
    for (let key = this.#lowest; key <= this.#highest; key++) {
      const node = buckets[key];
      if (node === NONE) continue;
      buckets[key] = this.#links[node];
      this.#lowest = key;
      return node;
    }
    return NONE;
  }
}
