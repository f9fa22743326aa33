import { grown } from "../../search/grown.ts";

/** An entry is a priority, a tie-breaker and an item. */
const ENTRY = 3;

/** A binary heap of integers, lowest priority first, and among equals the lowest tie-breaker. */
export class OpenList {
  size = 0;
  /** The largest size so far. */
  peak = 0;
  #heap: Int32Array = new Int32Array(ENTRY * 128);

  get bytes(): number {
    return this.#heap.byteLength;
  }

  /** The lowest priority. The list must not be empty. */
  get least(): number {
    return this.#heap[0];
  }

  push(item: number, priority: number, tie: number): void {
    if (ENTRY * this.size === this.#heap.length) this.#heap = grown(this.#heap);
    this.#siftUp(this.size++, item, priority, tie);
    if (this.size > this.peak) this.peak = this.size;
  }

  pop(): number {
    const heap = this.#heap;
    const top = heap[2];
    const size = --this.size;
    let hole = 0;
    for (let child = 1; child < size; child = 2 * hole + 1) {
      const at = ENTRY * child;
      if (child + 1 < size && (heap[at + ENTRY] - heap[at] || heap[at + ENTRY + 1] - heap[at + 1]) < 0) child++;
      this.#move(child, hole);
      hole = child;
    }
    this.#siftUp(hole, heap[ENTRY * size + 2], heap[ENTRY * size], heap[ENTRY * size + 1]);
    return top;
  }

  /** Lets a hole rise until an entry fits in it. The newest of equal entries goes on top. */
  #siftUp(hole: number, item: number, priority: number, tie: number): void {
    const heap = this.#heap;
    while (hole > 0) {
      const parent = (hole - 1) >> 1;
      if ((heap[ENTRY * parent] - priority || heap[ENTRY * parent + 1] - tie) < 0) break;
      this.#move(parent, hole);
      hole = parent;
    }
    heap[ENTRY * hole] = priority;
    heap[ENTRY * hole + 1] = tie;
    heap[ENTRY * hole + 2] = item;
  }

  #move(from: number, to: number): void {
    const heap = this.#heap;
    heap[ENTRY * to] = heap[ENTRY * from];
    heap[ENTRY * to + 1] = heap[ENTRY * from + 1];
    heap[ENTRY * to + 2] = heap[ENTRY * from + 2];
  }
}
