import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Distances } from "../../shared/search/distances.ts";
import { NOBODY, Reservations } from "../../shared/search/reservations.ts";
import { SafeIntervalSearch } from "../../shared/search/safe-intervals.ts";
import { finish } from "../../shared/search/search.ts";
import { findFault } from "../../shared/world/check.ts";
import { cellOn, GONE } from "../../shared/world/instance.ts";
import { Random } from "../../shared/world/random.ts";
import { collide } from "../../shared/world/rules.ts";
import { drawn, instances } from "../support/instances.ts";

const crowded = instances({ maxSide: 7, maxUnits: 12 });

function searcher({ grid, units }) {
  const table = new Reservations(grid);
  const search = new SafeIntervalSearch(table);
  search.reset(units);
  const distances = new Distances(grid);
  const find = (unit, options = {}) =>
    finish(search.find(units[unit], distances.to(units[unit].goal, units[unit].start), options));
  return { table, find };
}

function clashes({ grid }, others, from, to, turn) {
  return others.some(({ path, vanishes }) => {
    const lands = cellOn(path, turn, vanishes);
    return lands !== GONE && collide(grid.width, from, to, cellOn(path, turn - 1, vanishes), lands);
  });
}

/** The earliest arrival around other paths, by flooding every turn. */
function earliestArrival(instance, { start, goal, period, rested, vanishes }, others) {
  const { grid } = instance;
  const stillAt = Math.max(0, ...others.map(({ path }) => path.length));
  let states = new Map([["", { cell: start, rested }]]);
  for (let turn = 0; turn <= stillAt + grid.size * period; turn++) {
    const later = Array.from({ length: Math.max(1, stillAt - turn) }, (_, ahead) => turn + 1 + ahead);
    const mayEnd = vanishes || later.every((when) => !clashes(instance, others, goal, goal, when));
    if (mayEnd && [...states.values()].some(({ cell }) => cell === goal)) return turn;
    const next = new Map();
    for (const { cell, rested } of states.values()) {
      const steps = [...grid.offsets].filter((_, way) => rested >= period - 1 && (grid.exits[cell] >> way) & 1);
      for (const offset of [0, ...steps]) {
        const state = { cell: cell + offset, rested: offset === 0 ? Math.min(rested + 1, period - 1) : 0 };
        if (!clashes(instance, others, cell, state.cell, turn + 1)) next.set(`${state.cell} ${state.rested}`, state);
      }
    }
    states = next;
  }
  return undefined;
}

function randomWalk({ grid }, start, random) {
  const path = [start];
  for (let left = random.below(30); left > 0; left--) {
    const way = random.below(8);
    path.push(path.at(-1) + ((grid.exits[path.at(-1)] >> way) & 1 ? grid.offsets[way] : 0));
  }
  return path;
}

describe("a reservation table", () => {
  test("names who is where, and who is in a path's way, after any additions and removals", async () => {
    await fc.assert(
      fc.property(crowded, fc.nat(), (instance, seed) => {
        const { grid, units } = instance;
        const random = new Random(seed);
        const table = new Reservations(grid);
        const held = new Map();
        for (let round = 0; round < 40; round++) {
          const unit = random.below(units.length);
          if (held.has(unit)) table.remove(held.get(unit).path);
          held.delete(unit);
          const path = randomWalk(instance, units[unit].start, random);
          const vanishes = random.below(4) > 0;
          const turns = Array.from({ length: vanishes ? path.length - 1 : 31 }, (_, turn) => turn + 1);
          const meets = (other) =>
            turns.some((turn) => clashes(instance, [other], cellOn(path, turn - 1), cellOn(path, turn), turn));
          const inTheWay = [...held.keys()].filter((other) => meets(held.get(other)));
          expect(table.blockers(path, vanishes).sort()).toEqual(inTheWay.sort());
          expect(table.add(unit, path, vanishes)).toBe(inTheWay.length === 0);
          if (inTheWay.length === 0) held.set(unit, { path, vanishes });
        }
        const turn = random.below(35);
        const expected = new Array(grid.size).fill(NOBODY);
        for (const [unit, { path, vanishes }] of held) {
          if (cellOn(path, turn, vanishes) !== GONE) expected[cellOn(path, turn, vanishes)] = unit;
        }
        expect(expected.map((_, cell) => table.occupant(cell, turn))).toEqual(expected);
      }),
    );
  });
});

describe("a search over safe intervals", () => {
  test("steps into a siding to let another unit pass", () => {
    const instance = drawn(["aB...Ab", "@@@@.@@"]);
    const { table, find } = searcher(instance);
    table.add(0, [0, 1, 2, 3, 4, 5], false);
    expect(find(1)).toEqual([6, 5, 4, 11, 11, 4, 3, 2, 1]);
  });

  test("pays to collide with a parked unit only when that is cheaper than the way round", () => {
    const instance = drawn(["a.b.A", ".@@@.", "....."]);
    const { table, find } = searcher(instance);
    table.add(1, [2], false);
    expect(table.blockers(find(0, { penalty: 1 }), false)).toEqual([1]);
    expect(table.blockers(find(0, { penalty: 5 }), false)).toEqual([]);
  });

  test("finds the earliest arrival that there is, and nothing when asked for a sooner one", async () => {
    await fc.assert(
      fc.property(crowded, (instance) => {
        const { table, find } = searcher(instance);
        const placed = [];
        for (const [id, unit] of instance.units.entries()) {
          const arrival = earliestArrival(instance, unit, placed);
          const path = find(id);
          expect(path && path.length - 1).toBe(arrival);
          if (!path) continue;
          expect(find(id, { latest: arrival, epsilon: 2 })?.length).toBe(path.length);
          expect(find(id, { latest: arrival - 1 })).toBeUndefined();
          expect(findFault({ grid: instance.grid, units: [unit] }, [find(id, { penalty: 2 })])).toBeUndefined();
          expect(table.add(id, path, unit.vanishes)).toBe(true);
          placed.push({ ...unit, path });
        }
        const paths = placed.map(({ path }) => path);
        expect(findFault({ grid: instance.grid, units: placed }, paths)).toBeUndefined();
      }),
    );
  });
});
