import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import {
  drawnRoom,
  enter,
  eventually,
  metric,
  outline,
  spawnServer,
  stepToTheEnd,
  tempFolder,
} from "../support/servers.ts";

const FIXTURE = join(import.meta.dirname, "../fixtures/rooms-v1.sqlite");

it("the same link opens all of a room after SIGTERM, and all but its last 2 s after SIGKILL", async () => {
  const MUSTER_DATA = tempFolder();
  const first = await spawnServer({ MUSTER_DATA });
  const host = await drawnRoom(first, ["a....A", "......"]);
  await stepToTheEnd(host);
  await host.order({ units: await host.spawn({ cells: [[0, 1]] }), target: [5, 1] });
  await host.editWalls({ add: [[2, 1]] });
  const beforeTerm = outline(host);
  expect(await first.stop("SIGTERM")).toEqual([0, null]);

  const second = await spawnServer({ MUSTER_DATA, PORT: first.port });
  await eventually(() => host.recording());
  expect(outline(host)).toEqual(beforeTerm);
  await stepToTheEnd(host);
  const beforeKill = outline(host);
  await sleep(2000);
  await second.stop("SIGKILL");

  await spawnServer({ MUSTER_DATA, PORT: first.port });
  await eventually(() => host.recording());
  expect(outline(host)).toEqual(beforeKill);
  expect([host.positions[1], host.isHost]).toEqual([[5, 1], true]);
}, 120_000);

it("a disk that takes no more is reported, and play goes on", async () => {
  const server = await spawnServer({ MUSTER_DATA: tempFolder() }, "ulimit -f 400");
  const map = Array(600).fill(".".repeat(600));
  const host = await enter(server, { create: { map, units: [{ start: [0, 0] }], lanes: ["live"], turnMs: 10 } });
  await eventually(() => expect(host.saveFault).toMatch("cannot save"));
  await host.order({ units: [0], target: [3, 3] });
  await eventually(() => expect(host.positions).toEqual([[3, 3]]));
  const lines = server.log().trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ level: "error", msg: expect.stringContaining("cannot be saved") }),
  );
  expect(await server.stop("SIGTERM")).toEqual([4, null]);
  expect(server.log()).toMatch('"unsaved":1');
});

it("on a disk that takes nothing, a saved room opens with a warning that names no path", async () => {
  const MUSTER_DATA = tempFolder();
  const first = await spawnServer({ MUSTER_DATA });
  const host = await drawnRoom(first, ["a.A"]);
  await host.editWalls({ add: [[1, 0]] });
  await first.stop("SIGTERM");
  await spawnServer({ MUSTER_DATA, PORT: first.port }, "ulimit -f 0");
  await eventually(() => expect(host.saveFault).toMatch(/^the server cannot save this room: its disk [^/]*$/));
  expect(host.grid.toRows()).toEqual([".@."]);
});

it("a link into a file of saves that was cut short says that they are damaged", async () => {
  const MUSTER_DATA = tempFolder();
  writeFileSync(join(MUSTER_DATA, "rooms.sqlite"), readFileSync(FIXTURE).subarray(0, 8192));
  const refusal = { code: 422, message: expect.stringMatching("^the server's saves are damaged") };
  await expect(enter(await spawnServer({ MUSTER_DATA }), { roomId: "fixture" })).rejects.toMatchObject(refusal);
});

it("a second server on the same folder gets a room only once the first has gone", async () => {
  const MUSTER_DATA = tempFolder();
  const [first, second] = await Promise.all([spawnServer({ MUSTER_DATA }), spawnServer({ MUSTER_DATA })]);
  const host = await drawnRoom(first, ["a.A"]);
  await eventually(async () => expect(await metric(first, "save_seconds_count")).toBeGreaterThan(1));
  using database = new DatabaseSync(join(MUSTER_DATA, "rooms.sqlite"), { readOnly: true, timeout: 30_000 });
  const joining = enter(second, { roomId: host.roomId });
  await host.editWalls({ add: [[1, 0]] });
  await eventually(() => expect(database.prepare("SELECT 1 FROM parts WHERE name = 'edits/0'").get()).toBeDefined());
  expect(await metric(second, "rooms")).toBe(0);
  await first.stop("SIGKILL");
  expect((await joining).grid.toRows()).toEqual([".@."]);
});

it("a server that stops while a room plays and its players go has saved it, and exits with 0", async () => {
  const server = await spawnServer({ MUSTER_DATA: tempFolder() });
  const create = { map: Array(400).fill(".".repeat(400)), units: [{ start: [0, 0] }], lanes: ["live"], turnMs: 10 };
  const host = await enter(server, { create });
  const guests = await Promise.all(Array.from({ length: 8 }, () => enter(server, { roomId: host.roomId })));
  const leaving = guests.map((guest) => guest.disconnect());
  expect(await server.stop("SIGTERM")).toEqual([0, null]);
  await Promise.all(leaving);
});
