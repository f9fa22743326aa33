import { describe, expect, it } from "vitest";
import { readRecording } from "../../../shared/compare/recording/read-recording.ts";
import { checkRecording } from "../../../shared/compare/recording/replay.ts";
import { GALLERY } from "../../../shared/scenes/gallery.ts";
import { generateMap } from "../../../shared/scenes/maps.ts";
import { scatterUnits } from "../../../shared/scenes/placement.ts";
import { LIMITS } from "../../../shared/world/limits.ts";
import { drawnSetup } from "../../support/matches.ts";
import * as servers from "../../support/servers.ts";
import { drawnRoom, enter, eventually, expectServerState, outline, stepToTheEnd } from "../../support/servers.ts";

const server = servers.serverForFile({ messagesPerSecond: 100_000 });
const FIELD = ["a.........", "..........", "..........", "..........", ".........."];

it("a guest sees the host's unit walk to its target around a new wall, and hears of every turn", async () => {
  const at = { url: server.url.replace("http", "ws") };
  const map = Array(5).fill("..........");
  const host = await enter(at, { create: { map, units: [{ start: [0, 0] }], turnMs: 10 } });
  const guest = await enter(at, { roomId: host.roomId });
  expect(guest.positions).toEqual([[0, 0]]);
  const turns = [{ turn: guest.turn, positions: guest.positions }];
  guest.onTurn((turn) => turns.push(turn));
  await guest.editWalls({ add: [[5, 4]], remove: [] });
  await host.order({ units: [0], target: [9, 4] });
  await eventually(() => expect(guest.positions).toEqual([[9, 4]]));
  expect(turns.map(({ turn }) => turn - turns[0].turn)).toEqual([...turns.keys()]);
  expect(new Set(turns.map(({ positions }) => String(positions))).size).toBe(14);
  expect(turns.map(({ positions }) => positions[0])).not.toContainEqual([5, 4]);
});

it("a late joiner sees the present, and stays in step", async () => {
  const host = await drawnRoom(server, ["a.b.....", "...@....", "c......."], { moves: 8, arrival: "vanish" });
  await host.spawn({ cells: [[1, 1]], period: 2 });
  await host.order({ units: [0, 1, 3], target: [7, 1] });
  await host.editWalls({ add: [[5, 0]] });
  await eventually(() => expect(host.score.verdict.state).not.toBe("planning"));
  await host.step();
  const guest = await enter(server, { roomId: host.roomId });
  await expectServerState(guest);
  await stepToTheEnd(host);
  await host.step();
  await expectServerState(guest);
  expect(guest.positions).toEqual([null, null, [0, 2], null]);
});

it.each([
  ["order", { units: [0], target: [4, 0] }, "walled off"],
  ["order", { units: [7], target: [1, 0] }, "there is no unit 7"],
  ["order", { units: [0], target: [1.5, 0] }, "two whole numbers"],
  ["order", { units: [0], target: [1, 0], queue: "yes" }, '"queue" is "yes"; expected true or false'],
  ["order", null, "the request is null; expected an object"],
  ["spawn", { cells: [[0, 0]] }, "already a unit"],
  ["stop", { units: "all" }, "expected a list of unit ids"],
  ["editWalls", { add: [[1, 0]], remove: [[9, 9]] }, "outside the 5×1 map"],
  ["editWalls", { add: Array(70_000).fill([1, 0]) }, "too many for one edit"],
  ["setSpeed", 1, "from 10 to 10000"],
  ["setLanes", ["best"], '"lanes" has "best"'],
  ["configure", { sight: -1 }, '"sight" is -1'],
  ["load", { map: ["..", "."] }, "map row 1"],
  ["load", { map: ["."], timeLimitMs: 1e9 }, "in a room the limit is"],
  ["load", { scene: "moon" }, '"scene" is "moon"'],
  ["load", { recording: '{"format":"muster-recording","version":99}' }, "a version 99 recording"],
  ["setRoom", { title: "x".repeat(200) }, "at most 80 characters"],
])("refusal %#: %s gets its reason, and changes nothing", async (command, payload, reason) => {
  const host = await drawnRoom(server, ["a..@."]);
  const before = outline(host);
  await expect(host[command](payload)).rejects.toThrow(reason);
  await expectServerState(host);
  expect(outline(host)).toEqual(before);
});

it("a room that cannot be made, or found, is refused with the reason", async () => {
  await expect(enter(server, { create: { map: ["@"], units: [{ start: [0, 0] }] } })).rejects.toThrow("inside a wall");
  await expect(enter(server, { roomId: "nowhere" })).rejects.toMatchObject({
    code: 404,
    message: expect.stringContaining("no such room"),
  });
});

