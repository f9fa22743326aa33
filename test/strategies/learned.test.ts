import * as fc from "fast-check";
import { expect, it } from "vitest";
import { generateMap } from "../../shared/scenes/maps.ts";
import { finish } from "../../shared/search/search.ts";
import { Route } from "../../shared/strategies/learned/route.ts";
import { TollSearch } from "../../shared/strategies/learned/toll-search.ts";
import { STEP_COST, Traffic } from "../../shared/strategies/learned/traffic.ts";
import { NO_WEIGHTS, readWeights } from "../../shared/strategies/learned/weights.ts";
import { Grid } from "../../shared/world/grid.ts";
import { Random } from "../../shared/world/random.ts";

/** Costs to a goal, by relaxing every step until none improves. */
function bellmanFord(grid, tolls, goal) {
  const costs = new Array(grid.size).fill(Infinity).with(goal, 0);
  for (let changed = true; changed;) {
    changed = false;
    for (let cell = 0; cell < grid.size; cell++) {
      for (let direction = 0; direction < grid.moves; direction++) {
        const to = cell + grid.offsets[direction];
        const cost = costs[to] + STEP_COST + tolls[to * grid.moves + direction];
        if ((grid.exits[cell] >> direction) & 1 && cost < costs[cell]) [costs[cell], changed] = [cost, true];
      }
    }
  }
  return costs;
}

it("a route's costs are exact on every cell that it covers, its start among them", async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.constantFrom(4, 8), fc.constantFrom(1, 12, 256), (seed, moves, highest) => {
      const random = new Random(seed);
      const grid = Grid.fromRows(generateMap("random", { width: 12, height: 9, seed }), moves);
      const floor = random.shuffle([...grid.walls.keys()].filter((cell) => !grid.walls[cell]));
      const tolls = new Uint8Array(grid.size * moves).map(() => random.below(highest));
      const route = new Route(grid, new Traffic(grid, NO_WEIGHTS.toll));
      finish(route.find(new TollSearch(grid, tolls), floor[0], floor[1]));
      const costs = bellmanFord(grid, tolls, floor[1]);
      const covered = floor.filter((cell) => route.covers(cell));
      expect(covered).toContain(floor[0]);
      expect(covered.map((cell) => route.from(cell))).toEqual(covered.map((cell) => costs[cell]));
    }),
  );
});

it("a step's toll rises with the turns lost on it, and fades when nobody tries it", () => {
  const traffic = new Traffic(Grid.fromRows(["..."]), { ...NO_WEIGHTS.toll, delay: 2 });
  const rightIntoMiddle = 4;
  for (let turn = 0; turn < 40; turn++) traffic.learn(rightIntoMiddle, turn % 2);
  for (let turn = 0; turn < 3; turn++) traffic.fade();
  // Every other try fails, so about one turn is lost, less the discount.
  expect(traffic.tolls[rightIntoMiddle] / STEP_COST).toBeCloseTo(0.75, 0.7);
  expect(traffic.tolls.filter((toll) => toll > 0)).toHaveLength(1);
  for (let turn = 0; turn < 200; turn++) traffic.fade();
  expect(traffic.tolls[rightIntoMiddle]).toBe(0);
});

it("units that go opposite ways take different corridors, and leave no tolls behind", () => {
  const grid = Grid.fromRows([".......", ".@@@@@.", "......."]);
  const traffic = new Traffic(grid, readWeights().toll);
  const search = new TollSearch(grid, traffic.tolls);
  const [east, west] = [new Route(grid, traffic), new Route(grid, traffic)];
  finish(east.find(search, 7, 13));
  finish(west.find(search, 13, 7));
  expect(east.bestDirection(7)).not.toBe(west.bestDirection(13));
  for (const route of [east, west]) route.clear();
  for (let turn = 0; turn < 4; turn++) traffic.fade();
  expect(Math.max(...traffic.tolls)).toBe(0);
});
