// The engine as a game uses it, through the package's root.
import { MessageChannel } from "node:worker_threads";
import * as fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { defaults } from "../../shared/engine/catalog.ts";
import {
  compare,
  extras,
  generateMap,
  InputError,
  LANE_NAMES,
  SCENES,
  Simulation,
  scatterUnits,
  servePlanner,
  squadUnits,
} from "../../shared/index.ts";
import { live } from "../../shared/strategies/live.ts";
import { Random } from "../../shared/world/random.ts";
import { drawnSetup } from "../support/matches.ts";

function play(simulation, turns, budget = {}) {
  for (let turn = 0; turn < turns; turn++) {
    simulation.think(budget);
    simulation.step();
  }
}

function listen(simulation, ...names) {
  const heard = [];
  for (const name of names) simulation.on(name, (value) => heard.push([simulation.turn, name, value]));
  return heard;
}

const restored = (simulation, options?) => Simulation.fromJSON(JSON.parse(JSON.stringify(simulation)), options);

describe("a loop that never awaits", () => {
  it("gives orders, drops walls and arrives, on the live lane alone", () => {
    const simulation = new Simulation({ map: Array(5).fill(".".repeat(10)), units: [{ start: [0, 0] }] });
    simulation.order({ units: [0], target: [9, 4] });
    simulation.editWalls({ add: [[5, 4]] });
    simulation.think({ ms: 60_000 });
    expect(simulation.verdict).toMatchObject({ cost: 13, lowerBound: 13 });
    expect(simulation.route(0)).toHaveLength(14);
    play(simulation, 13);
    expect(simulation.positions).toEqual([[9, 4]]);
    expect(simulation.race.lanes).toHaveLength(1);
    expect(simulation.think({ ms: 4 })).toBe(false);
  });

  it("hears of a refusal by an event, and may ignore the promise", () => {
    const simulation = new Simulation(drawnSetup(["a.@."]));
    const heard = listen(simulation, "refusal");
    simulation.order({ units: [0], target: [3, 0] });
    simulation.stop({ unit: [0] });
    simulation.think();
    expect(heard.map(([, , { command, reason }]) => `${command}: ${reason}`)).toEqual([
      'stop: the command "stop" has the unknown key "unit"; the nearest known key is "units"',
      "order: the target (3, 0) is walled off from the unit at (0, 0)",
    ]);
  });

  it("has its commands applied in order, as they were when it gave them", async () => {
    const simulation = new Simulation(drawnSetup(["a...", "b..."]));
    const selection = [0];
    simulation.order({ units: selection, target: [3, 0] });
    selection[0] = 1;
    simulation.order({ units: selection, target: [3, 1] });
    selection.length = 0;
    const spawned = simulation.spawn({ cells: [[0, 0]] });
    const onFloor = simulation.spawn({ cells: [[1, 1]] });
    simulation.editWalls({ add: [[1, 1]] });
    simulation.remove({ units: [2] });
    play(simulation, 8);
    await expect(spawned).rejects.toThrow("already a unit");
    expect(await onFloor).toEqual([2]);
    expect(simulation.positions).toEqual([[3, 0], [3, 1], null]);
  });

  it("is refused its waiting commands when the simulation closes", async () => {
    const simulation = new Simulation(drawnSetup(["a..."]));
    const order = simulation.order({ units: [0], target: [3, 0] });
    simulation.close();
    for (const command of [order, simulation.stop({ units: [0] })]) await expect(command).rejects.toThrow("has ended");
  });
});

