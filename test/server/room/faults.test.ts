import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Match } from "../../../shared/compare/match.ts";
import { Simulation } from "../../../shared/engine/simulation.ts";
import * as servers from "../../support/servers.ts";
import { drawnRoom, enter, eventually, expectServerState, metric, unreliableLine } from "../../support/servers.ts";

const server = servers.serverForFile({ messagesPerSecond: 100_000 });
const FIELD = ["a.........", ".........."];

const limit = (changes) => servers.limit(server, changes);

const socketOf = (client) => server.roomManager.rooms.get(client.roomId)?.clients.at(-1)?.ref as never as WebSocket;

describe("a client whose socket stalls", () => {
  /** Fills the kernel's buffers, so that later patches wait in the server's memory. */
  async function stalledGuest() {
    const map = Array(500).fill(".".repeat(500));
    const host = await enter(server, { create: { map, units: [{ start: [0, 0] }], paused: true, lanes: ["live"] } });
    const line = await unreliableLine(server);
    const guest = await enter(line, { roomId: host.roomId });
    const socket = socketOf(guest);
    line.stall();
    for (let asked = 0; socket.bufferedAmount === 0; asked++) {
      guest.recording().catch(() => {});
      await host.setRoom({ title: `Asked ${asked} times` });
    }
    return { host, guest, line };
  }

  it("gets every turn as it was, and ends in the server's state", async () => {
    const { host, guest, line } = await stalledGuest();
    const [seen, heard] = [host, guest].map((client) => {
      const turns = [];
      client.onTurn((turn) => turns.push(turn));
      return turns;
    });
    await host.order({ units: [0], target: [90, 90] });
    for (let turn = 0; turn < 50; turn++) await Promise.all([host.editWalls({ add: [[turn, 99]] }), host.step()]);
    line.resume();
    await expectServerState(guest);
    expect(heard).toEqual(seen);
  });

  it("is dropped once too much waits for it, and comes back to the present", async () => {
    const { host, guest, line } = await stalledGuest();
    limit({ backlogMb: 1e-6 });
    while (host.players[1].connected) await host.step();
    limit({ backlogMb: 32 });
    line.resume();
    await expectServerState(guest);
    expect(await metric(server, 'faults_total{kind="slow_client"}')).toBeGreaterThan(0);
  });
});

it("a planner thread that dies is replaced, and an order that it had is carried out", async () => {
  const host = await drawnRoom(server, FIELD, { paused: false });
  const dying = server.services.planners.workers[0].terminate();
  await host.order({ units: [0], target: [9, 1] });
  await dying;
  await eventually(() => expect(host.positions).toEqual([[9, 1]]));
  expect(await metric(server, 'faults_total{kind="planner_thread"}')).toBe(1);
});

it("a room whose jobs bring down one thread after another is taken off them", async () => {
  const host = await drawnRoom(server, FIELD);
  const statuses: string[] = [];
  host.on("status", (status) => statuses.push(status));
  const { planners } = server.services;
  for (const x of [1, 2]) {
    await Promise.all([...server.roomManager.rooms.values()].map((room) => room.id !== host.roomId && room.close()));
    await host.order({ units: [0], target: [x, 0] });
    expect(statuses).toEqual([]);
    const [worker] = planners.workers;
    worker.emit("error", new Error("out of memory"));
    await worker.terminate();
  }
  await eventually(() => expect(statuses).toEqual(["reconnecting", "connected"]));
});

