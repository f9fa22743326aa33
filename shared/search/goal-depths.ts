import type { Grid } from "../world/grid.ts";
import { Flood } from "./nearest-cell.ts";
import type { Search } from "./search.ts";
import { FLOODED_CELLS_PER_SLICE } from "./settings.ts";
import { Slices } from "./slices.ts";

/**
 * How deep each goal lies for a group of units: its steps from the nearest unit that has yet to walk in among the
 * goals. The map lists the shallowest first, and leaves out any goal that no such unit can reach.
 */
export function* goalDepths(
  grid: Grid,
  cells: readonly number[],
  goals: ReadonlySet<number>,
): Search<Map<number, number>> {
  const depths = new Map<number, number>();
  const outside = cells.filter((cell) => !goals.has(cell));
  let depth = 0;
  const slices = new Slices(FLOODED_CELLS_PER_SLICE);
  const flood = new Flood(grid).from(outside);
  for (const ring of flood.rings()) {
    for (const cell of ring) if (goals.has(cell)) depths.set(cell, depth);
    if (depths.size === goals.size) break;
    depth++;
    if (slices.isSpent(flood.reached)) yield;
  }
  return depths;
}
