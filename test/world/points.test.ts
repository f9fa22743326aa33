import { expect, test } from "vitest";
import { Grid } from "../../shared/world/grid.ts";
import { toPoints } from "../../shared/world/points.ts";

const grid = Grid.fromRows(["..", ".."]);

test.each([
  [10, 10],
  [1_000_002, 2],
])("a path of %i steps between two cells has %i points of its own", (steps, distinct) => {
  const [points] = toPoints(grid, [Array.from({ length: steps }, (_, turn) => 2 + (turn % 2))]);
  expect(points.slice(-2).join(" ")).toBe("0,1 1,1");
  expect(new Set(points).size).toBe(distinct);
});