describe("events", () => {
  it("tell of each goal, and of the last only when the unit has stopped there", () => {
    // Unit 0 is on its goal at turn 1, but has to leave it for unit 1 to pass.
    const units = [
      { start: [1, 0], goal: [2, 0] },
      { start: [0, 0], goal: [4, 0] },
    ];
    const simulation = new Simulation({ map: [".....", "@@@.@"], units });
    const heard = listen(simulation, "arrival");
    play(simulation, 8);
    expect(heard).toEqual([
      [4, "arrival", { unit: 1, cell: [4, 0], last: true }],
      [5, "arrival", { unit: 0, cell: [2, 0], last: true }],
    ]);
    simulation.order({ units: [0], target: [1, 0] });
    simulation.order({ units: [0], target: [0, 0], queue: true });
    play(simulation, 4);
    expect(heard.slice(2).map(([, , arrival]) => arrival)).toEqual([
      { unit: 0, cell: [1, 0], last: false },
      { unit: 0, cell: [0, 0], last: true },
    ]);
  });

  it("tell of a unit that vanishes or is already there, and not of one that is stopped", () => {
    const simulation = new Simulation(drawnSetup(["a.A", "b.B", "c.."], { arrival: "vanish" }));
    const heard = listen(simulation, "arrival");
    simulation.stop({ units: [1] });
    simulation.order({ units: [2], target: [0, 2] });
    play(simulation, 4);
    expect(heard.map(([turn, , { unit, cell }]) => [turn, unit, cell])).toEqual([
      [0, 2, [0, 2]],
      [2, 0, [2, 0]],
    ]);
  });

  it("tell once of a unit that vanishes while an order for it is worked out", () => {
    const simulation = new Simulation(drawnSetup(["aA..", "b..."], { arrival: "vanish" }));
    const heard = listen(simulation, "arrival");
    simulation.think();
    simulation.order({ units: [0, 1], target: [3, 1] });
    play(simulation, 2, { work: 0 });
    play(simulation, 4);
    expect(heard.map(([, , { unit }]) => unit)).toEqual([0, 1]);
  });

  it("tell of repairs, and of units as they become blocked and free", () => {
    const simulation = new Simulation(drawnSetup(["a...A", "....."]));
    const heard = listen(simulation, "repair", "blocked", "edit");
    for (const edit of [{}, { add: [[3, 0]] }, { add: [[3, 1]] }, { remove: [[3, 0]] }]) {
      simulation.editWalls(edit);
      simulation.think();
    }
    expect(heard.map(([, name, { units }]) => `${name} ${units ?? ""}`.trim())).toEqual([
      ...["edit", "repair 0"],
      ...["edit", "repair 0", "blocked 0"],
      ...["edit", "repair 0", "blocked"],
    ]);
  });

  it("let a listener give the next order", () => {
    const simulation = new Simulation(drawnSetup(["a..A"]));
    const heard = listen(simulation, "arrival");
    simulation.on("arrival", ({ cell: [x] }) => simulation.order({ units: [0], target: [3 - x, 0] }));
    play(simulation, 9);
    expect(heard.map(([turn, , { cell }]) => [turn, cell[0]])).toEqual([
      [3, 3],
      [6, 0],
      [9, 3],
    ]);
  });
});

describe("a blocked unit", () => {
  const walledIn = () => {
    const simulation = new Simulation(drawnSetup(["a..A"]));
    simulation.editWalls({ add: [[2, 0]] });
    simulation.think();
    expect(simulation.blocked).toEqual([0]);
    return simulation;
  };

  it("is no longer blocked once it is stopped", () => {
    const simulation = walledIn();
    simulation.stop({ units: [0] });
    expect(simulation.blocked).toEqual([]);
  });

  it("is still blocked in a restored simulation, which tells when its way opens", () => {
    const simulation = walledIn();
    play(simulation, 3);
    const copy = restored(simulation);
    const heard = listen(copy, "blocked");
    expect(copy.blocked).toEqual([0]);
    copy.think();
    expect(copy.verdict).toMatchObject({ state: "optimal", blocked: 1 });
    copy.editWalls({ remove: [[2, 0]] });
    copy.think();
    expect(heard).toEqual([[3, "blocked", { units: [] }]]);
  });

  it("does not leave its mark to the next unit with its id", () => {
    const simulation = walledIn();
    simulation.remove({ units: [0] });
    simulation.spawn({ cells: [[1, 0]] });
    expect(simulation.blocked).toEqual([]);
  });
});

describe("lockstep", () => {
  function playScript(seed, simulation, frames) {
    const random = new Random(seed);
    const point = () => [random.below(16), random.below(16)];
    for (let frame = 0; frame < frames; frame++) {
      if (random.below(6) === 0) simulation.editWalls({ add: [point()], remove: [point()] });
      const units = [...simulation.positions.keys()].filter(() => random.below(8) > 0);
      if (random.below(10) === 0) simulation.order({ units, target: point() });
      play(simulation, 1, { work: 2 });
    }
    return JSON.stringify(simulation);
  }

  it("counted work reads no clock, and gives the same match every time, also after a restore", async () => {
    await fc.assert(
      fc.property(fc.noBias(fc.noShrink(fc.nat())), (seed) => {
        const map = generateMap("random", { width: 16, height: 16, seed });
        const setup = { map, units: scatterUnits(map, 30, { seed }), timeLimitMs: 10, lanes: ["live", "periodic"] };
        using clock = vi.spyOn(performance, "now");
        const saved = playScript(seed, new Simulation(setup), 20);
        expect(playScript(seed, new Simulation(setup), 20)).toBe(saved);
        const [one, other] = [0, 1].map(() => playScript(seed + 1, Simulation.fromJSON(JSON.parse(saved)), 10));
        expect(one).toBe(other);
        expect(clock).not.toHaveBeenCalled();
      }),
      { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 40) },
    );
  });
});

