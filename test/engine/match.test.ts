import { describe, expect, it } from "vitest";
import { readRecording } from "../../shared/compare/recording/read-recording.ts";
import { momentAt } from "../../shared/compare/recording/replay.ts";
import { extras } from "../../shared/engine/extras.ts";
import { Planner } from "../../shared/engine/planner/planner.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { squadUnits } from "../../shared/scenes/placement.ts";
import { drawnSetup, openMatch } from "../support/matches.ts";

const FIELD = ["a.......", "b.......", "........"];

describe("an order", () => {
  it("gives its units the nearest unclaimed cells, on a proven plan", async () => {
    const { match, settled, play, positions } = openMatch(drawnSetup(["a.....c.", "b......."]));
    await settled(match.simulation.order({ units: [0, 1], target: [7, 0] }));
    expect(match.score().verdict).toMatchObject({ state: "optimal", fromTurn: 0 });
    const { cost } = match.score().verdict;
    play(15);
    expect(positions().map(String).sort()).toEqual(["6,0", "7,0", "7,1"]);
    expect(match.score()).toMatchObject({
      atOrder: { status: "optimal", cost },
      lanes: { 0: { state: "arrived", cost } },
    });
  });

  it("of a large squad has a plan at once, and takes goals that count queueing if nobody has moved by then", async () => {
    const map = generateMap("random", { width: 32, height: 32, seed: 1 });
    const units = squadUnits(map, 30, { seed: 1 });
    const setup = { map, units: units.map(({ start }) => ({ start })), lanes: ["live"], timeLimitMs: 60_000 };
    const hasty = () => {
      const opened = openMatch(setup);
      opened.match.simulation.order({ units: [...units.keys()], target: units[0].goal });
      opened.workUntil(() => opened.race.round.number === 2);
      return { ...opened, homes: [...opened.match.race.live.units.homes] };
    };
    const patient = hasty();
    const first = patient.match.race.live.projected;
    patient.planner.workFor();
    expect(patient.match.score()).toMatchObject({ round: 2, verdict: { state: "optimal" } });
    expect(patient.match.race.live.projected).toBeLessThan(first);
    expect(patient.match.race.live.units.homes).not.toEqual(patient.homes);

    const hurried = hasty();
    hurried.match.simulation.step({ mayWait: false });
    for (let slice = 0; slice < 200; slice++) hurried.planner.work();
    expect(hurried.match.race.live.units).toMatchObject({ age: 1, homes: hurried.homes });
  });

  it.each([
    [["a.@."], [0], [3, 0], "walled off"],
    [["a.@."], [0], [2, 0], "inside a wall"],
    [["a.b."], [0], [3, 0], "no room"],
    [["a..."], [4], [3, 0], "no unit 4"],
  ])("on %j for %j to %j is refused, and changes nothing", async (rows, units, target, reason) => {
    const { match, settled, play } = openMatch(drawnSetup(rows));
    play(1);
    const before = match.save();
    await expect(settled(match.simulation.order({ units, target }))).rejects.toThrow(reason);
    expect(match.save()).toEqual(before);
  });

  it("goes ahead without a unit that is just vanishing", async () => {
    const { match, settled, play, positions } = openMatch(drawnSetup(["aA..", "b..B"], { arrival: "vanish" }));
    play(1);
    await settled(match.simulation.order({ units: [0, 1], target: [0, 1] }));
    play(1);
    expect(positions()).toEqual([null, [0, 1]]);
  });

  it("is not overtaken by the stop that follows it", async () => {
    const { match, settled, play, positions } = openMatch(drawnSetup(FIELD));
    await settled(
      Promise.all([match.simulation.order({ units: [0], target: [7, 0] }), match.simulation.stop({ units: [0] })]),
    );
    play(5);
    expect(positions()[0]).toEqual([0, 0]);
  });

  it("starts one turn late in all lanes, at no cost, if its proof is not in", () => {
    const { match, play, positions, lane } = openMatch(drawnSetup(["a..A"]));
    match.simulation.step();
    expect(positions()).toEqual([[0, 0]]);
    play(3);
    expect([lane("live").cost, lane("periodic").cost, match.score().startTurn]).toEqual([3, 3, 1]);
  });

  it("holds its units while the planner is silent, and counts those turns", () => {
    const { match, play, lane } = openMatch(drawnSetup(["a..A"]));
    for (let turn = 0; turn < 4; turn++) match.simulation.step();
    play(4);
    for (const name of ["live", "on-conflict"]) expect(lane(name)).toMatchObject({ cost: 6, held: 3 });
    expect(match.score()).toMatchObject({ verdict: { state: "optimal", fromTurn: 4 }, atOrder: { cost: 3 } });
  });

  it("can be queued behind another without ending the round", async () => {
    const { match, settled, play, positions, lane } = openMatch(drawnSetup(["a...A", "....."]));
    play(1);
    await settled(match.simulation.order({ units: [0], target: [0, 1], queue: true }));
    play(10);
    expect(positions()).toEqual([[0, 1]]);
    expect([match.score().round, lane("live").cost, lane("periodic").deliveries]).toEqual([1, 9, 2]);
    expect(match.score().verdict.state).toBe("rolling");
  });
});

