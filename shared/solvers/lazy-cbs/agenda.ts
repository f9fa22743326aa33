import { grown } from "../../search/grown.ts";

const DECAY = 0.95;
/** A variable is active while its activity is this share of what one dead end adds now. */
const ACTIVE_SHARE = 0.01;

/** The active variables, by how much they have figured in recent dead ends, as a binary heap. */
export class Agenda {
  activity = new Float64Array(256);
  /** What the next dead end adds. It grows, so that older ones count for less. */
  #bump = 1;
  readonly #heap: number[] = [0];
  #places = new Int32Array(256);

  grow(): void {
    this.activity = grown(this.activity);
    this.#places = grown(this.#places);
  }

  raise(variable: number): void {
    this.activity[variable] += this.#bump;
    if (this.#places[variable] !== 0) this.#rise(variable, this.#places[variable]);
  }

  /** Makes every variable inactive, but the very busiest. */
  cool(): void {
    this.decay(ACTIVE_SHARE / 10);
  }

  decay(factor = DECAY): void {
    this.#bump /= factor;
    if (this.#bump < 1e100) return;
    for (let variable = 0; variable < this.activity.length; variable++) this.activity[variable] /= this.#bump;
    this.#bump = 1;
  }

  list(variable: number): void {
    if (this.#places[variable] === 0 && this.#isActive(variable)) this.#rise(variable, this.#heap.push(0) - 1);
  }

  /** Takes the most active variable off the list, or returns 0 if none is active. */
  take(): number {
    const variable = this.#heap.length > 1 ? this.#heap[1] : 0;
    if (!this.#isActive(variable)) return 0;
    this.#removeTop();
    return variable;
  }

  #isActive(variable: number): boolean {
    return this.activity[variable] > ACTIVE_SHARE * this.#bump;
  }

  #removeTop(): void {
    const heap = this.#heap;
    const { activity } = this;
    this.#places[heap[1]] = 0;
    const last = heap.pop() as number;
    if (heap.length === 1) return;
    let place = 1;
    for (let child = 2; child < heap.length; child *= 2) {
      if (child + 1 < heap.length && activity[heap[child + 1]] > activity[heap[child]]) child++;
      if (activity[heap[child]] <= activity[last]) break;
      this.#put(heap[child], place);
      place = child;
    }
    this.#put(last, place);
  }

  #rise(variable: number, from: number): void {
    let place = from;
    for (; place > 1 && this.activity[this.#heap[place >> 1]] < this.activity[variable]; place >>= 1) {
      this.#put(this.#heap[place >> 1], place);
    }
    this.#put(variable, place);
  }

  #put(variable: number, place: number): void {
    this.#heap[place] = variable;
    this.#places[variable] = place;
  }
}
