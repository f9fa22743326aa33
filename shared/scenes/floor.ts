import { Flood } from "../search/nearest-cell.ts";
import type { Grid } from "../world/grid.ts";

/** The cells of the largest stretch of connected floor. */
export function mainRegion(grid: Grid): number[] {
  const flood = new Flood(grid);
  const seen = grid.walls.slice();
  let largest: number[] = [];
  for (let cell = seen.indexOf(0); cell >= 0; cell = seen.indexOf(0, cell)) {
    const region = flood.from(cell).all();
    for (const member of region) seen[member] = 1;
    if (region.length > largest.length) largest = region;
  }
  return largest;
}
