import * as fc from "fast-check";
import { expect, test } from "vitest";
import { solveLazyCbs } from "../../../shared/solvers/lazy-cbs/solver.ts";
import { Grid } from "../../../shared/world/grid.ts";
import { makeUnit } from "../../../shared/world/instance.ts";
import { bruteForce } from "../../support/brute-force.ts";
import { drawn, instances } from "../../support/instances.ts";
import { attempted, expectSound, optimumByOd } from "../../support/proofs.ts";

/** The search may be slow on a tight puzzle, so it need not prove every instance. It must never be wrong. */
async function expectAgreement(arbitrary, optimumOf) {
  let [solvable, proven] = [0, 0];
  await fc.assert(
    fc.property(arbitrary, (instance) => {
      const optimum = optimumOf(instance);
      if (optimum === undefined) return;
      const attempt = attempted(solveLazyCbs, instance, optimum === null ? 2 : 30);
      expectSound(attempt, optimum);
      if (optimum !== null) solvable++;
      if (attempt.status === "optimal") proven++;
    }),
  );
  expect(proven).toBeGreaterThan(0.9 * solvable);
}

test("it equals brute force under every rule set", () => expectAgreement(instances(), bruteForce));

test("it equals brute force when edits are known in advance", () =>
  expectAgreement(instances({ edits: true }), bruteForce));

test("it equals operator decomposition on larger boards", () =>
  expectAgreement(instances({ maxSide: 10, maxUnits: 6 }), (instance) => optimumByOd(instance, 5)));

test("two units that cross an open field in step cost one wait, found without trying their routes one by one", () => {
  const side = 60;
  const grid = Grid.fromRows(Array(side).fill(".".repeat(side)));
  const units = [makeUnit(side, side * side - side - 1), makeUnit(1, side * side - 2)];
  const attempt = attempted(solveLazyCbs, { grid, units });
  expect(attempt.cost).toBe(2 * (2 * side - 4) + 1);
  expect(attempt.expansions).toBeLessThan(20);
});

test("a unit waits to park until another has passed its goal", () => {
  expect(attempted(solveLazyCbs, drawn(["b.......A.B", "@@@@@@@@a@@"])).cost).toBe(10 + 9);
});

test("a unit that has long been parked is walked around, and a fresh one gives way", () => {
  const { grid, units } = drawn(["a.b.A", ".@.@.", ".@@@.", ".@@@.", "....."]);
  const costIfParkedFor = (turns) =>
    attempted(solveLazyCbs, { grid, units: [units[0], { ...units[1], parkedFor: turns }] }).cost;
  expect([0, 4, 1000].map(costIfParkedFor)).toEqual([7, 11, 12]);
});

test("two units that trade places in a blind alley are priced by operator decomposition", () => {
  const instance = drawn(["c...@@@@@@@@", "..d.......ab", "D..C@@@@@@@@"]);
  const [a, b, ...others] = instance.units;
  instance.units = [{ ...a, goal: b.start }, { ...b, goal: a.start }, ...others];
  expect(attempted(solveLazyCbs, instance, 50).cost).toBe(optimumByOd(instance, 500));
});
