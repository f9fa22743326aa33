import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Distances } from "../../../shared/search/distances.ts";
import { finish } from "../../../shared/search/search.ts";
import { Attempt } from "../../../shared/solvers/attempt.ts";
import { findFirstPlan } from "../../../shared/solvers/lacam/lacam.ts";
import { findFault } from "../../../shared/world/check.ts";
import { Grid } from "../../../shared/world/grid.ts";
import { makeUnit } from "../../../shared/world/instance.ts";
import { Random } from "../../../shared/world/random.ts";
import { bruteForce } from "../../support/brute-force.ts";
import { drawn, instances } from "../../support/instances.ts";

function planned(instance, options = {}) {
  const attempt = new Attempt(instance, options);
  finish(findFirstPlan(attempt));
  if (attempt.paths) expect(findFault(instance, attempt.paths)).toBeUndefined();
  return attempt;
}

/** Units scattered over a field of pillars. */
function crowd(count, { side = 24, moves = 4, vanishes = false, slowest = 1 } = {}) {
  const random = new Random(count);
  const pillar = (cell) => (cell % side) % 3 === 1 && Math.floor(cell / side) % 3 === 1;
  const walls = Uint8Array.from({ length: side * side }, (_, cell) => (pillar(cell) ? 1 : 0));
  const floor = [...walls.keys()].filter((cell) => !walls[cell]);
  const [starts, goals] = [random.shuffle([...floor]), random.shuffle([...floor])];
  const units = starts
    .slice(0, count)
    .map((start, unit) => makeUnit(start, goals[unit], 1 + random.below(slowest), 0, vanishes));
  return { grid: new Grid(side, side, walls, moves), units };
}

test.each([
  ["distance fields", {}],
  ["routes", { budgetBytes: 1 }],
])("guided by %s, there is a legal first plan exactly when brute force finds a plan", async (_, budget) => {
  await fc.assert(
    fc.property(instances(), (instance) => {
      const { paths, refutation, lowerBound } = planned(instance, { distances: new Distances(instance.grid, budget) });
      if (paths) expect(lowerBound).toBeLessThanOrEqual(bruteForce(instance));
      else {
        const blamed = refutation.units.map((unit) => instance.units[unit]);
        expect(bruteForce({ grid: instance.grid, units: blamed })).toBeNull();
      }
    }),
  );
});

test.each([{}, { moves: 8 }, { vanishes: true }, { moves: 8, slowest: 3 }])(
  "a dense crowd gets its plan with little backtracking, under %o",
  (rules) => {
    const { paths, expansions } = planned(crowd(250, rules));
    expect(expansions).toBeLessThan(2 * Math.max(...paths.map((path) => path.length)));
  },
);

test("a crowd whose distance tables do not fit searches each of them only once", () => {
  const instance = crowd(100);
  const distances = new Distances(instance.grid, { budgetBytes: 30_000 });
  expect(planned(instance, { distances }).status).toBe("feasible");
  expect(distances.expansions).toBeLessThan(100 * instance.grid.size);
});

test("idle units far from any that moves cost no search", () => {
  const grid = new Grid(60, 60, new Uint8Array(3600), 4);
  const idle = Array.from({ length: 3000 }, (_, at) => makeUnit(600 + at, 600 + at));
  const { status, expansions, distances } = planned({ grid, units: [...idle, makeUnit(0, 59)] });
  expect([status, expansions]).toEqual(["optimal", 59]);
  expect(distances.expansions).toBeLessThan(1000);
});

test("the few units that are stuck are named, among many that are not", () => {
  const { refutation } = planned(
    drawn([
      "defghijk..", //
      "..........",
      "..KJIHGFED",
      "@@@@@@@@@@",
      "aB.c@@@@@@",
      "b@@A@@@@@@",
      "@@@@@@@@@@",
    ]),
  );
  expect(refutation.units).toHaveLength(2);
  expect(refutation.units.every((unit) => unit < 3)).toBe(true);
});

test("three units cannot change their order on a ring", () => {
  const { refutation } = planned(
    drawn([
      "abc@def..", //
      ".@.@.....",
      "ABC@..DEF",
    ]),
  );
  expect(refutation).toEqual({
    reason: "the units at (0, 0), (1, 0) and (2, 0) have no room to get past each other",
    units: [0, 1, 2],
  });
});

test("two units in a long closed corridor are refuted without trying every pair of cells", () => {
  const { status, expansions } = planned(drawn([`aB${".".repeat(1000)}Ab`]));
  expect(status).toBe("unsolvable");
  expect(expansions).toBeLessThan(20_000);
});

test("a unit parked in the door of a packed room comes out to let the last one in", () => {
  const { paths, expansions } = planned(
    drawn([
      "bcde@.....", //
      "fghAi...a.",
      "jklm@.....",
    ]),
  );
  expect(paths).toBeDefined();
  expect(expansions).toBeLessThan(30);
});

test("a search that outgrows its memory gives up, and claims nothing", () => {
  expect(planned(crowd(250), { memoryBytes: 10_000 }).status).toBe("timeout");
});

test("searches that share a thread find the same plans as they do alone", () => {
  const problems = [crowd(300), crowd(280, { moves: 8 })];
  const attempts = problems.map((instance) => new Attempt(instance));
  let searches = attempts.map(findFirstPlan);
  while (searches.length > 0) searches = searches.filter((search) => !search.next().done);
  expect(attempts.map(({ paths }) => paths)).toEqual(problems.map((instance) => planned(instance).paths));
});

test("a crowd that vanishes in a doorway from both sides walks straight in", () => {
  const grid = Grid.fromRows(["....@....", "....@....", ".........", "....@....", "....@...."]);
  const door = grid.cellAt([4, 2]);
  const starts = [...grid.walls.keys()].filter((cell) => !grid.walls[cell] && cell !== door);
  const { paths } = planned({ grid, units: starts.map((start) => makeUnit(start, door, 1, 0, true)) });
  expect(Math.max(...paths.map((path) => path.length - 1))).toBeLessThan(2 * starts.length);
});
