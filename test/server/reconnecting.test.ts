import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";
import { expect, it, onTestFinished, vi } from "vitest";
import * as servers from "../support/servers.ts";
import { drawnRoom, enter, eventually, unreliableLine } from "../support/servers.ts";

const server = servers.serverForFile();
const FIELD = ["a.....", "......"];

async function guestOnLine(roomId: string) {
  const line = await unreliableLine(server);
  const guest = await enter(line, { roomId });
  const statuses: string[] = [];
  guest.on("status", (status) => statuses.push(status));
  return { line, guest, statuses };
}

it("a silent cut is noticed within 5 s, the commands that went into it reject, and the seat comes back", async () => {
  const host = await drawnRoom(server, FIELD);
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { line, guest } = await guestOnLine(host.roomId);
  line.stall();
  await host.step();
  const lost = guest.editWalls({ add: [[2, 0]] });
  vi.advanceTimersByTime(4900);
  expect([guest.status, guest.turn]).toEqual(["reconnecting", 0]);
  await expect(lost).rejects.toThrow("the connection was lost");
  await eventually(() => expect([guest.status, guest.turn]).toEqual(["connected", 1]));
});

it("a link that is cut one way is given up, and a slow one is kept for as long as it delivers", async () => {
  const map = Array(300).fill(".".repeat(300));
  const host = await enter(server, { create: { map, units: [{ start: [0, 0] }], lanes: ["live"] } });
  const [mute, slow, uploading] = await Promise.all([1, 2, 3].map(() => guestOnLine(host.roomId)));
  mute.line.mute();
  // Each of these takes over 5 s.
  slow.line.throttle("down", 32_000);
  uploading.line.throttle("up", 32_000);
  const cells = Array.from({ length: 20_000 }, (_, cell): [number, number] => [100 + (cell % 200), 100 + (cell % 199)]);
  const [recording] = await Promise.all([slow.guest.recording(), uploading.guest.editWalls({ remove: cells })]);
  expect(JSON.parse(recording).map).toEqual(map);
  await eventually(() => expect(mute.statuses).toEqual(["reconnecting", "connected"]));
  expect([slow.statuses, uploading.statuses]).toEqual([[], []]);
});

it("a proxy's refusals during a restart are not final, and Muster's own word that the room is gone is", async () => {
  const host = await drawnRoom(server, FIELD);
  const { line, guest, statuses } = await guestOnLine(host.roomId);
  const answers: [number, string, string][] = [
    [404, "text/html", "<h1>Not Found</h1>"],
    [404, "application/json", '{"error":"no route"}'],
    [403, "text/plain", "Forbidden"],
    [200, "text/html", "<h1>Back soon</h1>"],
  ];
  const proxy = createServer((_, response) => {
    const [status, type, body] = answers.shift() as (typeof answers)[0];
    if (answers.length === 0) line.target = server;
    response.writeHead(status, { "Content-Type": type, Connection: "close" }).end(body);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  line.target = proxy.address() as { port: number };
  line.cut();
  await eventually(() => expect([statuses, answers]).toEqual([["reconnecting", "connected"], []]));

  const claim = vi.spyOn(server.services.store, "claim").mockResolvedValue({ outcome: "missing" });
  onTestFinished(() => claim.mockRestore());
  await server.roomManager.rooms.get(host.roomId)?.close();
  await eventually(() =>
    expect([guest.status, guest.closeReason]).toEqual(["closed", expect.stringMatching("no such room")]),
  );
});

it("a client that was too busy to send heartbeats does not take that for a cut", async () => {
  const server = await servers.spawnServer({ MUSTER_DATA: servers.tempFolder() });
  const host = await drawnRoom(server, FIELD);
  const statuses: string[] = [];
  host.on("status", (status) => statuses.push(status));
  await sleep(3200);
  // From a socket's callback, so that the next thing to run is another one, and not a timer.
  await host.step();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4500);
  await host.step();
  expect([statuses, host.turn]).toEqual([[], 2]);
});

it("a socket that comes late does not push out the one that its client has opened since", async () => {
  const host = await drawnRoom(server, FIELD);
  const { roomId, seat } = host;
  const late = await server.roomManager.join(roomId, { seat });
  const current = await enter(server, { roomId, seat });
  await expect(new Client(server.url).consumeSeatReservation(late)).rejects.toMatchObject({ code: 409 });
  await current.step();
});

it("commands that were given just before leaving are carried out", async () => {
  const host = await drawnRoom(server, FIELD);
  const guest = await enter(server, { roomId: host.roomId });
  await Promise.all([...[1, 2, 3].map((x) => guest.editWalls({ add: [[x, 0]] })), guest.leave()]);
  await eventually(() => expect([host.grid.toRows()[0], host.players.length]).toEqual([".@@@..", 1]));
});
