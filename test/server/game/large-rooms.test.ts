// A large match is played on a thread of its own, and must behave as a small one does.
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Simulation } from "../../../shared/engine/simulation.ts";
import * as servers from "../../support/servers.ts";
import {
  drawnRoom,
  enter,
  eventually,
  expectServerState,
  limit,
  outline,
  stepToTheEnd,
} from "../../support/servers.ts";

const server = servers.serverForFile({ messagesPerSecond: 100_000 });
const open = (side: number) => Array(side).fill(".".repeat(side));
const LARGE = { map: open(400), units: [{ start: [0, 0] }], lanes: ["live", "local"], paused: true };

/** Whether a step is played on this thread, which is the server's main one. */
async function stepsHere(host) {
  const step = vi.spyOn(Simulation.prototype, "step");
  await host.step();
  const here = step.mock.calls.length > 0;
  step.mockRestore();
  return here;
}

it("a large room plays off the main thread, with every command, and wakes as it was", async () => {
  const host = await enter(server, { create: LARGE, watch: { routes: ["live"] } });
  const guest = await enter(server, { roomId: host.roomId, name: "Guest" });
  const units = await guest.spawn({ cells: [[0, 1]] });
  await expect(host.stop({ units })).rejects.toMatchObject({ name: "InputError", message: "unit 1 belongs to Guest" });
  await host.order({ units: [0], target: [5, 0] });
  await eventually(() => expect(host.routes().get(0)?.cells).toHaveLength(6));
  await host.editWalls({ add: [[3, 0]] });
  await stepToTheEnd(host);
  expect([host.positions[0], await stepsHere(host)]).toEqual([[5, 0], false]);
  await expectServerState(guest);

  const before = outline(host);
  await server.roomManager.rooms.get(host.roomId)?.close();
  await eventually(() => host.recording());
  expect(outline(host)).toEqual(before);
  await host.reset();
  expect([host.turn, host.positions]).toEqual([0, [[0, 0]]]);
  await host.pause(false);
  await host.order({ units: [0], target: [1, 0] });
  await eventually(() => expect(host.positions).toEqual([[1, 0]]));

  await host.load({ map: ["..."], paused: true });
  expect(await stepsHere(host)).toBe(true);
  await expectServerState(guest);
});

it("a room that grows moves to a thread, and keeps its past, its owners, its watchers and the order of commands", async () => {
  const host = await enter(server, { create: { ...LARGE, map: open(64) }, watch: { routes: ["live"] } });
  await host.order({ units: await host.spawn({ cells: [[63, 0]] }), target: [63, 3] });
  await stepToTheEnd(host);
  expect(await stepsHere(host)).toBe(true);
  const load = vi.fn();
  host.on("load", load);
  const cells = Array.from({ length: 600 }, (_, at): [number, number] => [at % 60, 20 + Math.floor(at / 60)]);
  const [ids] = await Promise.all([
    host.spawn({ cells }),
    host.remove({ units: [601] }),
    host.order({ units: [0], target: [2, 0] }),
  ]);
  expect([ids.length, host.positions[601], host.owners[1], host.past[0].lanes[0].cost]).toEqual([
    600,
    null,
    host.playerId,
    3,
  ]);
  await eventually(() => expect(host.routes().get(0)?.cells).toEqual([0, 1, 2]));
  expect([await stepsHere(host), load.mock.calls]).toEqual([false, []]);
  await expectServerState(host);
});

it("a room that moves to a thread in mid-stride keeps its clients in step", async () => {
  const units = Array.from({ length: 8 }, (_, y) => ({ start: [0, y], goal: [63, y] }));
  const host = await enter(server, { create: { ...LARGE, map: open(64), units } });
  const step = async () => {
    await eventually(() => expect(host.score.verdict.state).not.toBe("planning"));
    await host.step();
  };
  await step();
  await expect(host.spawn({ cells: Array(600).fill([-1, -1]) })).rejects.toThrow("outside");
  await step();
  await step();
  expect(host.positions[0]).toEqual([3, 0]);
  await expectServerState(host);
});

it("a large room outlives its planner's thread and its own", async () => {
  const read = vi.spyOn(server.services.games, "read");
  onTestFinished(() => read.mockRestore());
  const host = await enter(server, { create: LARGE });
  await server.services.planners.workers[0].terminate();
  await host.order({ units: [0], target: [2, 0] });
  await stepToTheEnd(host);
  await eventually(() => expect(server.roomManager.rooms.get(host.roomId)?.saved).toBe(true));
  const statuses: string[] = [];
  host.on("status", (status) => statuses.push(status));
  const [{ thread }] = await read.mock.results[0].value;
  await thread.end();
  await eventually(() => expect(statuses).toEqual(["reconnecting", "connected"]));
  expect(host.positions).toEqual([[2, 0]]);
});

it("those who join while a room plays get the same board as those who were there", async () => {
  const host = await enter(server, { create: { ...LARGE, deliveries: true, paused: false, turnMs: 10 } });
  const guests = await Promise.all(Array.from({ length: 12 }, () => enter(server, { roomId: host.roomId })));
  await host.pause();
  for (const guest of guests) await eventually(() => expect(outline(guest)).toEqual(outline(host)));
});

describe("a recording", () => {
  it("that is larger than a message, and than a client's backlog, is handed out and taken back", async () => {
    const host = await enter(server, { create: LARGE });
    limit(server, { messageMb: 0.1, backlogMb: 0.1 });
    const [recording] = await Promise.all([host.recording(), host.editWalls({ add: [[1, 1]] }), host.step()]);
    expect(recording.length).toBeGreaterThan(3 * 0.1 * 2 ** 20);
    const copy = await enter(server, { create: { recording, paused: true } });
    await host.load({ recording, paused: true });
    expect([copy, host].map(({ grid }) => grid.toRows())).toEqual([LARGE.map, LARGE.map]);
  });

  it("past the server's limit is neither handed out nor taken, and the seat is kept", async () => {
    const recording = await (await enter(server, { create: LARGE })).recording();
    const host = await drawnRoom(server, ["a.A"]);
    limit(server, { recordingMb: 0.001 });
    await expect(host.recording()).rejects.toThrow("too large to hand out; the limit is 0.001 MB");
    await expect(host.load({ recording })).rejects.toThrow("the recording is too large; the limit is 0.001 MB");
    await expect(enter(server, { create: { recording } })).rejects.toMatchObject({ code: 413 });
    expect([host.status, host.grid.width]).toEqual(["connected", 3]);
  });
});
