import { RAMP_SLICES } from "./settings.ts";

/** Tells a search when to yield, from its running count of work. */
export class Slices {
  /** The count at which the present slice ends. */
  end = 0;
  readonly #size: number;
  #begun = 0;

  constructor(size: number) {
    this.#size = size;
    this.begin(0);
  }

  begin(work: number): void {
    if (this.#begun < RAMP_SLICES) this.#begun++;
    this.end = work + Math.ceil((this.#size * this.#begun) / RAMP_SLICES);
  }

  /** True once for each slice, and begins the next. */
  isSpent(work: number): boolean {
    if (work < this.end) return false;
    this.begin(work);
    return true;
  }
}
