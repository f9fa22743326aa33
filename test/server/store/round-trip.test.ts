// Whatever a match is told to do, what it writes reads back: as a recording, and as a room's save.

import { deepStrictEqual } from "node:assert";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { fromParts, toParts } from "../../../server/store/save-format.ts";
import { Match } from "../../../shared/compare/match.ts";
import { readRecording } from "../../../shared/compare/recording/read-recording.ts";
import { checkRecording, stateAt } from "../../../shared/compare/recording/replay.ts";
import { extras } from "../../../shared/engine/extras.ts";
import { LANE_NAMES } from "../../../shared/strategies/built-in.ts";
import { NO_WEIGHTS } from "../../../shared/strategies/learned/weights.ts";
import { Grid } from "../../../shared/world/grid.ts";
import { InputError } from "../../../shared/world/input-error.ts";
import { LIMITS } from "../../../shared/world/limits.ts";
import { Random } from "../../../shared/world/random.ts";
import { drawnSetup, openMatch, stateOf } from "../../support/matches.ts";

const ROOM = { title: "", public: false, scene: "", paused: true, turnMs: 200, host: "", players: [], removed: [] };

/** Without the fields that are undefined. Node's comparison is used since it is several times quicker than `toEqual`. */
const asJson = (value) => JSON.parse(JSON.stringify(value));
const expectSame = (actual, expected) => deepStrictEqual(asJson(actual), asJson(expected));

/** Plans are not saved, so the verdict on them goes. A saboteur's count only matters if it is for the present round. */
const lasting = ({ verdict: _, saboteur, ...state }) => ({
  ...state,
  saboteur: saboteur && { ...saboteur, round: 0, spent: saboteur.round === state.round.round ? saboteur.spent : 0 },
});

function expectRoundTrip(match, origin) {
  const written = match.recording();
  // The reader forgives a shared home, since older files have them.
  for (const { troop } of [...written.state.lanes, { troop: written.state.round.start }]) {
    const homes = troop.homes.filter((home) => home >= 0);
    expect([...new Set(homes)]).toEqual(homes);
  }
  const recording = readRecording(JSON.stringify(written));
  checkRecording(recording);
  expectSame(recording, written);
  const reopened = new Match(recording, { catalog: extras, planner: () => () => {} });
  expectSame(lasting(reopened.save()), lasting(written.state));

  const save = { room: ROOM, origin, recording: written };
  const parts = toParts(save)
    .entries()
    .map(([name, { value }]) => [name, JSON.stringify(value)]);
  expectSame(fromParts(Object.fromEntries(parts)), save);
  return recording;
}

function dice(seed) {
  const random = new Random(seed);
  const pick = (items) => items[random.below(items.length)];
  const chance = (odds) => random.float() < odds;
  const some = (most, make) => Array.from({ length: random.below(most + 1) }, make);
  const saboteur = () => ({ budget: pick([1, 2, 8]), form: pick(["greedy", "trained"]), every: pick([1, 4]) });
  const lanes = () => (chance(0.2) ? LANE_NAMES : LANE_NAMES.filter(() => chance(0.25)));
  return { random, pick, chance, some, saboteur, lanes };
}

