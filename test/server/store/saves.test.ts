import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, it, onTestFinished, vi } from "vitest";
import * as servers from "../../support/servers.ts";
import { drawnRoom, enter, eventually, outline, stepToTheEnd } from "../../support/servers.ts";

const server = servers.serverForFile({ messagesPerSecond: 100_000 });
const sleep = (room) => server.roomManager.rooms.get(room.roomId)?.close();

function openDatabase() {
  const database = new DatabaseSync(join(server.services.settings.data, "rooms.sqlite"), { timeout: 30_000 });
  onTestFinished(() => database.close());
  return database;
}

it("an empty room leaves memory, and wakes on a visit as it was", async () => {
  const host = await drawnRoom(server, ["a....A", "......"]);
  await stepToTheEnd(host);
  await host.order({ units: await host.spawn({ cells: [[0, 1]], period: 2 }), target: [4, 1] });
  await host.editWalls({ add: [[2, 1]] });
  const before = outline(host);
  server.services.settings.idleSeconds = 0.01;
  await host.disconnect();
  await eventually(() => expect(server.roomManager.rooms.size).toBe(0));
  server.services.settings.idleSeconds = 30;
  const visits = await Promise.all([host.seat, undefined].map((seat) => enter(server, { roomId: host.roomId, seat })));
  expect(visits.map(outline)).toEqual([before, before]);
  await stepToTheEnd(visits[0]);
  expect(visits[0].positions.join(" ")).toBe("5,0 4,1");
  await visits[0].reset();
  expect(visits[0].positions).toEqual([[0, 0]]);
});

it("a seat that was reserved and never taken does not keep a room from closing", async () => {
  const host = await drawnRoom(server, ["a"]);
  const room = server.roomManager.rooms.get(host.roomId);
  Object.assign(room as object, { seatReservationTimeout: 100 });
  await server.roomManager.join(host.roomId, { seat: "somebody-who-never-comes" });
  await sleep(host);
  await eventually(() => expect(server.roomManager.rooms.get(host.roomId)).not.toBe(room));
});

it("a save writes only what has changed, and the pieces make the whole recording", async () => {
  const host = await drawnRoom(server, [`a${".".repeat(400)}A`, ".".repeat(402)], { lanes: ["live"] });
  const write = vi.spyOn(server.services.store, "write");
  onTestFinished(() => write.mockRestore());
  const lastWrite = () => write.mock.calls.findLast(([roomId]) => roomId === host.roomId)?.[1];
  await eventually(() => expect(host.score.verdict.state).toBe("optimal"));
  for (const turns of [270, 20, 1]) {
    for (let turn = 0; turn < turns; turn++) await host.step();
    await host.editWalls({ add: [[turns, 1]] });
    await eventually(() =>
      expect(JSON.parse(new TextDecoder().decode(lastWrite()?.put.head)).state.turn).toBe(host.turn),
    );
  }
  expect(Object.keys(lastWrite()?.put ?? {}).filter((name) => !/^(head|edits\/0|frames\/4)$/.test(name))).toEqual([]);
  const { map, segments } = JSON.parse(await host.recording());
  await sleep(host);
  await eventually(async () => expect(JSON.parse(await host.recording()).segments).toHaveLength(segments.length + 1));
  expect(JSON.parse(await host.recording())).toMatchObject({ map, segments: [...segments, {}] });
});

it.each([
  ["damaged", "substr(text, 1, 40)", "it is damaged"],
  ["from a newer Muster", `replace(text, '{"version":1', '{"version":2')`, "it has version 2"],
])("a save that is %s is reported, and left untouched", async (_, spoiled, reason) => {
  const host = await drawnRoom(server, ["a.A"]);
  await host.disconnect();
  await sleep(host);
  const database = openDatabase();
  database.prepare(`UPDATE parts SET text = ${spoiled} WHERE room = ? AND name = 'head'`).run(host.roomId);
  const stored = () => database.prepare("SELECT * FROM parts JOIN rooms ON room = id WHERE id = ?").all(host.roomId);
  const before = stored();
  await expect(enter(server, { roomId: host.roomId })).rejects.toThrow(`this room's save cannot be read: ${reason}`);
  expect(stored()).toEqual(before);
});

it("a write that fails halfway leaves the last save, tells the players, and is made up for", async () => {
  const host = await drawnRoom(server, ["a...A"]);
  const database = openDatabase();
  const stored = () => database.prepare("SELECT * FROM parts WHERE room = ?").all(host.roomId);
  await eventually(() => expect(stored().length).toBeGreaterThan(0));
  database.exec(
    "CREATE TRIGGER full BEFORE INSERT ON parts WHEN new.name = 'head' BEGIN SELECT raise(FAIL, 'ENOSPC: /srv/muster'); END",
  );
  const before = stored();
  await host.spawn({ cells: [[1, 0]] });
  await eventually(() => expect(host.saveFault).toBe("the server cannot save this room: its disk is full"));
  expect([stored(), server.roomManager.rooms.get(host.roomId)?.saved]).toEqual([before, false]);
  database.exec("DROP TRIGGER full");
  await eventually(() => expect(host.saveFault).toBeUndefined());
  await sleep(host);
  expect((await enter(server, { roomId: host.roomId })).positions).toHaveLength(2);
});

it("a room that rests is saved again before its save can expire", async () => {
  const host = await drawnRoom(server, ["a"]);
  const database = openDatabase();
  const savedAt = () => database.prepare("SELECT saved_at FROM rooms WHERE id = ?").get(host.roomId)?.saved_at;
  await eventually(() => expect(server.roomManager.rooms.get(host.roomId)?.saved).toBe(true));
  const before = savedAt();
  servers.limit(server, { keepDays: 1e-6 });
  await eventually(() => expect(savedAt()).toBeGreaterThan(before + 1500));
});
