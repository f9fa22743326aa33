import { describe, expect, it } from "vitest";
import { Environment } from "../../shared/index.ts";
import { drawnSetup } from "../support/matches.ts";

const [WAIT, UP, DOWN, LEFT, RIGHT] = [0, 1, 2, 3, 4];
const picture = (layer) => layer.map((row) => row.join(""));

/** Follows the hints to the episode's end. */
function followHints(environment, seed?) {
  let result = environment.reset(seed);
  const steps = [];
  while (environment.agents.length > 0) {
    result = environment.step(Object.fromEntries(environment.agents.map((id) => [id, result.observations[id].hint])));
    steps.push(result);
  }
  const reward = steps.flatMap(({ rewards }) => Object.values(rewards)).reduce((sum, each) => sum + each, 0);
  return { steps, reward };
}

describe("the environment", () => {
  it("shows a unit the walls, the units and its goal clamped to the window, with the first step of its route", () => {
    const { observations } = new Environment(drawnSetup(["a@...A", ".b...."], { radius: 1 })).reset();
    const { layers, ...rest } = observations.unit_0;
    expect(layers.map(picture)).toEqual([
      ["111", "101", "100"],
      ["000", "010", "001"],
      ["000", "001", "000"],
    ]);
    expect(rest).toEqual({ position: [0, 0], goal: [5, 0], hint: DOWN, distance: 7, canStep: true });
  });

  it("numbers its actions wait, up, down, left, right, and then the diagonals", () => {
    const environment = new Environment(drawnSetup(["....", ".a..", "...A"], { moves: 8 }));
    const reached = [WAIT, UP, DOWN, LEFT, RIGHT, 5, 6, 7, 8].map((action) => {
      environment.reset();
      return environment.step({ unit_0: action }).observations.unit_0.position.join("");
    });
    expect(reached).toEqual(["11", "10", "12", "01", "21", "00", "20", "02", "22"]);
  });

  it("holds units that would swap or leave the map", () => {
    const environment = new Environment(drawnSetup(["BabA", "c..C"]));
    environment.reset();
    const { infos, observations } = environment.step({ unit_0: RIGHT, unit_1: LEFT, unit_2: LEFT });
    expect(Object.values(infos).map(({ held }) => held)).toEqual([true, true, true]);
    expect(observations.unit_2.position).toEqual([0, 1]);
  });

  it("rewards each arrival, and takes a unit that vanishes out of play", () => {
    const { steps } = followHints(new Environment(drawnSetup(["aA.", "b.B"], { arrival: "vanish" })));
    expect(steps).toMatchObject([
      { rewards: { unit_0: 1, unit_1: 0 }, terminated: { unit_0: true, unit_1: false } },
      { rewards: { unit_1: 1 }, terminated: { unit_1: true }, truncated: { unit_1: false } },
    ]);
    expect(Object.keys(steps[1].observations)).toEqual(["unit_1"]);
  });

  it("plays scripted edits and the saboteur, and truncates an episode that runs too long", () => {
    const setup = drawnSetup(["a.......A", "...@@@...", "...@@@...", "........."]);
    expect(followHints(new Environment({ ...setup, saboteur: { budget: 1 } })).steps).toHaveLength(14);
    const { steps } = followHints(new Environment({ ...setup, events: [{ turn: 1, add: [[8, 0]] }], turns: 5 }));
    expect(steps[4]).toMatchObject({ truncated: { unit_0: true }, observations: { unit_0: { distance: null } } });
  });

  it("makes the same episode from the same seed, and a new one without", () => {
    const setup = { map: { kind: "rooms", width: 15, height: 15 }, units: 1, deliveries: true, turns: 80, radius: 1 };
    const environment = new Environment(setup);
    const first = followHints(environment, 3);
    expect(first.reward).toBeGreaterThan(2);
    expect(followHints(environment)).not.toEqual(first);
    expect(followHints(environment, 3)).toEqual(first);
  });

  it("gives a unit another job once a wall cuts it off from its own", () => {
    const setup = { map: Array(3).fill("........"), units: [{ start: [0, 1] }], deliveries: true, turns: 120 };
    const wall = { turn: 1, add: [0, 1, 2].map((y) => [3, y]) };
    for (const seed of [0, 1, 2]) {
      const environment = new Environment({ ...setup, events: [wall] });
      environment.reset(seed);
      const cutOff = Array.from({ length: 10 }, () => environment.step({}).observations.unit_0.distance === null);
      expect(cutOff.filter(Boolean).length).toBeLessThanOrEqual(1);
    }
  });

  it("refuses bad input by name, and carries on", () => {
    const environment = new Environment(drawnSetup(["aA"]));
    expect(() => environment.step({})).toThrow("call reset");
    environment.reset();
    expect(() => environment.step({ unit_0: 5 })).toThrow("unit_0's action is 5");
    expect(() => environment.step({ unit_7: 0 })).toThrow('no agent "unit_7"');
    expect(() => environment.reset(-1)).toThrow('"seed" is -1');
    expect(environment.step({ unit_0: RIGHT }).terminated).toEqual({ unit_0: true });
    const wide = new Environment({ map: { kind: "open", width: 20, height: 20 }, units: 200, radius: 64 });
    expect(() => wide.reset()).toThrow('smaller "radius"');
  });
});