it("a room that throws goes back to its save, and closes if it throws again; no other notices", async () => {
  const bystander = await drawnRoom(server, FIELD, { paused: false });
  const host = await drawnRoom(server, ["a.."]);
  const statuses: string[] = [];
  for (const client of [host, bystander]) client.on("status", (status) => statuses.push(status));
  const { step } = Simulation.prototype;
  const spy = vi.spyOn(Simulation.prototype, "step").mockImplementation(function (this: Simulation, options) {
    if (this.grid.width === 3) throw new Error("a fault");
    step.call(this, options);
  });
  onTestFinished(() => spy.mockRestore());
  await host.step().catch(() => {});
  await eventually(() => expect(statuses).toEqual(["reconnecting", "connected"]));
  expect(host.positions).toEqual([[0, 0]]);
  await host.step().catch(() => {});
  await eventually(() => expect(host.closeReason).toBe("the room keeps failing"));
  await bystander.order({ units: [0], target: [9, 0] });
  await eventually(() => expect(bystander.positions).toEqual([[9, 0]]));
  expect(statuses).toEqual(["reconnecting", "connected", "closed"]);
});

it("frames that make no sense cost their sender the socket at most", async () => {
  const host = await drawnRoom(server, FIELD);
  for (let code = 0; code < 32; code++) {
    const guest = await enter(server, { roomId: host.roomId });
    const socket = socketOf(guest) as never as NodeJS.EventEmitter;
    for (const tail of [
      [],
      [0xcb],
      [0xdb, 0xff, 0xff],
      [1, 0xa4, ...Buffer.from("stop"), 0xdd, 0xff, 0xff, 0xff, 0xff],
    ])
      socket.emit("message", Buffer.from([code, ...tail]));
    await guest.leave();
  }
  await host.order({ units: [0], target: [1, 0] });
  expect(host.status).toBe("connected");
});

it("commands past the rate limit are refused, and the seat is kept", async () => {
  limit({ messagesPerSecond: 2 });
  const host = await drawnRoom(server, FIELD);
  const outcomes = await Promise.allSettled(Array.from({ length: 30 }, () => host.setSpeed(100)));
  expect(outcomes[0].status).toBe("fulfilled");
  expect(outcomes.find(({ status }) => status === "rejected")).toMatchObject({
    reason: { message: expect.stringContaining("too many") },
  });
  expect(host.status).toBe("connected");
});

it("a full server sends its empty rooms to sleep, and then refuses with a clear message", async () => {
  await eventually(() =>
    expect([...server.roomManager.rooms.values()].every(({ idleMs }) => idleMs > 2000)).toBe(true),
  );
  limit({ maxRooms: 1 });
  await drawnRoom(server, FIELD);
  await expect(drawnRoom(server, FIELD)).rejects.toMatchObject({
    code: 503,
    message: expect.stringContaining("the server is full"),
  });
});

it("rooms that are asked for at once do not overrun the limit", async () => {
  await Promise.all([...server.roomManager.rooms.values()].map((room) => room.close()));
  limit({ maxRooms: 3 });
  const outcomes = await Promise.allSettled(Array.from({ length: 12 }, () => drawnRoom(server, FIELD)));
  expect(outcomes.map(({ reason }) => reason?.code).toSorted()).toEqual([...Array(9).fill(503), ...Array(3)]);
  expect(server.roomManager.rooms.size).toBe(3);
});

it("those who race for a room's last seat are refused with 503", async () => {
  const { roomId } = await drawnRoom(server, FIELD);
  limit({ maxPlayers: 2 });
  const outcomes = await Promise.allSettled(Array.from({ length: 6 }, () => enter(server, { roomId })));
  const refusals = outcomes.flatMap(({ reason }) => (reason ? `${reason.code} ${reason.message}` : []));
  expect(refusals).toEqual(Array(5).fill("503 the room is full; try again later"));
});

it("a room that fails to open leaves nothing behind", async () => {
  await Promise.all([...server.roomManager.rooms.values()].map((room) => room.close()));
  const score = vi.spyOn(Match.prototype, "score").mockImplementationOnce(() => expect.fail("a fault"));
  const release = vi.spyOn(server.services.store, "release");
  onTestFinished(() => void [score.mockRestore(), release.mockRestore()]);
  await expect(drawnRoom(server, FIELD)).rejects.toMatchObject({ code: 500 });
  await eventually(() => expect(release).toHaveBeenCalled());
  expect(server.roomManager.rooms.size).toBe(0);
});
