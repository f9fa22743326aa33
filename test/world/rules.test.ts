import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findFault } from "../../shared/world/check.ts";
import { Grid } from "../../shared/world/grid.ts";
import { toInstance } from "../../shared/world/problem.ts";
import { collide } from "../../shared/world/rules.ts";
import { Timeline } from "../../shared/world/timeline.ts";
import { bruteForce } from "../support/brute-force.ts";
import { drawn } from "../support/instances.ts";

describe("two moves", () => {
  it("collide exactly when they end on one cell or meet halfway", async () => {
    const step = fc.integer({ min: -1, max: 1 });
    const move = fc.tuple(fc.nat(2), fc.nat(2), step, step);
    const inside = ([x, y, dx, dy]) => [x + dx, y + dy].every((value) => value >= 0 && value < 3);
    await fc.assert(
      fc.property(move.filter(inside), move.filter(inside), ([x, y, dx, dy], [u, v, du, dv]) => {
        fc.pre(x !== u || y !== v);
        const meet = (part) => x + part * dx === u + part * du && y + part * dy === v + part * dv;
        const found = collide(3, 3 * y + x, 3 * (y + dy) + x + dx, 3 * v + u, 3 * (v + dv) + u + du);
        expect(found).toBe(meet(1) || meet(0.5));
      }),
      { numRuns: 3000 },
    );
  });
});

describe("the plan checker", () => {
  it.each([
    [
      "a swap",
      ["ab", "BA"],
      {},
      [
        [0, 1, 3],
        [1, 0, 2],
      ],
      /pass through each other/,
    ],
    [
      "a diagonal crossing",
      ["ab", "BA"],
      { moves: 8 },
      [
        [0, 3],
        [1, 2],
      ],
      /pass through each other/,
    ],
    ["a walk through a parked unit", ["abA"], {}, [[0, 1, 2], [1]], /share \(1, 0\) at turn 1/],
    ["a cut corner", ["a@", ".A"], { moves: 8 }, [[0, 3]], /barred by a wall/],
    ["a diagonal with 4 moves", ["a.", ".A"], {}, [[0, 3]], /jumps/],
    ["a slow unit's early step", ["aA"], { periods: [2] }, [[0, 1]], /period of 2/],
    ["a path that stops short", ["a.A"], {}, [[0, 1]], /not at its goal/],
  ])("names %s", (_, rows, rules, paths, fault) => {
    expect(findFault(drawn(rows, rules), paths)).toMatch(fault);
  });

  it("lets a unit follow another, and enter the cell of one that has vanished", () => {
    expect(
      findFault(drawn(["abBA"], { vanishes: true }), [
        [0, 1, 2, 3],
        [1, 2],
      ]),
    ).toBeUndefined();
  });
});

describe("a grid", () => {
  it("has after an edit the exits of a fresh one", async () => {
    const cells = fc.array(fc.nat(19), { maxLength: 6 });
    await fc.assert(
      fc.property(fc.array(fc.record({ add: cells, remove: cells })), (edits) => {
        const grid = Grid.fromRows(Array(4).fill("....."), 8);
        for (const edit of edits) grid.edit(edit);
        expect(grid.exits).toEqual(Grid.fromRows(grid.toRows(), 8).exits);
      }),
    );
  });

  it("removes before it adds", () => {
    const grid = Grid.fromRows(["@."]);
    expect(grid.edit({ add: [0], remove: [0] })).toEqual({ add: [], remove: [] });
    expect(grid.toRows()).toEqual(["@."]);
  });
});

it("a timeline bars a step from the turn of its wall until the turn of its removal", () => {
  const { grid, units } = drawn(["a..A"]);
  const timeline = new Timeline(grid, [
    { turn: 1, add: [2], remove: [] },
    { turn: 5, add: [], remove: [2] },
  ]);
  expect(bruteForce({ grid: timeline.openest, units, timeline })).toBe(7);
});

it.each([
  [{ map: ["..", "."] }, /row 1/],
  [{ map: [".x"] }, /\(1, 0\) is "x"/],
  [{ map: [".".repeat(2049)] }, /limit is 2048/],
  [{ moves: 6 }, /"moves" is 6; expected 4 or 8/],
  [{ units: [{ start: [0, 0], goal: [2, 0] }] }, /unit 0's goal \(2, 0\) is outside the 2×2 map/],
  [{ units: [{ start: [1, 1], goal: [0, 0] }] }, /unit 0's start \(1, 1\) is inside a wall/],
  [{ units: [{ start: [0, 0], goal: [1, 0], period: 0 }] }, /period" is 0/],
  [{ units: [null] }, /"units.0" is null/],
])("the problem %j is refused with its cause", (change, cause) => {
  expect(() => toInstance({ map: ["..", ".@"], units: [], ...change })).toThrow(cause);
});
