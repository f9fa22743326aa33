import { grown } from "../../search/grown.ts";
import { ACTIVE_SHARE, ACTIVITY_DECAY } from "./settings.ts";

/**
 * VSIDS: the variables in order of how much they have figured in recent conflicts. It is a heap of its own because a
 * variable's key rises while it is in the heap, which flatqueue does not support.
 */
export class ActivityHeap {
  activity = new Float64Array(256);
  /** What the next conflict adds. It grows, so that older ones count for less. */
  #increment = 1;
  readonly #heap: number[] = [0];
  #positions = new Int32Array(256);

  grow(): void {
    this.activity = grown(this.activity);
    this.#positions = grown(this.#positions);
  }

  bump(variable: number): void {
    this.activity[variable] += this.#increment;
    if (this.#positions[variable] !== 0) this.#siftUp(variable, this.#positions[variable]);
  }

  /** Makes all but the most active variables inactive. */
  fadeAll(): void {
    this.decay(ACTIVE_SHARE / 10);
  }

  decay(factor = ACTIVITY_DECAY): void {
    this.#increment /= factor;
    if (this.#increment < 1e100) return;
    for (let variable = 0; variable < this.activity.length; variable++) this.activity[variable] /= this.#increment;
    this.#increment = 1;
  }

  insert(variable: number): void {
    if (this.#positions[variable] === 0 && this.#isActive(variable)) this.#siftUp(variable, this.#heap.push(0) - 1);
  }

  /** Takes the most active variable off the heap, or returns 0 if none is active. */
  popMostActive(): number {
    const variable = this.#heap.length > 1 ? this.#heap[1] : 0;
    if (!this.#isActive(variable)) return 0;
    this.#removeTop();
    return variable;
  }

  #isActive(variable: number): boolean {
    return this.activity[variable] > ACTIVE_SHARE * this.#increment;
  }

  #removeTop(): void {
    const heap = this.#heap;
    const { activity } = this;
    this.#positions[heap[1]] = 0;
    const last = heap.pop() as number;
    if (heap.length === 1) return;
    let position = 1;
    for (let child = 2; child < heap.length; child *= 2) {
      if (child + 1 < heap.length && activity[heap[child + 1]] > activity[heap[child]]) child++;
      if (activity[heap[child]] <= activity[last]) break;
      this.#put(heap[child], position);
      position = child;
    }
    this.#put(last, position);
  }

  #siftUp(variable: number, from: number): void {
    let position = from;
    for (; position > 1 && this.activity[this.#heap[position >> 1]] < this.activity[variable]; position >>= 1) {
      this.#put(this.#heap[position >> 1], position);
    }
    this.#put(variable, position);
  }

  #put(variable: number, position: number): void {
    this.#heap[position] = variable;
    this.#positions[variable] = position;
  }
}