describe("the host", () => {
  it("resets to the board as it was loaded, and keeps the lanes and settings", async () => {
    const host = await drawnRoom(server, FIELD);
    await host.setLanes(["live", "local"]);
    await host.configure({ sight: 3 });
    const loaded = outline(host);
    await host.order({ units: [0], target: [3, 3] });
    await host.editWalls({ add: [[1, 1]] });
    await stepToTheEnd(host);
    await host.reset();
    expect(outline(host)).toEqual(loaded);
    const turns: number[] = [];
    host.onTurn(({ turn }) => turns.push(turn));
    await host.step();
    expect(turns).toEqual([1]);
  });

  it("loads every scene of the gallery, with its sentence", async () => {
    const host = await drawnRoom(server, ["a"]);
    for (const scene of GALLERY) {
      await host.load({ scene: scene.id, paused: true });
      expect([host.scene, host.title]).toEqual([scene, scene.title]);
    }
    await expectServerState(host);
  });

  it("plays another solver's plan as a lane", async () => {
    const plan = [["0,0", "0,1", "1,1", "2,1", "2,0"].map((cell) => cell.split(",").map(Number))];
    const host = await drawnRoom(server, ["a.A", "..."], { plan, lanes: ["live"] });
    await host.pause(false);
    const costs = () => host.score.lanes.map(({ lane, state, cost }) => state === "arrived" && [lane, cost]);
    await eventually(() =>
      expect(costs()).toEqual([
        ["live", expect.any(Number)],
        ["imported", 4],
      ]),
    );
  });

  it("queues goals, and turns deliveries on", async () => {
    const host = await drawnRoom(server, FIELD);
    await host.order({ units: [0], target: [2, 0] });
    await host.order({ units: [0], target: [2, 2], queue: true });
    expect(host.lanes[0].goals).toEqual([[2, 22]]);
    await stepToTheEnd(host);
    await host.setDeliveries(true);
    await host.watch({ overlays: ["live"] });
    expect(host.overlay("live")?.jobs?.length).toBeGreaterThan(0);
    await host.pause(false);
    await eventually(() => expect(host.score.lanes[0].deliveries).toBeGreaterThan(1));
    await host.pause();
    await expectServerState(host);
  });

  it("loads the largest map with the most units", async () => {
    const host = await drawnRoom(server, ["a"]);
    const map = Array(LIMITS.side).fill(`${".".repeat(LIMITS.side - 1)}@`);
    const units = Array.from({ length: LIMITS.units }, (_, unit) => ({ start: [unit % 2000, unit % 2047] as const }));
    await host.load({ map, units: units as never, paused: true });
    const guest = await enter(server, { roomId: host.roomId });
    expect(String(guest.positions)).toBe(String(units.map(({ start }) => start)));
    expect(guest.grid.toRows()).toEqual(map);
    await host.load({ map: ["."] });
  });
});

it("a recording is valid, and a new room carries on from any turn of it", async () => {
  const host = await drawnRoom(server, ["a....A", "......"]);
  await host.spawn({ cells: [[0, 1]] });
  await stepToTheEnd(host);
  const recording = await host.recording();
  checkRecording(readRecording(recording));
  const heir = await enter(server, { create: { recording, turn: 2, paused: true } });
  expect([heir.turn, heir.positions[0], heir.owners]).toEqual([2, [2, 0], [null, null]]);
  await stepToTheEnd(heir);
  expect(heir.positions).toEqual(host.positions);
});

describe("routes and repairs", () => {
  it("go to those who watch them, and to nobody else", async () => {
    const host = await drawnRoom(server, ["a...A", "....."]);
    const guest = await enter(server, { roomId: host.roomId, watch: { routes: ["live"] } });
    const repairs = [];
    for (const client of [host, guest]) client.on("repair", (repair) => repairs.push(repair));
    await eventually(() => expect(guest.routes().get(0)).toEqual({ turn: 0, cells: [0, 1, 2, 3, 4] }));
    await host.editWalls({ add: [[2, 0]] });
    await eventually(() => expect(guest.routes().get(0)?.cells).toHaveLength(7));
    const changes = [{ unit: 0, before: [0, 1, 2, 3, 4], after: guest.routes().get(0)?.cells }];
    expect(repairs).toEqual([{ lane: "live", turn: 0, changes }]);
    expect(host.routes().size).toBe(0);
    await guest.watch({});
    expect(guest.routes().size).toBe(0);
  });

  it("show a unit that is cut off as blocked until a way opens", async () => {
    const host = await drawnRoom(server, ["a...A"]);
    await host.editWalls({ add: [[2, 0]] });
    await eventually(() => expect([...host.lanes[0].blocked]).toEqual([0]));
    await host.editWalls({ remove: [[2, 0]] });
    await eventually(() => expect(host.lanes[0].blocked.size).toBe(0));
  });
});

it("a turn of a crowd takes under a byte for each moving unit, and a room at rest only the count of turns", async () => {
  const map = generateMap("random", { width: 64, height: 64, seed: 1 });
  const create = { map, units: scatterUnits(map, 400, { seed: 1 }), lanes: ["live"], turnMs: 10, timeLimitMs: 10_000 };
  const host = await enter(server, { create: create as never });
  const measure = async (turns: number) => {
    const sent = async () => (await server.services.metrics.sent.get()).values[0].value;
    let moves = 0;
    host.onTurn(() => (moves += host.lanes[0].moves.filter((move) => move < 8).length));
    const [before, first] = [await sent(), host.turn];
    await eventually(() => expect(host.turn).toBeGreaterThan(first + turns));
    return { bytes: (await sent()) - before, moves, turns: host.turn - first };
  };
  await new Promise((resolve) => host.onTurn(() => host.lanes[0].moves.some((move) => move < 8) && resolve(0)));
  const walking = await measure(20);
  expect(walking.bytes).toBeLessThan(walking.moves);
  await host.load(drawnSetup(["a."], { lanes: ["live"] }));
  const resting = await measure(20);
  expect(resting.bytes / resting.turns).toBeLessThan(16);
});

it("a joiner is told which lanes the room offers", async () => {
  const host = await drawnRoom(server, ["a.A"]);
  await host.step();
  const guest = await enter(server, { roomId: host.roomId });
  expect(guest.laneChoices).toEqual(host.laneChoices);
  expect(guest.laneChoices).toContainEqual({ name: "periodic", summary: expect.any(String), stepwise: true });
});
