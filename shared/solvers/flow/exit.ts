// Units that leave by one cell pass it one a turn. So in order of distance, each arrives no sooner than it could alone
// and later than the one before. With period 1 a plan meets that bound: each waits at its start and then walks straight
// there. Those under way are all at different distances from the exit, and the nearer ones have left before they pass.
import type { DistanceField } from "../../search/distances.ts";
import { downhill } from "../../search/downhill.ts";
import type { Grid } from "../../world/grid.ts";
import type { Path } from "../../world/instance.ts";

/** The first turn at which each unit can leave, given the turns at which they could alone, in rising order. */
export function queuedArrivals(soonest: readonly number[]): number[] {
  let last = -1;
  return soonest.map((turn) => {
    last = Math.max(turn, last + 1);
    return last;
  });
}

/** The path of a unit of period 1 that waits at its start for as long as it can and still arrives at a turn. */
export function pathToExit(grid: Grid, field: DistanceField, start: number, arrival: number): Path {
  const path = new Array<number>(arrival - field.from(start) + 1).fill(start);
  for (let cell = start; path.length <= arrival; path.push(cell)) {
    cell += grid.offsets[downhill(grid, field, cell)];
  }
  return path;
}
