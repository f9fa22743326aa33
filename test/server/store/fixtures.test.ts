// Every release must open these files. A new format gets a new fixture beside them, and they never change.
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startServer } from "../../../server/start.ts";
import { readRecording } from "../../../shared/compare/recording/read-recording.ts";
import { checkRecording } from "../../../shared/compare/recording/replay.ts";
import { enter, eventually, stepToTheEnd, tempFolder } from "../../support/servers.ts";

const FIXTURES = join(import.meta.dirname, "../../fixtures");

async function serverOn(fixture) {
  const data = tempFolder();
  copyFileSync(join(FIXTURES, fixture), join(data, "rooms.sqlite"));
  const server = await startServer({ port: 0, data, page: data, threads: 1, keepDays: 1e5, logLevel: "silent" });
  onTestFinished(server.close);
  return server;
}

it("a version 1 save and a version 1 recording open, and play on", async () => {
  const server = await serverOn("rooms-v1.sqlite");
  const saved = await enter(server, { roomId: "fixture", seat: "the-fixture's-host" });
  expect([saved.title, saved.me?.name, saved.owners]).toEqual(["A fixture", "Host", [null, null, saved.playerId]]);
  const recording = readFileSync(join(FIXTURES, "recording-v1.json"), "utf8");
  const recorded = await enter(server, { create: { recording, paused: true } });
  for (const room of [saved, recorded]) {
    expect([room.turn, room.grid.toRows()[1], room.past[0].lanes[0].cost]).toEqual([8, "..@.@.", 10]);
    await stepToTheEnd(room);
    expect(room.positions.join(" ")).toBe("5,0 0,2 5,1");
  }
});

// In these, an order queued on turn 0 gave units 0 and 1 one home, and a spawn on turn 4 began a round that kept it.
it("a save and a recording in which two units share a home open whole, and every unit arrives", async () => {
  const server = await serverOn("rooms-v1-shared-homes.sqlite");
  const recording = readFileSync(join(FIXTURES, "recording-v1-shared-homes.json"), "utf8");
  const { segments } = JSON.parse(recording);
  const playOut = async (room) => {
    await stepToTheEnd(room);
    const { cells, homes } = room.lanes[0];
    expect([...cells]).toEqual([...homes]);
    expect(new Set(homes).size).toBe(homes.length);
    const written = readRecording(await room.recording());
    checkRecording(written);
    return written;
  };
  const saved = await enter(server, { roomId: "fixture", seat: "the-fixture's-host" });
  const recorded = await enter(server, { create: { recording, paused: true } });
  const rewound = await enter(server, { create: { recording, turn: 2, paused: true } });
  for (const room of [saved, recorded]) {
    expect([room.turn, room.past.length, room.grid.toRows()[2]]).toEqual([6, 1, "@...."]);
    expect((await playOut(room)).segments.slice(0, segments.length)).toEqual(segments);
  }
  await playOut(rewound);
  for (const [room, turn] of [
    [saved, 0],
    [recorded, 6],
    [rewound, 2],
  ]) {
    await room.reset();
    await eventually(() => expect(room.turn).toBe(turn));
    await playOut(room);
  }
});
