import type { Grid, Point } from "./grid.ts";
import type { Path } from "./instance.ts";

/** A point takes 72 bytes, so with one for each step, a longer plan could fill the heap. */
const MOST_SEPARATE_POINTS = 1_000_000;

/** Paths as users see them. In a very long plan, all visits to a cell share one point. */
export function toPoints(grid: Grid, paths: readonly Path[]): Point[][] {
  const steps = paths.reduce((sum, { length }) => sum + length, 0);
  if (steps <= MOST_SEPARATE_POINTS) return paths.map((path) => path.map((cell) => grid.point(cell)));
  const points = new Array<Point>(grid.size);
  return paths.map((path) => path.map((cell) => (points[cell] ??= grid.point(cell))));
}