describe("a saved simulation", () => {
  it("walks on along the same plan, before it has planned anything", () => {
    const map = generateMap("rooms", { width: 23, height: 23 });
    const simulation = new Simulation({ map, units: squadUnits(map, 8), timeLimitMs: 60_000 });
    play(simulation, 5);
    const copy = restored(simulation);
    const heard = [simulation, copy].map((each) => listen(each, "arrival"));
    for (let turn = 0; turn < 60; turn++) {
      for (const each of [simulation, copy]) play(each, 1, turn < 3 ? { work: 0 } : {});
      expect([copy.turn, copy.positions]).toEqual([simulation.turn, simulation.positions]);
    }
    expect(heard[0]).toHaveLength(8);
    expect(heard[1]).toEqual(heard[0]);
  });

  it("keeps the commands that had yet to take effect", () => {
    const simulation = new Simulation(drawnSetup(["a..."]));
    simulation.order({ units: [0], target: [2, 0] });
    simulation.spawn({ cells: [[3, 0]] });
    const copy = restored(simulation);
    play(copy, 3);
    expect(copy.positions).toEqual([2, 3].map((x) => [x, 0]));
  });

  it("tells of a waiting order that the saved board refuses", () => {
    const simulation = new Simulation(drawnSetup(["a..."]));
    simulation.order({ units: [0], target: [2, 0] });
    simulation.editWalls({ add: [[2, 0]] });
    const copy = restored(simulation);
    const heard = listen(copy, "refusal");
    copy.think();
    expect(heard).toEqual([[0, "refusal", { command: "order", reason: "the target (2, 0) is inside a wall" }]]);
  });

  it("tells of the arrival of a unit that was giving way", () => {
    const units = [
      { start: [1, 0], goal: [2, 0] },
      { start: [0, 0], goal: [4, 0] },
    ];
    const simulation = new Simulation({ map: [".....", "@@@.@"], units });
    play(simulation, 2);
    const copy = restored(simulation);
    const heard = listen(copy, "arrival");
    play(copy, 6);
    expect(heard.map(([, , { unit }]) => unit)).toEqual([1, 0]);
  });

  it.each([
    [(saved) => saved.underWay.push(2), "a unit under way does not exist"],
    [(saved) => Object.assign(saved, { format: "other" }), "no saved simulation"],
    [(saved) => Object.assign(saved, { version: 2 }), "has version 2"],
    [(saved) => saved.state.lanes[0].troop.cells.fill(1), "two units share a cell"],
    [(saved) => saved.state.lanes[0].script[0].push(99), "outside the map"],
    [(saved) => delete saved.state.settings.moves, '"state.settings" lacks "moves"'],
  ])("is refused if it is damaged: %#", (damage, reason) => {
    const saved = JSON.parse(JSON.stringify(new Simulation(drawnSetup(["a.A", "b.B"]))));
    damage(saved);
    expect(() => Simulation.fromJSON(saved)).toThrow(reason);
  });
});

describe("a setup", () => {
  it.each([
    [{ move: 8 }, 'the setup has the unknown key "move"; the nearest known key is "moves"'],
    [
      { units: [{ start: [0, 0], peroid: 2 }] },
      '"units.0" has the unknown key "peroid"; the nearest known key is "period"',
    ],
    [{ strategies: { live: () => {} } }, 'cannot be named "live"'],
    [{ strategies: { constructor: () => {} } }, "a strategy's name is"],
    [{ strategies: { east: "east.js" } }, "expected an object of functions"],
  ])("is refused with %j", (keys, reason) => {
    expect(() => new Simulation({ map: ["..."], ...keys })).toThrow(InputError);
    expect(() => new Simulation({ map: ["..."], ...keys })).toThrow(reason);
  });

  it("may be any scene", () => {
    for (const { setup } of SCENES) {
      const simulation = new Simulation(setup);
      play(simulation, 2, { work: 5 });
      expect(simulation.turn).toBe(2);
    }
  });

  it("plays every lane as compare does", () => {
    const setup = drawnSetup(["a..@..B", ".......", "b..@..A"], {
      lanes: LANE_NAMES,
      events: [{ turn: 1, remove: [[3, 0]] }],
    });
    const simulation = new Simulation(setup);
    play(simulation, 3);
    for (const [name, { paths }] of Object.entries(compare({ ...setup, turns: 3 }).lanes)) {
      expect(simulation.positionsIn(name)).toEqual(paths.map((path) => path.at(-1)));
    }
  });

  it("needs the extras in a browser, for more than the live lane", () => {
    defaults.catalog = { lanes: { live } };
    onTestFinished(() => void Object.assign(defaults, { catalog: extras }));
    for (const keys of [{ lanes: ["local"] }, { saboteur: { budget: 1 } }]) {
      expect(() => new Simulation({ map: ["..."], ...keys })).toThrow("need the option { extras }");
      expect(new Simulation({ map: ["..."], ...keys }, { extras }).turn).toBe(0);
    }
  });
});

it("plans behind a port, for one simulation after another", async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const strategies = {
    still:
      () =>
      async ({ units }) =>
        units.map(({ cell }) => cell),
  };
  servePlanner(port2, { strategies });
  new Simulation(drawnSetup(["A.......a"]), { planner: port1 });
  const simulation = new Simulation({ ...drawnSetup(["a...", "...."]), strategies }, { planner: port1 });
  expect(simulation.think()).toBe(false);
  await simulation.order({ units: [0], target: [3, 0] });
  const repaired = new Promise((resolve) => simulation.on("repair", resolve));
  simulation.editWalls({ add: [[2, 0]] });
  await repaired;
  await expect.poll(() => simulation.race.lanes[1].steps).toBeDefined();
  for (let turn = 0; turn < 5; turn++) simulation.step({ mayWait: false });
  expect([simulation.positions, simulation.positionsIn("still")]).toEqual([[[3, 0]], [[0, 0]]]);
});
