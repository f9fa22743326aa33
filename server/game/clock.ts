/** Calls back at a fixed rate without drifting. After a stall it skips the beats that it missed. */
export class Clock {
  readonly #tick: (latenessMs: number) => void;
  #periodMs: number | undefined;
  #due = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(tick: (latenessMs: number) => void) {
    this.#tick = tick;
  }

  /** Undefined while it is stopped. */
  get periodMs(): number | undefined {
    return this.#periodMs;
  }

  /** Keeps its beat if the period is the same. Undefined stops it. */
  run(periodMs: number | undefined): void {
    if (periodMs === this.#periodMs) return;
    const now = performance.now();
    const lastTick = this.#periodMs === undefined ? now : this.#due - this.#periodMs;
    clearTimeout(this.#timer);
    this.#periodMs = periodMs;
    if (periodMs !== undefined) this.#wait(Math.max(lastTick + periodMs, now), periodMs);
  }

  #wait(due: number, periodMs: number): void {
    this.#due = due;
    const ring = (): void => {
      const lateness = Math.max(performance.now() - due, 0);
      // Counting on from the present instead would leave all rooms on one beat after a stall, each delaying the next.
      this.#wait(due + periodMs * (1 + Math.round(lateness / periodMs)), periodMs);
      this.#tick(lateness);
    };
    this.#timer = setTimeout(ring, Math.max(Math.round(due - performance.now()), 1));
  }
}
