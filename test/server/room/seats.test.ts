import { describe, expect, it, onTestFinished, vi } from "vitest";
import * as servers from "../../support/servers.ts";
import { drawnRoom, enter, eventually, metric, unreliableLine } from "../../support/servers.ts";

const server = servers.serverForFile();
const FIELD = ["a.....", "......"];
const sleep = (room) => server.roomManager.rooms.get(room.roomId)?.close();
const names = (room) => room.players.map(({ name }) => name);

describe("a seat", () => {
  it("keeps its name, colour and role after a day away, and after its room has slept", async () => {
    const host = await drawnRoom(server, FIELD, { paused: false });
    const { roomId } = host;
    const away = [
      await enter(server, { roomId, name: "Ada", color: 6 }),
      await enter(server, { roomId, name: "Bo", spectator: true }),
    ];
    const before = away.map(({ me }) => me);
    await Promise.all(away.map((client) => client.disconnect()));
    await eventually(() => expect(host.players.filter(({ connected }) => connected)).toHaveLength(1));
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 86_400_000);
    onTestFinished(() => clock.mockRestore());
    const saves = await metric(server, "save_seconds_count");
    await eventually(async () => expect(await metric(server, "save_seconds_count")).toBeGreaterThan(saves + 1));
    await sleep(host);
    const back = await Promise.all(away.map(({ seat }) => enter(server, { roomId, seat })));
    expect(back.map(({ me }) => me)).toEqual(before);
    await expect(back[1].editWalls({ add: [[3, 0]] })).rejects.toThrow("a spectator cannot");
  });

  it("gives way past the cap: a spectator's first, then a player's, and never one that owns units", async () => {
    servers.limit(server, { maxSeats: 4 });
    const host = await drawnRoom(server, FIELD);
    const { roomId } = host;
    const owner = await enter(server, { roomId, name: "Owner" });
    await owner.spawn({ cells: [[1, 1]] });
    const others = [{ name: "Player" }, { name: "Spectator", spectator: true }];
    await owner.disconnect();
    for (const profile of others) await (await enter(server, { roomId, ...profile })).disconnect();
    await eventually(() => expect(host.players.filter(({ connected }) => connected)).toHaveLength(1));
    expect(names(await enter(server, { roomId, name: "New" }))).toEqual(["Host", "Owner", "Player", "New"]);
    expect(names(await enter(server, { roomId, name: "Newer" }))).toEqual(["Host", "Owner", "New", "Newer"]);
    await expect(enter(server, { roomId })).rejects.toMatchObject({
      code: 503,
      message: expect.stringMatching("full"),
    });
    expect((await enter(server, { roomId, seat: owner.seat })).owners[1]).toBe(owner.playerId);
  });
});

describe("a spectator", () => {
  it("cannot be made the host", async () => {
    const host = await drawnRoom(server, FIELD);
    const spectator = await enter(server, { roomId: host.roomId, spectator: true, name: "Bo" });
    await expect(host.setHost(spectator.playerId)).rejects.toThrow("Bo is a spectator");
    expect(host.isHost).toBe(true);
  });

  it("who was the host hands the role on, and loses its commands", async () => {
    const host = await drawnRoom(server, FIELD);
    const guest = await enter(server, { roomId: host.roomId });
    await host.setProfile({ spectator: true });
    expect(host.host).toBe(guest.playerId);
    await expect(host.step()).rejects.toThrow("only the host");
    await guest.disconnect();
    const again = await enter(server, { roomId: host.roomId, seat: guest.seat, spectator: true });
    expect(again.host).toBe("");
  });

  it("who makes a room is not its host until they take a seat", async () => {
    const maker = await enter(server, { spectator: true });
    await expect(maker.pause()).rejects.toThrow("only the host");
    await maker.setProfile({ spectator: false });
    await maker.pause();
  });
});

describe("the spectators' link", () => {
  it("lets its holder watch, and neither play nor learn the players' link", async () => {
    const host = await drawnRoom(server, FIELD);
    const line = await unreliableLine(server);
    const spectator = await enter(line, { roomId: host.spectatorId, spectator: false });
    expect([spectator.me?.spectator, spectator.watchOnly, host.watchOnly]).toEqual([true, true, false]);
    await expect(spectator.setProfile({ spectator: false })).rejects.toThrow("this link is for spectators");
    await expect(spectator.editWalls({ add: [[3, 0]] })).rejects.toThrow("a spectator cannot");
    await expect(host.setHost(spectator.playerId)).rejects.toThrow("is a spectator");
    await enter(server, { roomId: host.roomId });
    await host.editWalls({ add: [[4, 0]] });
    expect(JSON.parse(await spectator.recording()).state.map[0]).toBe("....@.");
    expect(line.heard()).toContain(host.spectatorId);
    expect(line.heard()).not.toContain(host.roomId);

    const channel = /"roomId":"([^"]+)"/.exec(line.heard())?.[1];
    await expect(enter(server, { roomId: channel })).rejects.toMatchObject({ code: 404 });
  });

  it("wakes a room that sleeps, once, even as a player does too", async () => {
    const host = await drawnRoom(server, FIELD);
    await host.disconnect();
    await sleep(host);
    const [spectator, player] = await Promise.all(
      [host.spectatorId, host.roomId].map((roomId) => enter(server, { roomId })),
    );
    await player.editWalls({ add: [[4, 0]] });
    await eventually(() => expect(spectator.grid.toRows()[0]).toBe("....@."));
    await player.disconnect();
    await sleep(host);
    await eventually(() => spectator.recording());
    expect([spectator.roomId, spectator.me?.spectator]).toEqual([host.spectatorId, true]);
  });
});

describe("a name", () => {
  const BLANK = ["", "  ", "\u200b\u200d", "\u3164", "\u2800", "\ufe0f\u0301", "\u00ad\u2060"];

  it("must show, and must not pass for another's", async () => {
    const host = await drawnRoom(server, FIELD);
    const guest = await enter(server, { roomId: host.roomId, name: "Guest" });
    for (const name of BLANK) await expect(guest.setProfile({ name })).rejects.toThrow("at least one character");
    for (const name of ["Host", " host ", "Ho\u200bst", "Ｈｏｓｔ"])
      await expect(guest.setProfile({ name })).rejects.toThrow("is already called");
    for (const name of ["GUEST", "👩‍🚀", "می\u200cخواهم"]) {
      await guest.setProfile({ name });
      expect(guest.me?.name).toBe(name);
    }
    await host.setProfile({ name: "Guest" });
  });

  it("that a joiner cannot have is numbered, and stays so", async () => {
    const host = await drawnRoom(server, FIELD);
    const { roomId } = host;
    const long = "x".repeat(40);
    const guests = [];
    for (const name of ["Host", "host", BLANK[2], "player 1", long, long])
      guests.push(await enter(server, { roomId, name }));
    const expected = ["Host", "Host 2", "host 3", "Player 1", "player 1 2", long, `${long.slice(2)} 2`];
    await eventually(() => expect(names(host)).toEqual(expected));
    await host.leave();
    await sleep(host);
    await eventually(() => guests[0].recording());
    expect(guests[0].me.name).toBe("Host 2");
  });

  it("of a room must show too", async () => {
    const host = await drawnRoom(server, FIELD, { title: BLANK[2] });
    expect(host.title).toBe("A 6×2 map");
  });
});
