import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mainRegion } from "../../shared/scenes/floor.ts";
import { generateMap, MAP_KINDS } from "../../shared/scenes/maps.ts";
import { scatterUnits, squadUnits } from "../../shared/scenes/placement.ts";
import { EDIT_KINDS, randomEdits } from "../../shared/scenes/random-edits.ts";
import { Grid } from "../../shared/world/grid.ts";
import { toInstance } from "../../shared/world/problem.ts";

const side = fc.integer({ min: 12, max: 36 });
const boards = fc.record({ kind: fc.constantFrom(...MAP_KINDS), width: side, height: side, seed: fc.nat() });
const floorOf = (grid) => grid.walls.filter((wall) => !wall).length;
const FEW = { numRuns: Number(process.env.RUNS ?? 60) };

test("a generated map has the size asked for, repeats with its seed, and is all connected", async () => {
  const holds = ({ kind, ...options }) => {
    const map = generateMap(kind, options);
    const grid = Grid.fromRows(map);
    expect([grid.width, grid.height]).toEqual([options.width, options.height]);
    expect(generateMap(kind, options)).toEqual(map);
    expect(mainRegion(grid)).toHaveLength(floorOf(grid));
    expect(floorOf(grid)).toBeGreaterThan(grid.size / 10);
  };
  await fc.assert(fc.property(boards, holds), FEW);
});

test("placed units make a valid problem, even when they fill the map", () => {
  const map = ["...", ".@.", "..."];
  for (let seed = 0; seed < 20; seed++) {
    for (const count of [1, 7, 8]) {
      const placements = [
        scatterUnits(map, count, { seed }),
        squadUnits(map, count, { seed }),
        squadUnits(map, count, { seed, crossing: true }),
      ];
      for (const units of placements) expect(toInstance({ map, units }).units).toHaveLength(count);
    }
  }
  expect(() => scatterUnits(map, 9)).toThrow("9 units do not fit on the map's 8 connected cells");
});

test("no further goal repeats the one before it", () => {
  for (const { goal, then } of scatterUnits(["..."], 3, { furtherGoals: 20 })) {
    expect([goal, ...then].filter((point, at, all) => `${point}` !== `${all[at - 1]}`)).toHaveLength(21);
  }
});

test.each(EDIT_KINDS)("random %s cover no start or goal, and leave the floor connected in the end", async (edits) => {
  const holds = ({ kind, ...options }) => {
    const map = generateMap(kind, options);
    const units = scatterUnits(map, 6, { seed: options.seed });
    const grid = Grid.fromRows(map);
    const cells = (points) => points.map((point) => grid.cellAt(point));
    const kept = cells(units.flatMap(({ start, goal }) => [start, goal]));
    for (const { add, remove } of randomEdits({ map, units }, { count: 8, kind: edits, seed: options.seed })) {
      grid.edit({ add: cells(add), remove: cells(remove) });
      expect(kept.filter((cell) => grid.walls[cell])).toEqual([]);
    }
    expect(mainRegion(grid)).toHaveLength(floorOf(grid));
    if (edits === "doors") expect(grid.toRows()).toEqual(map);
  };
  await fc.assert(fc.property(boards, holds), FEW);
});

test("a random door spans its passage, and shuts before the unit gets there", () => {
  const problem = {
    map: ["....@....", ".........", ".........", "....@....", "....@....", "....@...."],
    units: [{ start: [0, 1], goal: [8, 1] }],
  };
  const [shut, opened, ...others] = randomEdits(problem, { count: 3, kind: "doors" });
  expect(shut.add.join(" ")).toBe("4,1 4,2");
  expect(shut.turn).toBeLessThan(4);
  expect(opened.remove).toEqual(shut.add);
  expect(others).toEqual([]);
});
