import type { Yardstick } from "../../compare/state.ts";
import { Attempt, type AttemptOptions } from "../../solvers/attempt.ts";
import { solveOptimal } from "../../solvers/optimal.ts";
import type { Grid } from "../../world/grid.ts";
import type { Path, Unit } from "../../world/instance.ts";
import { type TimedEdit, Timeline } from "../../world/timeline.ts";

/**
 * Searches for the optimum of a planner that is told of all edits in advance, and yields what is known of it so far.
 * `plans` are valid ones that are already at hand.
 */
export function* findOptimum(
  first: Grid,
  units: readonly Unit[],
  edits: readonly TimedEdit[],
  { seed, memoryBytes }: AttemptOptions,
  plans: readonly (readonly Path[])[] = [],
): Generator<Yardstick, void, undefined> {
  const timeline = edits.length > 0 ? new Timeline(first, edits) : undefined;
  const attempt = new Attempt({ grid: timeline?.openest ?? first, units, timeline }, { seed, memoryBytes });
  for (const paths of plans) attempt.offer(paths);
  const known = (): Yardstick => {
    const { status, paths, cost, lowerBound } = attempt;
    return paths ? { status, cost, lowerBound } : { status, lowerBound };
  };
  for (const _ of solveOptimal(attempt)) {
    if (attempt.settled) break;
    yield known();
  }
  yield known();
}
