// Holds each of the gallery's sentences true.
import { expect, test } from "vitest";
import { compare } from "../../shared/compare/compare.ts";
import { mainRegion } from "../../shared/scenes/floor.ts";
import { SCENES, sceneById } from "../../shared/scenes/scenes.ts";
import { solve } from "../../shared/solvers/solve.ts";
import { stateOf } from "../support/matches.ts";

/** Every search in these scenes ends in a proof long before this, so the results do not depend on the machine. */
const timeLimitMs = 50_000;
const SIMPLE = ["on-conflict", "periodic"];

function play(id, changes = {}, options = {}) {
  const { lanes, score, hindsight } = compare({ ...sceneById(id).setup, timeLimitMs, ...changes }, options);
  const scores = score.lanes.map((lane) => [lane.lane, { ...lane, ...lanes[lane.lane] }]);
  return { ...Object.fromEntries(scores), hindsight, atOrder: score.atOrder };
}

/** A lane that never arrives has lost to any that does. */
const costOf = (lane) => lane.cost ?? Infinity;
const turnAt = (path, point) => path.findIndex((cell) => `${cell}` === `${point}`);

/** Steps that undo the step before. */
function reversals({ paths }) {
  const steps = paths.map((path) => path.map(String).filter((cell, turn, all) => cell !== all[turn - 1]));
  return steps.flatMap((cells) => cells.filter((cell, at) => cell === cells[at - 2])).length;
}

test.each(SCENES)("$id is a valid match, built afresh each time", (scene) => {
  expect(stateOf(scene.setup).lanes[0].name).toBe("live");
  expect(scene.setup).toEqual(scene.setup);
  expect(scene.setup.units).not.toBe(scene.setup.units);
});

test("welcome: live mends its plan and is home within ten seconds, while the simple lanes are still out", () => {
  const scene = play("welcome");
  expect(scene.atOrder.status).toBe("optimal");
  expect(scene.live).toMatchObject({ state: "arrived", replans: 1 });
  expect(scene.live.lastArrival).toBeLessThan(45);
  for (const lane of SIMPLE) {
    expect(costOf(scene[lane])).toBeGreaterThan(1.2 * scene.live.cost);
    expect(scene[lane].stuck ? Infinity : scene[lane].lastArrival).toBeGreaterThan(scene.live.lastArrival + 5);
  }
});

test("two-by-two: one unit waits, and the best plan costs 3", () => {
  const { live, hindsight } = play("two-by-two");
  expect(live.paths.map((path) => path.length - 1).sort()).toEqual([1, 2]);
  expect(hindsight).toMatchObject({ status: "optimal", cost: 3 });
});

test("corridor: live uses the bay and arrives, while on-conflict walks past it and deadlocks", () => {
  const scene = play("corridor");
  const bay = [4, 1];
  expect(scene.live.state).toBe("arrived");
  expect(scene.live.paths.filter((path) => turnAt(path, bay) >= 0)).toHaveLength(1);
  expect(scene["on-conflict"].stuck.kind).toBe("deadlock");
  for (const path of scene["on-conflict"].paths) expect(path.at(-1)[0]).toBeGreaterThan(bay[0]);
});

test("door: in live one squad passes and then the other, and the simple lanes lose time", () => {
  const scene = play("door");
  const passing = scene.live.paths.map((path) => turnAt(path, [8, 4]));
  const [west, east] = [passing.slice(0, 3), passing.slice(3)];
  expect(Math.max(...west) < Math.min(...east) || Math.max(...east) < Math.min(...west)).toBe(true);
  for (const lane of SIMPLE) expect(costOf(scene[lane])).toBeGreaterThan(scene.live.cost);
});

test("crossroads: live costs less than the simple lanes", () => {
  const scene = play("crossroads");
  for (const lane of SIMPLE) expect(costOf(scene[lane])).toBeGreaterThan(scene.live.cost);
});

test("bridge: every lane comes up to the near bridge and turns back, and hindsight takes the far one at once", () => {
  const scene = play("bridge");
  const { lanes, events } = sceneById("bridge").setup;
  expect(scene.hindsight.cost).toBe(play("bridge", { events: [{ ...events[0], turn: 0 }], lanes: ["live"] }).live.cost);
  for (const lane of lanes) {
    expect(scene[lane].paths.some((path) => turnAt(path, [10, 9]) >= 0)).toBe(true);
    expect(scene[lane].paths.every((path) => turnAt(path, [12, 1]) >= 0)).toBe(true);
    expect(scene[lane].cost).toBeGreaterThan(scene.hindsight.cost);
  }
});

test("speeds: in live the fast units pass first, and in the simple lanes they follow a slow one", () => {
  const scene = play("speeds");
  const { units } = sceneById("speeds").setup;
  const passing = (lane, slow) =>
    scene[lane].paths.filter((_, unit) => units[unit].period > 1 === slow).map((path) => turnAt(path, [10, 3]));
  expect(Math.max(...passing("live", false))).toBeLessThan(Math.min(...passing("live", true)));
  for (const lane of SIMPLE)
    expect(Math.min(...passing(lane, false))).toBeGreaterThan(Math.min(...passing(lane, true)));
});

test("warehouse: the simple lanes keep backing out, and live costs less", () => {
  const scene = play("warehouse");
  for (const lane of SIMPLE) {
    expect(reversals(scene[lane])).toBeGreaterThan(reversals(scene.live) + 5);
    expect(costOf(scene[lane])).toBeGreaterThan(scene.live.cost);
  }
});

test("crowd: five hundred units get a plan that stands above its lower bound", () => {
  const { map, units } = sceneById("crowd").setup;
  const { status, paths, cost, lowerBound } = solve({ map, units, stopAtFirst: true, timeLimitMs });
  expect(status).toBe("feasible");
  expect(paths.filter((path) => `${path[1]}` !== `${path[0]}`).length).toBeGreaterThan(400);
  expect(paths).toHaveLength(500);
  expect(cost).toBeGreaterThan(lowerBound);
});

test("deliveries: learned delivers more than local", () => {
  const { local, learned } = play("deliveries", { lanes: ["local", "learned"], turns: 300 });
  expect(learned.deliveries).toBeGreaterThan(1.1 * local.deliveries);
});

test("fog: live turns at once, but local walks until it sees the door", () => {
  const scene = play("fog");
  const deepest = ({ paths }) =>
    Math.max(...paths.flat().flatMap(([x, y]) => (x < 20 && (y === 4 || y === 5) ? x : [])));
  expect(deepest(scene.live)).toBeLessThanOrEqual(3);
  expect(deepest(scene.local)).toBe(19 - 3);
  expect(scene.local.state).toBe("arrived");
});

test("saboteur: the units take longer, and no goal is ever sealed off", () => {
  const { units } = sceneById("saboteur").setup;
  const onTurn = ({ race: { grid } }) => {
    const floor = new Set(mainRegion(grid));
    expect(units.filter(({ goal }) => !floor.has(grid.cellAt(goal)))).toEqual([]);
  };
  const left = play("saboteur", { lanes: ["live"], saboteur: undefined });
  const hindered = play("saboteur", { lanes: ["live"], timeLimitMs: 300 }, { onTurn });
  expect(hindered.live.cost).toBeGreaterThan(left.live.cost);
});
