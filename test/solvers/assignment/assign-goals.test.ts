import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Distances, UNREACHABLE } from "../../../shared/search/distances.ts";
import { finish } from "../../../shared/search/search.ts";
import { assignGoals } from "../../../shared/solvers/assignment/assign-goals.ts";
import { EXACT_UNITS } from "../../../shared/solvers/assignment/settings.ts";
import { SQUAD_SIZES } from "../../../shared/solvers/flow/settings.ts";
import { Grid } from "../../../shared/world/grid.ts";
import { InputError } from "../../../shared/world/input-error.ts";
import { drawn, instances } from "../../support/instances.ts";

function order(grid, cells, target, claimed = []) {
  const units = cells.map((cell) => ({ cell, period: 1 }));
  return finish(assignGoals(new Distances(grid), units, target, claimed));
}

function orderDrawn(rows, target, claimed = []) {
  const { grid, units } = drawn(rows);
  const cells = units.map(({ start }) => start);
  return order(grid, cells, target, claimed);
}

const permutations = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

test("the front unit goes deepest", () => {
  expect(orderDrawn(["abc....."], 7)).toEqual([5, 6, 7]);
});

test("a unit sent to a claimed cell stops on its near side", () => {
  expect(orderDrawn(["a....."], 3, [3])).toEqual([2]);
});

test("an order that cannot be met says why", () => {
  expect(() => orderDrawn(["a@."], 1)).toThrow("the target (1, 0) is inside a wall");
  expect(() => orderDrawn(["a@."], 2)).toThrow("the target (2, 0) is walled off from the unit at (0, 0)");
  expect(() => orderDrawn(["ab."], 2, [1, 2])).toThrow("there is room for 1 of the 2 units around (2, 0)");
});

test("a squad gets the nearest unclaimed cells, at the least total walking time", async () => {
  await fc.assert(
    fc.property(instances({ maxSide: 6, maxUnits: 5 }), ({ grid, units }) => {
      const distances = new Distances(grid);
      const steps = (from, to) => distances.to(to, from).from(from);
      const [target, claimed] = [units[0].goal, units.at(-1).goal];
      const squad = units.map(({ start, period }) => ({ cell: start, period }));
      const room = [...grid.walls.keys()]
        .filter((cell) => !grid.walls[cell] && cell !== claimed && steps(cell, target) < UNREACHABLE)
        .map((cell) => steps(cell, target))
        .sort((a, b) => a - b);
      const assign = () => finish(assignGoals(distances, squad, target, [claimed]));
      if (room.length < squad.length || squad.some(({ cell }) => steps(cell, target) === UNREACHABLE)) {
        expect(assign).toThrow(InputError);
        return;
      }
      const goals = assign();
      const total = (cells) =>
        squad.reduce((sum, { cell, period }, unit) => sum + period * steps(cell, cells[unit]), 0);
      expect(new Set([...goals, claimed]).size).toBe(squad.length + 1);
      expect(goals.map((goal) => steps(goal, target)).sort((a, b) => a - b)).toEqual(room.slice(0, squad.length));
      // Queueing counts too for such a squad, and the queue bound's tests cover it.
      if (squad.length >= SQUAD_SIZES.least && squad.every(({ period }) => period === 1)) return;
      expect(total(goals)).toBe(Math.min(...permutations(goals).map(total)));
    }),
  );
});

test("units that set out from shared cells, as in a queued order, each get a cell of their own", async () => {
  const grid = Grid.fromRows(Array(14).fill(".".repeat(14)));
  const [target, near] = [0, [0, 1, 14, 2, 15, 28]];
  const cell = fc.oneof(fc.constantFrom(...near), fc.nat(grid.size - 1));
  const sizes = fc.constantFrom(2, SQUAD_SIZES.least, 9, SQUAD_SIZES.most + 1, EXACT_UNITS + 1);
  await fc.assert(
    fc.property(sizes, fc.array(cell, { minLength: 1, maxLength: 5 }), (count, shared) => {
      const cells = Array.from({ length: count }, (_, unit) => shared[unit % shared.length]);
      const steps = (list) => list.map((goal) => grid.openDistance(goal, target)).sort((a, b) => a - b);
      const goals = order(grid, cells, target);
      expect(new Set(goals).size).toBe(count);
      expect(steps(goals)).toEqual(steps([...grid.walls.keys()]).slice(0, count));
    }),
  );
});

test("a crowd in a corridor keeps its order, however far it goes", () => {
  const count = 3 * EXACT_UNITS + 1;
  const cells = Array.from({ length: count }, (_, cell) => cell);
  for (const shift of [0, 3, 500]) {
    const grid = Grid.fromRows([".".repeat(count + shift)]);
    expect(order(grid, cells, grid.size - 1).map((goal) => goal - shift)).toEqual(cells);
  }
});