function randomSetup({ random, pick, chance, some, saboteur, lanes }) {
  // An order of more than 24 units gets its goals twice.
  const crowd = chance(0.05);
  const [width, height] = crowd ? [7, 6] : [2 + random.below(3), 1 + random.below(3)];
  const walls = Uint8Array.from({ length: width * height }, (_, cell) => (cell > 0 && chance(0.1) ? 1 : 0));
  const grid = new Grid(width, height, walls, pick([4, 4, 8]));
  const points = [...walls.keys()].map((cell) => grid.point(cell));
  const floor = points.filter((_, cell) => !walls[cell]);
  const [starts, goals] = [random.shuffle([...floor]), random.shuffle([...floor])];
  const [shared, slow, imported] = [chance(0.6), chance(0.25), chance(0.2)];
  const units = starts.slice(0, crowd ? 26 : pick([1, 3, 4, 4, 5])).map((start, unit) => ({
    start,
    goal: chance(0.2) ? undefined : goals[shared ? random.below(Math.min(3, goals.length)) : unit],
    then: shared ? some(chance(0.5) ? 0 : 2, () => pick(floor)) : undefined,
    period: slow ? pick([1, 2, 3]) : 1,
  }));
  const event = () => ({
    turn: random.below(8),
    add: some(1, () => pick(points)),
    remove: some(2, () => pick(points)),
  });
  const setup = {
    map: grid.toRows(),
    moves: grid.moves,
    arrival: pick(["stay", "stay", "vanish"]),
    units,
    events: chance(0.3) ? some(4, event) : [],
    lanes: ["live", ...lanes()],
    deliveries: chance(0.15),
    sight: pick([undefined, 1, 3]),
    saboteur: chance(0.25) ? saboteur() : undefined,
    seed: pick([0, 7, 0.5, 2 ** 53, 1e300]),
    // Some of these boards have no plan, and no quick proof of that.
    timeLimitMs: 4,
  };
  return imported ? { ...setup, plan: randomPlan(grid, units, pick) } : setup;
}

/** Each unit in turn takes a step to a free cell, if it can. The plan is legal, and seldom reaches the goals. */
function randomPlan(grid, units, pick) {
  const cells = units.map(({ start }) => grid.cellAt(start));
  return units.map(({ start, goal = start }, unit) => {
    const free = [...grid.walls.keys()].filter((cell) => grid.allows(cells[unit], cell) && !cells.includes(cell));
    if (free.length === 0 || goal === start) return [start];
    cells[unit] = pick(free);
    return [...Array(3 * (unit + 1)).fill(start), grid.point(cells[unit])];
  });
}

async function playAtRandom(seed) {
  const luck = dice(seed);
  const { random, pick, chance, some, saboteur, lanes } = luck;
  let origin = stateOf(randomSetup(luck));
  let { match, planner } = openMatch(origin);
  let recording = expectRoundTrip(match, origin);
  const failures = [];
  const give = (command) => command.catch((error) => error instanceof InputError || failures.push(error));
  const point = () => {
    const { cells, homes } = match.race.live.units;
    const cell = chance(0.4) ? pick([...cells, ...homes]) : -1;
    return match.race.grid.point(cell >= 0 ? cell : random.below(match.race.grid.size));
  };
  const units = () =>
    chance(0.5) ? match.race.live.units.ids() : match.race.live.units.ids().filter(() => chance(0.5));
  const by = () => pick([undefined, "ada"]);
  const reopen = (from) => {
    match.simulation.close();
    ({ match, planner } = openMatch(from));
  };
  const common = [
    () => give(match.simulation.command("order", { units: units(), target: point() }, by())),
    () => give(match.simulation.order({ units: units(), target: point(), queue: true })),
    () => match.simulation.editWalls({ add: some(1, point), remove: some(3, point) }),
    () => match.simulation.step({ mayWait: chance(0.5) }),
    () => match.simulation.step({ mayWait: chance(0.5) }),
    () => match.simulation.step({ mayWait: chance(0.5) }),
  ];
  const rare = [
    () => give(match.simulation.stop({ units: units() })),
    () =>
      give(match.simulation.command("spawn", { cells: [point(), ...some(1, point)], period: pick([1, 1, 2]) }, by())),
    () => give(match.simulation.remove({ units: [pick(units())] })),
    () => give(match.simulation.setDeliveries(chance(0.5))),
    () => match.simulation.setLanes(lanes()),
    () => match.simulation.configure(pick([{ sight: 2 }, { sight: null }, { weights: NO_WEIGHTS }, { weights: null }])),
    () => match.simulation.configure({ saboteur: chance(0.6) ? saboteur() : null }),
    () => match.simulation.reconnect((receive) => planner.open(receive, extras)),
    () => reopen(recording),
    () => {
      const [first, last] = [recording.segments[0].turn, recording.state.turn];
      if (chance(0.7)) origin = stateAt(recording, first + random.below(last - first + 1));
      reopen(origin);
    },
  ];
  const promptness = pick([0.2, 0.7, 1]);
  for (let action = 0; action < 25; action++) {
    // A queued order comes first more often than not, while the setup's shared goals are still ahead.
    (action === 0 && chance(0.5) ? common[1] : pick(chance(0.7) ? common : rare))();
    recording = expectRoundTrip(match, origin);
    const slices = chance(promptness) ? Infinity : random.below(4);
    let worked = 0;
    while (worked < slices && planner.work({ counted: true })) worked++;
    if (worked > 0) recording = expectRoundTrip(match, origin);
  }
  match.simulation.close();
  await null;
  expect(failures).toEqual([]);
}

