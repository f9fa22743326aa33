import { describe, expect, it } from "vitest";
import { compare, compareAsync, Simulation } from "../../shared/index.ts";
import { drawnSetup } from "../support/matches.ts";

const east = () => (view) => view.units.map(({ cell: [x, y], goal }) => [x + Math.sign(goal[0] - x), y]);
const race = (own, keys = {}) => ({
  ...drawnSetup(["a..A", "b..B"]),
  lanes: ["live", "own"],
  strategies: { own },
  ...keys,
});

describe("a user's strategy", () => {
  it("races as a lane, beside the usual ones unless lanes are named", () => {
    expect(compare(race(east)).lanes.own).toMatchObject({ cost: 6 });
    const { lanes } = compare(race(east, { lanes: undefined }));
    expect(Object.keys(lanes)).toEqual(["live", "resolve", "on-conflict", "periodic", "own"]);
  });

  it("gets the map once a round, and each turn's units and wall changes", () => {
    const told = [];
    const own = (setup) => {
      told.push(setup);
      return (view) => {
        told.push(view);
        return east()(view);
      };
    };
    const units = [{ start: [0, 0], goal: [3, 0], period: 2 }];
    const simulation = new Simulation({ map: ["....", "@..."], units, strategies: { own }, seed: 7 });
    simulation.think();
    simulation.step();
    simulation.editWalls({ add: [[1, 1]], remove: [[0, 1]] });
    simulation.think();
    simulation.order({ units: [0], target: [2, 0] });
    simulation.think();
    const unit = { id: 0, cell: [0, 0], goal: [3, 0], period: 2 };
    expect(told).toEqual([
      { map: ["....", "@..."], moves: 4, arrival: "stay", seed: 7, timeLimitMs: 2000 },
      { turn: 0, units: [{ ...unit, canStep: false }], walls: { add: [], remove: [] } },
      { turn: 1, units: [{ ...unit, canStep: true }], walls: { add: [[1, 1]], remove: [[0, 1]] } },
      expect.objectContaining({ map: ["....", ".@.."] }),
      { turn: 0, units: [{ ...unit, goal: [2, 0], canStep: true }], walls: { add: [], remove: [] } },
    ]);
  });

  it("is held to the rules at walls, at the map's edge and on diagonals", () => {
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [1, 1],
    ]) {
      const own = () => (view) => view.units.map(({ cell: [x, y] }) => [x + dx, y + dy]);
      const { lanes, score } = compare({ ...race(own), ...drawnSetup(["..@.", "a@.A", "...."]) });
      expect([lanes.own.paths, score.lanes[1].stuck.kind]).toEqual([[[[0, 1]]], "deadlock"]);
    }
  });

  it("may pause, count its work, and answer with a promise", async () => {
    const pausing = () =>
      function* (view) {
        yield;
        return { cells: east()(view), expansions: 10, replans: 1 };
      };
    expect(compare(race(pausing)).lanes.own).toMatchObject({ cost: 6, expansions: 30, replans: 3 });
    const promising = () => async (view) => east()(view);
    expect((await compareAsync(race(promising))).lanes.own.cost).toBe(6);
    expect(compare(race(promising)).lanes.own.error).toContain("needs compareAsync");
  });

  const failing = (message) => () => {
    throw new RangeError(message);
  };
  it.each([
    [failing("in the setup"), "threw RangeError: in the setup"],
    [() => failing("bell\u0007"), "threw RangeError: bell\ufffd"],
    [() => () => Promise.reject("later"), 'threw "later"'],
    [() => [], "gave [] for its setup; expected a function"],
    [() => () => {}, "answered undefined; expected a list of [x, y]"],
    [() => () => [[0, 0]], "answered a list of 1; expected a cell for each of 2 units"],
    [() => () => [[0, 0], "east"], 'answered "east" for unit 1 at (0, 1)'],
    [
      () => () => [
        [0.5, 0],
        [0, 1],
      ],
      "answered [0.5,0] for unit 0",
    ],
    [
      () => (view) => view.units.map(({ goal }) => goal),
      "answered [3,0] for unit 0 at (0, 0); expected that cell or a neighbour",
    ],
    [() => (view) => ({ cells: east()(view), replans: -1 }), 'answered -1 for "replans"'],
  ])("fails its own lane with the cause, and the others finish: %#", async (own, cause) => {
    const { lanes, score } = await compareAsync(race(own, { events: [{ turn: 1, add: [[0, 0]] }] }));
    expect(lanes).toMatchObject({ live: { cost: 6 }, own: { cost: null, error: expect.stringContaining(cause) } });
    expect(score.lanes[1].stuck).toMatchObject({ kind: "failed", turn: 0 });
  });

  it("that is a generator ends each call before the next, and so misses no wall", () => {
    const seen = [];
    const own = () =>
      function* (view) {
        for (let pause = 0; pause < 100; pause++) yield;
        seen.push(...view.walls.add);
        return east()(view);
      };
    const simulation = new Simulation(race(own));
    simulation.think();
    for (const x of [1, 2]) {
      simulation.editWalls({ add: [[x, 1]] });
      simulation.think({ work: 10 });
    }
    simulation.think();
    expect(seen).toEqual([1, 2].map((x) => [x, 1]));
  });

  it("that never ends a step does not keep the live lane from its proof", () => {
    const own = () =>
      function* () {
        for (;;) yield;
      };
    const simulation = new Simulation(race(own, drawnSetup(["aB.Ab", "@@.@@"])));
    simulation.think({ work: 500 });
    expect(simulation.verdict.state).toBe("optimal");
  });

  it("that has failed is told of once, and starts afresh with the next round", () => {
    let rounds = 0;
    const simulation = new Simulation(race(() => (++rounds === 1 ? failing("once") : east())));
    const failures = [];
    simulation.on("failure", (failure) => failures.push(failure));
    for (const command of [
      () => {},
      () => simulation.editWalls({ add: [[3, 1]] }),
      () => simulation.stop({ units: [1] }),
    ]) {
      command();
      simulation.think();
    }
    simulation.step();
    expect(failures).toEqual([{ lane: "own", reason: "the strategy threw RangeError: once" }]);
    expect(simulation.positionsIn("own")[0]).toEqual([1, 0]);
  });

  it("that is missing from a restored simulation fails its lane, which goes with the round", () => {
    const simulation = Simulation.fromJSON(JSON.parse(JSON.stringify(new Simulation(race(east)))));
    expect(simulation.race.lanes[1].stuck.why).toBe('there is no strategy "own" here');
    simulation.stop({ units: [0] });
    expect(simulation.race.lanes).toHaveLength(1);
  });
});
