import * as fc from "fast-check";
import { expect, test } from "vitest";
import { generateMap } from "../../../shared/scenes/maps.ts";
import { squadUnits } from "../../../shared/scenes/placement.ts";
import { Distances, UNREACHABLE } from "../../../shared/search/distances.ts";
import { Flood } from "../../../shared/search/nearest-cell.ts";
import { finish } from "../../../shared/search/search.ts";
import { assignGoals } from "../../../shared/solvers/assignment/assign-goals.ts";
import { boundByQueues } from "../../../shared/solvers/flow/queues.ts";
import { SquadSearch } from "../../../shared/solvers/flow/squad.ts";
import { findFault } from "../../../shared/world/check.ts";
import { makeUnit, planCost } from "../../../shared/world/instance.ts";
import { toInstance } from "../../../shared/world/problem.ts";
import { bruteForce } from "../../support/brute-force.ts";
import { drawn, instances } from "../../support/instances.ts";
import { attempted, expectSound, optimumByOd } from "../../support/proofs.ts";

const permutations = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

function canWalk(grid, { start, goal }) {
  return new Distances(grid).to(goal, start).from(start) < UNREACHABLE;
}

test.each([false, true])("the bound never passes brute force (edits to come: %s)", async (edits) => {
  await fc.assert(
    fc.property(instances({ edits }), (instance) => {
      expectSound(attempted(boundByQueues, instance, 20), bruteForce(instance));
    }),
  );
});

test("any number of units that leave by one cell get a proven plan from the bound alone", async () => {
  await fc.assert(
    fc.property(instances({ maxSide: 9, maxUnits: 30 }), ({ grid, units: [{ goal }, ...others] }) => {
      const units = others.map(({ start }) => makeUnit(start, goal, 1, 0, true)).filter((unit) => canWalk(grid, unit));
      if (units.length < 2) return;
      const attempt = attempted(boundByQueues, { grid, units });
      expect(attempt.status).toBe("optimal");
      expect(findFault({ grid, units }, attempt.paths)).toBeUndefined();
    }),
  );
});

test("a squad's search finds the least cost over all assignments, by brute force", async () => {
  await fc.assert(
    fc.property(instances({ maxSide: 3, midMatch: false }), ({ grid, units }) => {
      const [starts, goals] = [units.map(({ start }) => start), units.map(({ goal }) => goal)];
      if (new Set(goals).size < goals.length || !units.every((unit) => canWalk(grid, unit))) return;
      const assigned = (cells) => ({ grid, units: starts.map((start, unit) => makeUnit(start, cells[unit])) });
      const least = Math.min(...permutations(goals).map((cells) => bruteForce(assigned(cells)) ?? Infinity));
      const search = new SquadSearch(grid, { starts, goals, idle: [], avoided: [] }, 1e6);
      finish(search.run());
      const paths = starts.map((start) => search.paths.find((path) => path[0] === start));
      const instance = assigned(paths.map((path) => path.at(-1)));
      expect(findFault(instance, paths)).toBeUndefined();
      expect([search.bound, planCost(instance.units, paths)]).toEqual([least, least]);
    }),
  );
});

test("a squad's bound among idle units never passes the optimum", async () => {
  await fc.assert(
    fc.property(instances({ maxSide: 6, maxUnits: 6 }), ({ grid, units: placed }) => {
      const idle = placed.filter(({ start, goal, vanishes }) => start === goal && !vanishes);
      const moving = placed.filter((unit) => !idle.includes(unit));
      const cells = new Flood(grid).from(placed[0].goal).all();
      const goals = cells.filter((cell) => !idle.some(({ goal }) => goal === cell));
      if (goals.length < moving.length) return;
      const instance = { grid, units: [...idle, ...moving.map(({ start }, unit) => makeUnit(start, goals[unit]))] };
      const optimum = optimumByOd(instance, 5);
      if (optimum !== undefined) expectSound(attempted(boundByQueues, instance, 20), optimum);
    }),
  );
});

test("the bound counts the queue at a door", () => {
  const attempt = attempted(boundByQueues, drawn([".a.@....", "bd..DBAC", ".c.@...."]));
  expect(attempt.lowerBound).toBe(4 * 3 + (0 + 1 + 2 + 3) + (0 + 1 + 2 + 3));
});

test.each([4, 8])("nine orders in ten for 24 units get a plan that meets the bound (%i moves)", (moves) => {
  const attempts = Array.from({ length: 10 }, (_, seed) => {
    const map = generateMap(["open", "random", "rooms", "caves", "maze"][seed % 5], { width: 32, height: 32, seed });
    const { grid, units: squad } = toInstance({ map, moves, units: squadUnits(map, 24, { seed }) });
    const ordered = squad.map(({ start }) => ({ cell: start, period: 1 }));
    const goals = finish(assignGoals(new Distances(grid), ordered, squad[0].goal));
    return attempted(boundByQueues, { grid, units: squad.map(({ start }, unit) => makeUnit(start, goals[unit])) });
  });
  const proven = attempts.filter(({ status }) => status === "optimal");
  expect(proven.length).toBeGreaterThanOrEqual(9);
  for (const { instance, paths } of proven) expect(findFault(instance, paths)).toBeUndefined();
});

test("a squad that goes around a parked unit is proven by counting what that unit would lose", () => {
  const instance = drawn(["abcd.......e...ABCD", "@@@@@@@@@@.@.@@@@@@", "@@@@@@@@@@...@@@@@@"]);
  instance.units[4] = { ...instance.units[4], parkedFor: 10 };
  const attempt = attempted(boundByQueues, instance);
  expect([attempt.status, attempt.cost]).toEqual(["optimal", 4 * (15 + 4)]);
});

// Random boards seldom need a branch, so these are picked.
test.each([
  ["a unit must park later", ["b@.d..", ".CBDa.", "A@@@c."]],
  ["a route must keep off a parked unit", [".dCA.", "bD@B@", "ac@..", "@@.@."]],
  ["an idle unit must give way", ["c.@.", "b@..", ".Cz.", "@@a.", "AB.."]],
])("a squad's bound is the least cost over all assignments when %s", (_, rows) => {
  const { grid, units } = drawn(rows);
  const idle = units.filter(({ start, goal }) => start === goal);
  const moving = units.filter((unit) => !idle.includes(unit));
  const [starts, goals] = [moving.map(({ start }) => start), moving.map(({ goal }) => goal)];
  const assigned = (cells) => ({ grid, units: [...idle, ...starts.map((start, at) => makeUnit(start, cells[at]))] });
  const search = new SquadSearch(grid, { starts, goals, idle, avoided: [] }, 1e6);
  finish(search.run());
  expect(search.bound).toBe(
    Math.min(...permutations(goals).map((cells) => optimumByOd(assigned(cells), 1) ?? Infinity)),
  );
});