describe("a wall", () => {
  it("that cuts a unit off from its delivery leaves it the goal that a player queued", async () => {
    const { match, settled, play } = openMatch(drawnSetup(["a......."], { arrival: "vanish", deliveries: true }));
    await settled(match.simulation.order({ units: [0], target: [7, 0], queue: true }));
    match.simulation.editWalls({ add: [[1, 0]] });
    play(5);
    expect(match.race.live.units.goals[0].at(-1)).toBe(7);
  });

  it("that cuts a unit off leaves the optimum from there no dearer than the repair, however late it is found", () => {
    const rows = ["a.......A", ".........", "B.......b", "@@@@@@@@@", "c...C...."];
    const { match, planner, play } = openMatch(drawnSetup(rows, { lanes: ["live"] }));
    play(1);
    match.simulation.editWalls({ add: [0, 2, 4].map((y) => [3, y]) });
    while (match.score().verdict.state !== "repaired") planner.work();
    match.simulation.step();
    match.simulation.step();
    planner.workFor();
    const { verdict, fromHere } = match.score();
    expect(verdict.blocked).toBe(1);
    expect(fromHere).toMatchObject({ status: "optimal", cost: verdict.cost });
  });

  it("is repaired around, and the repair is set beside the optimum from there", () => {
    const { match, play, events } = openMatch(drawnSetup(["a......A", "........", "b......B"]));
    play(2);
    match.simulation.editWalls({ add: [[4, 0]] });
    play(0);
    const { verdict, fromHere, hindsight, atOrder } = match.score();
    expect(verdict).toMatchObject({ state: "repaired", cost: 16 });
    expect([atOrder.cost, fromHere.cost, hindsight.cost]).toEqual([14, 16, 16]);
    expect(events.find(({ lane, cause }) => lane?.name === "live" && cause === "edit").changed).toEqual([0]);
  });

  it("that touches no route leaves the proof standing", () => {
    const { match, play } = openMatch(drawnSetup(["a......A", "........"]));
    play(2);
    match.simulation.editWalls({ add: [[4, 1]] });
    play(0);
    expect(match.score().verdict).toMatchObject({ state: "optimal", fromTurn: 0 });
  });

  it("holds a unit at once, before any repair", () => {
    const { match, play, positions } = openMatch(drawnSetup(["a..A", "...."]));
    play(1);
    match.simulation.editWalls({ add: [[2, 0]] });
    match.simulation.step();
    expect(positions()).toEqual([[1, 0]]);
    play(6);
    expect(positions()).toEqual([[3, 0]]);
  });

  it("that leaves two units no room to pass blocks one of them, until it goes", () => {
    const { match, play, lane } = openMatch(drawnSetup(["aB.....Ab", "@@@@.@@@@"]));
    play(1);
    match.simulation.editWalls({ add: [[4, 1]] });
    play(12);
    expect(lane("live").stuck.kind).toBe("cut off");
    match.simulation.editWalls({ remove: [[4, 1]] });
    play(20);
    expect(lane("live").state).toBe("arrived");
  });
});

describe("a round", () => {
  it("that is cut short scores its cost so far plus the distance left", async () => {
    const { match, settled, play } = openMatch(drawnSetup(["a@A", ".@.", "..."]));
    play(2);
    await match.simulation.stop({ units: [0] });
    settled();
    expect(match.history.past).toMatchObject([{ cutShort: true, lanes: { 0: { cost: 2, projected: 6 } } }]);
    expect(match.totals()[0]).toMatchObject({ lane: "live", rounds: 1, cost: 6 });
  });

  it("begins with every lane on the live lane's cells", async () => {
    const { match, play, positions } = openMatch(drawnSetup(["aB......Ab", "@@.@@@@@@@"]));
    play(8);
    expect(positions(3)).not.toEqual(positions());
    await match.simulation.remove({ units: [1] });
    expect(positions(3)).toEqual(positions());
    expect(await match.simulation.command("spawn", { cells: [[9, 0]] }, "ada")).toEqual([1]);
    expect(match.race.owners).toEqual([null, "ada"]);
  });

  it("plays an imported plan as a lane", () => {
    const plan = [[0, 0, 1, 2].map((x) => [x, 0])];
    const { play, lane } = openMatch(drawnSetup(["a.A"], { plan }));
    play(4);
    expect([lane("live").cost, lane("imported").cost]).toEqual([2, 3]);
  });
});

it("carries on with a new planner when the old one dies with an order in hand", async () => {
  const { match, positions } = openMatch(drawnSetup(FIELD));
  const order = match.simulation.order({ units: [0], target: [3, 0] });
  const planner = new Planner();
  match.simulation.reconnect((receive) => planner.open(receive, extras));
  for (let turn = 0; turn < 4; turn++) {
    planner.workFor();
    match.simulation.step();
  }
  await order;
  expect(positions()[0]).toEqual([3, 0]);
});

it("a packed crowd on a large map is dealt its deliveries over several turns, and replays so", () => {
  const units = Array.from({ length: 600 }, (_, unit) => ({ start: [unit % 25, Math.floor(unit / 25)] }));
  const { match } = openMatch({ map: Array(300).fill(".".repeat(300)), units, lanes: ["live"], deliveries: true });
  const carriers = () => match.race.live.units.pool.carriers.size;
  expect(carriers()).toBeLessThan(600);
  for (let turn = 0; turn < 2; turn++) match.simulation.step({ mayWait: false });
  expect(carriers()).toBe(600);
  const [replayed] = momentAt(readRecording(JSON.stringify(match.recording())), 2).lanes;
  expect(replayed.units.goals).toEqual(match.race.live.units.goals);
});
