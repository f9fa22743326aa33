import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compare } from "../../shared/compare/compare.ts";
import { lossesOf } from "../../shared/compare/scores.ts";
import { DEFAULT_LANES, LANE_NAMES, type LaneName } from "../../shared/strategies/built-in.ts";
import { findIllegalMove } from "../../shared/world/check.ts";
import { planCost } from "../../shared/world/instance.ts";
import { toInstance } from "../../shared/world/problem.ts";
import { Random } from "../../shared/world/random.ts";
import { Timeline } from "../../shared/world/timeline.ts";
import { bruteForce } from "../support/brute-force.ts";
import { randomInstance } from "../support/instances.ts";
import { drawnSetup } from "../support/matches.ts";

function randomRace(seed) {
  const { grid, units } = randomInstance(seed, { midMatch: false });
  const random = new Random(seed + 1);
  const some = () => (random.below(3) > 0 ? [random.below(grid.size)] : []);
  const edits = Array.from({ length: random.below(5) }, () => ({ turn: random.below(7), add: some(), remove: some() }));
  const points = (cells) => cells.map((cell) => grid.point(cell));
  const request = {
    map: grid.toRows(),
    moves: grid.moves,
    arrival: units[0].vanishes ? "vanish" : "stay",
    units: units.map(({ start, goal, period }) => ({ start: grid.point(start), goal: grid.point(goal), period })),
    events: edits.map(({ turn, add, remove }) => ({ turn, add: points(add), remove: points(remove) })),
    lanes: LANE_NAMES,
    timeLimitMs: 30_000,
  };
  const timeline = new Timeline(grid, edits);
  return { request, instance: { grid: timeline.openest, units: toInstance(request).units, timeline } };
}

describe("on any small race", () => {
  it("every lane moves legally and reports its true cost, and none beats hindsight, which equals brute force", async () => {
    await fc.assert(
      fc.property(fc.noBias(fc.noShrink(fc.nat())), (seed) => {
        const { request, instance } = randomRace(seed);
        const { lanes, hindsight } = compare(request);
        const best = bruteForce(instance);
        expect(hindsight).toMatchObject(best === null ? { status: "unsolvable" } : { status: "optimal", cost: best });
        for (const { paths, cost } of Object.values(lanes)) {
          const cells = paths.map((path) => path.map((point) => instance.grid.cellAt(point)));
          expect(findIllegalMove(instance, cells)).toBeUndefined();
          const arrived = cells.every((path, unit) => path.at(-1) === instance.units[unit].goal);
          expect(cost).toBe(arrived ? planCost(instance.units, cells) : null);
          expect(cost ?? Infinity).toBeGreaterThanOrEqual(best ?? Infinity);
        }
        if (request.events.length === 0) expect([lanes.live.cost, lanes.resolve.cost]).toEqual([best, best]);
      }),
    );
  });
});

