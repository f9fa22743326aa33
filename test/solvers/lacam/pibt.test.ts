import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Distances } from "../../../shared/search/distances.ts";
import { Pibt } from "../../../shared/solvers/lacam/pibt.ts";
import { findFault, findIllegalMove } from "../../../shared/world/check.ts";
import { Grid } from "../../../shared/world/grid.ts";
import { makeUnit } from "../../../shared/world/instance.ts";
import { Random } from "../../../shared/world/random.ts";
import { mayStep, restedAfter } from "../../../shared/world/rules.ts";
import { drawn, instances } from "../../support/instances.ts";

/** Every unit's cells over some turns, with the units' priorities in their given order. */
function walk({ grid, units }, turns, preference = undefined) {
  const distances = new Distances(grid);
  const pibt = new Pibt(grid, units.length, new Random(1));
  pibt.preference = preference;
  const paths = units.map(({ start }) => [start]);
  const rested = units.map((unit) => unit.rested);
  for (let turn = 0; turn < turns; turn++) {
    const cells = paths.map((path) => path[turn]);
    for (const [unit, { goal, period }] of units.entries()) {
      pibt.guides[unit] = distances.to(goal, cells[unit]);
      pibt.resting[unit] = mayStep(period, rested[unit]) ? 0 : 1;
    }
    for (const [unit, cell] of pibt.step(cells, units.keys()).entries()) {
      rested[unit] = restedAfter(units[unit].period, rested[unit], cell !== cells[unit]);
      paths[unit].push(cell);
    }
  }
  return paths;
}

test("every turn is legal, whatever the units prefer and wherever their goals coincide", async () => {
  await fc.assert(
    fc.property(instances({ maxSide: 7, maxUnits: 25 }), fc.boolean(), ({ grid, units }, whimsical) => {
      const instance = { grid, units: units.map((unit) => ({ ...unit, vanishes: false })) };
      const random = new Random(2);
      const paths = walk(instance, 20, whimsical ? () => random.float() : undefined);
      expect(findIllegalMove(instance, paths)).toBeUndefined();
    }),
  );
});

test("two units that meet in a dead end back out to pass", () => {
  const instance = drawn([
    ".@@@@@", //
    "...abA",
    "B@@@@@",
  ]);
  expect(findFault(instance, walk(instance, 14))).toBeUndefined();
});

test("a preference overrules the guide", () => {
  const left = 1;
  expect(walk(drawn(["..a.A"]), 2, (_, direction) => (direction === left ? 0 : 1))).toEqual([[2, 1, 0]]);
});

test("a push runs down a chain of any length", () => {
  const width = 2001;
  const grid = new Grid(width, 1, new Uint8Array(width), 4);
  const units = Array.from({ length: width - 1 }, (_, cell) => makeUnit(cell, cell + 1));
  expect(findFault({ grid, units }, walk({ grid, units }, 1))).toBeUndefined();
});
