/**
 * A resumable search. It yields after each slice of work (see `SLICE_MS`), which lets a thread share its time, and
 * never reads a clock, so it does the same thing on every run. Whoever drives it stops it by calling `return`, or just
 * by letting go.
 */
export type Search<Result = void> = Generator<undefined, Result, undefined>;

/** Runs a search to its end. */
export function finish<Result>(search: Search<Result>): Result {
  for (;;) {
    const step = search.next();
    if (step.done) return step.value;
  }
}