describe("compare", () => {
  it("splits a lane's loss into what the wall made unavoidable and what the strategy lost", () => {
    const events = [{ turn: 2, add: [[3, 0]] }];
    const { score, hindsight } = compare(drawnSetup(["a...A", ".@@@.", "....."], { events }));
    expect([score.atOrder.cost, hindsight.cost, score.lanes[0].cost]).toEqual([4, 8, 12]);
    expect(lossesOf(score, score.lanes[0])).toEqual({ gap: { turns: 8 }, walls: { turns: 4 }, strategy: { turns: 4 } });
  });

  it("has a cut-off unit wait, and resume when a way opens, in every lane", () => {
    const events = [
      { turn: 1, add: [[3, 0]] },
      { turn: 40, remove: [[3, 0]] },
    ];
    const { lanes } = compare(drawnSetup(["a...A"], { events, lanes: LANE_NAMES }));
    for (const { cost } of Object.values(lanes)) expect(cost).toBe(43);
  });

  it("says where and why a lane is stuck", () => {
    const { lanes, score } = compare(drawnSetup(["aB......Ab", "@@.@@@@@@@"], { lanes: ["live", "periodic"] }));
    expect(lanes.live.cost).not.toBeNull();
    expect(lanes.periodic.cost).toBeNull();
    expect(score.lanes[1].stuck.why).toBe("units 0 at (4, 0) and 1 at (5, 0) block each other");
  });

  it("lets the simple lanes dodge in the open, and nudge a parked unit out of a doorway", () => {
    for (const rows of [
      ["......", "aB..Ab", "......"],
      ["..@..", "a.b.A", "..@.."],
    ]) {
      const { lanes } = compare(drawnSetup(rows, { lanes: ["on-conflict", "periodic"] }));
      for (const { cost } of Object.values(lanes)) expect(cost).not.toBeNull();
    }
  });

  it("takes further goals in order, even where they coincide", () => {
    const units = [0, 3].map((x) => ({
      start: [x, 0],
      goal: [1, 2],
      then: [
        [3, 2],
        [0, 1],
      ],
    }));
    // Not every lane: one that is added later need not give way.
    const lanes: LaneName[] = [...DEFAULT_LANES, "local", "learned"];
    const result = compare({ map: ["....", "....", "...."], units, lanes, turns: 40 });
    expect(result.hindsight).toBeUndefined();
    expect(result.score.lanes.map(({ deliveries }) => deliveries)).toEqual(lanes.map(() => 6));
  });

  it("runs deliveries in every lane", () => {
    const setup = drawnSetup(["a.....", "..@...", "b...c.", "......"], { deliveries: true, lanes: LANE_NAMES });
    for (const { deliveries } of compare({ ...setup, turns: 100 }).score.lanes) expect(deliveries).toBeGreaterThan(15);
    expect(() => compare(setup)).toThrow('"turns" is needed');
  });

  it("checks an imported plan against the board as it changes", () => {
    const plan = [[0, 0, 1, 2].map((x) => [x, 0])];
    const opensAt = (turn) => drawnSetup(["a@A"], { plan, events: [{ turn, remove: [[1, 0]] }] });
    expect(compare(opensAt(1)).lanes.imported.cost).toBe(3);
    expect(() => compare(opensAt(2))).toThrow("unit 0 is barred by a wall from (0, 0) to (1, 0) at turn 2");
  });

  it("holds an imported plan at a wall that it was made without", () => {
    const plan = [[0, 1, 2].map((x) => [x, 0])];
    const { score } = compare(drawnSetup(["a.A", "..."], { plan, events: [{ turn: 0, add: [[1, 0]] }] }));
    expect(score.lanes.at(-1).stuck.kind).toBe("no plan");
  });

  it("gives a request's id back", () => {
    expect(compare(drawnSetup(["a.A"], { id: { mine: [1] } })).id).toEqual({ mine: [1] });
  });

  it.each([
    [{ move: 8 }, 'the unknown key "move"; the nearest known key is "moves"'],
    [{ events: [{ turn: 1, ad: [] }] }, '"events.0" has the unknown key "ad"'],
    [{ lanes: ["fastest"] }, '"lanes" has "fastest"'],
    [{ events: [{ turn: -1 }] }, '"events.0.turn" is -1'],
    [{ events: [{ turn: 1, add: [[9, 9]] }] }, "(9, 9) is outside the 3×1 map"],
    [{ turns: 1e9 }, "expected a whole number from 0 to 100000"],
    [{ units: [0, 1].map((x) => ({ start: [x, 0], goal: [2, 0] })) }, "cannot both stay"],
    [
      {
        plan: [
          [
            [0, 0],
            [2, 0],
          ],
        ],
      },
      "unit 0 jumps",
    ],
  ])("refuses %j", (options, cause) => {
    expect(() => compare(drawnSetup(["a.A"], options))).toThrow(cause);
  });
});
