import { Attempt, type AttemptOptions } from "../../solvers/attempt.ts";
import { solveOptimal } from "../../solvers/optimal.ts";
import type { Grid } from "../../world/grid.ts";
import type { Path } from "../../world/instance.ts";
import { type TimedEdit, Timeline } from "../../world/timeline.ts";
import type { Units } from "../../world/units.ts";
import type { Optimum } from "../state.ts";

/**
 * Searches for the optimum of a planner that is told of all edits in advance, and yields what is known of it so far.
 * `plans` are valid ones that are already at hand, by unit id.
 */
export function* findOptimum(
  first: Grid,
  start: Units,
  edits: readonly TimedEdit[],
  { seed, memoryBytes }: AttemptOptions,
  plans: readonly (readonly Path[])[] = [],
): Generator<Optimum, void, undefined> {
  const ids = start.ids();
  const units = ids.map((unit) => start.unit(unit));
  const timeline = edits.length > 0 ? new Timeline(first, edits) : undefined;
  const attempt = new Attempt({ grid: timeline?.openest ?? first, units, timeline }, { seed, memoryBytes });
  for (const paths of plans) attempt.offer(ids.map((unit) => paths[unit]));
  const known = (): Optimum => {
    const { status, paths, cost, lowerBound } = attempt;
    return paths ? { status, cost, lowerBound } : { status, lowerBound };
  };
  for (const _ of solveOptimal(attempt)) {
    if (attempt.settled) break;
    yield known();
  }
  yield known();
}