it("after every command, a match reads back as it was written", { timeout: 600_000 }, async () => {
  const numRuns = Math.ceil(fc.readConfigureGlobal().numRuns / 5);
  await fc.assert(fc.property(fc.noBias(fc.noShrink(fc.nat())), playAtRandom), { numRuns });
});

function opened(setup) {
  const origin = stateOf(setup);
  const { match, ...rest } = openMatch(origin);
  return { match, ...rest, readsBack: () => expectRoundTrip(match, origin) };
}

it("an order queued behind a shared goal gives each unit a home of its own", async () => {
  const units = [
    { start: [0, 1], goal: [1, 1], then: [] },
    { start: [2, 0], goal: [1, 1] },
    { start: [1, 0], goal: [2, 0] },
    { start: [0, 0], goal: [1, 0] },
  ];
  const { match, settled, readsBack } = opened({ map: ["...", "..."], units });
  await settled(match.simulation.order({ units: [0, 1, 2, 3], target: [2, 0], queue: true }));
  expect(new Set(readsBack().state.lanes[0].troop.homes).size).toBe(4);
});

it("a time limit without end reads back, and a seed without end is refused", () => {
  const { readsBack } = opened(drawnSetup(["a.A"], { timeLimitMs: Infinity }));
  expect(readsBack().state.settings.timeLimitMs).toBeGreaterThan(1e15);
  expect(() => stateOf(drawnSetup(["a.A"], { seed: Infinity }))).toThrow('"seed" is Infinity');
});

it("a queue is full when it is full in any lane", async () => {
  const then = Array.from({ length: LIMITS.queuedGoals }, (_, goal) => [goal % 2, 0]);
  const units = [{ start: [0, 0], goal: [1, 0], then }];
  const plan = [[[0, 0]]];
  const { match, settled, play, readsBack } = opened({ map: ["..."], units, plan, lanes: ["live"] });
  play(3);
  expect(match.race.lanes.map(({ units }) => units.goals[0].length > LIMITS.queuedGoals)).toEqual([false, true]);
  await expect(settled(match.simulation.order({ units: [0], target: [2, 0], queue: true }))).rejects.toThrow(
    "goals queued, which is the limit",
  );
  readsBack();
});

it("a match with more rounds than are listed reads back", async () => {
  const { match, settled, play, readsBack } = opened(drawnSetup(["a..."], { lanes: ["live", "periodic"] }));
  for (let round = 0; round < 55; round++) {
    await settled(match.simulation.order({ units: [0], target: [round % 2 ? 0 : 3, 0] }));
    play(1 + (round % 4));
  }
  const { past, earlier } = readsBack().state;
  expect([past.length, earlier[0].rounds]).toEqual([50, 4]);
});

it("a match at the limit of units reads back, and uses their ids again", async () => {
  const units = Array.from({ length: LIMITS.units }, (_, unit) => ({ start: [unit % 100, Math.floor(unit / 100)] }));
  const { match, readsBack } = opened({ map: Array(101).fill(".".repeat(100)), units, lanes: ["live"] });
  await expect(match.simulation.spawn({ cells: [[0, 100]] })).rejects.toThrow("too many");
  await match.simulation.remove({ units: [LIMITS.units - 1] });
  expect(await match.simulation.spawn({ cells: [[0, 100]] })).toEqual([LIMITS.units - 1]);
  expect(readsBack().state.owners).toHaveLength(LIMITS.units);
});
