import { describe, expect, it } from "vitest";
import { listRooms } from "../../../client/connect.ts";
import { drawnRoom, enter, eventually, serverForFile, unreliableLine } from "../../support/servers.ts";

const server = serverForFile({ hostGraceSeconds: 0.2, maxPlayers: 32 });
const FIELD = ["a.....", "......"];

async function hostAndGuest() {
  const host = await drawnRoom(server, FIELD);
  return [host, await enter(server, { roomId: host.roomId, name: "Guest" })];
}

it("the lobby lists public rooms only", async () => {
  const hidden = await drawnRoom(server, FIELD);
  const open = await drawnRoom(server, FIELD, { public: true, title: "Come in" });
  const listing = { roomId: open.roomId, title: "Come in", players: 1, units: 1, width: 6, height: 2 };
  expect(await listRooms(server.url)).toEqual([listing]);
  expect(hidden.roomId).toMatch(/^[\w-]{16}$/);
  await open.setRoom({ public: false });
  expect(await listRooms(server.url)).toEqual([]);
});

it("players have names and colours, and a name stays the text that it was", async () => {
  const [host, guest] = await hostAndGuest();
  expect(guest.players.map(({ name, color }) => [name, color]).join()).toBe("Host,0,Guest,1");
  await guest.setProfile({ name: " <b>=1+1\u202e\n🙂 ", color: 5 });
  await eventually(() => expect(host.players[1]).toMatchObject({ name: "<b>=1+1 🙂", color: 5 }));
  await expect(guest.setProfile({ color: 8 })).rejects.toThrow('"color" is 8; expected a whole number from 0 to 7');
});

it("others see a player's cursor and selection", async () => {
  const [host, guest] = await hostAndGuest();
  guest.point({ cursor: [1.5, 0.25] });
  guest.point({ selection: [0] });
  const pointer = { player: guest.playerId, cursor: [1.5, 0.25], selection: [0] };
  await eventually(() => expect(host.pointers).toContainEqual(pointer));
});

describe("the server lets", () => {
  it("players command their own units and unowned ones, and no others", async () => {
    const [host, guest] = await hostAndGuest();
    const units = await guest.spawn({ cells: [[0, 1]] });
    await guest.order({ units: [0, ...units], target: [5, 0] });
    for (const command of ["order", "stop", "remove"])
      await expect(host[command]({ units: [0, 1], ...(command === "order" && { target: [3, 0] }) })).rejects.toThrow(
        "unit 1 belongs to Guest",
      );
    await guest.leave();
    await eventually(() => expect(host.owners).toEqual([null, null]));
    await host.stop({ units });
  });

  it("only the host run the room", async () => {
    const [host, guest] = await hostAndGuest();
    const commands = { pause: false, step: 0, reset: 0, load: { map: ["."] }, setSpeed: 50, setLanes: [], setRoom: {} };
    const more = { setDeliveries: true, configure: {}, removePlayer: host.playerId, setHost: guest.playerId };
    for (const [command, payload] of Object.entries({ ...commands, ...more }))
      await expect(guest[command](payload)).rejects.toThrow("only the host");
  });

  it("a spectator watch, and do nothing", async () => {
    const host = await drawnRoom(server, FIELD);
    const spectator = await enter(server, { roomId: host.roomId, spectator: true });
    for (const command of ["spawn", "order", "stop", "remove", "editWalls"])
      await expect(spectator[command]({ units: [0] })).rejects.toThrow("a spectator cannot");
    await host.leave();
    await eventually(() => expect(spectator.host).toBe(""));
    await spectator.setProfile({ spectator: false });
    expect(spectator.isHost).toBe(true);
  });

  it("a class of thirty in from one address, and no more than its limit", async () => {
    const host = await drawnRoom(server, FIELD);
    await Promise.all(Array.from({ length: 30 }, () => drawnRoom(server, FIELD)));
    await Promise.all(Array.from({ length: 31 }, () => enter(server, { roomId: host.roomId })));
    await expect(enter(server, { roomId: host.roomId })).rejects.toThrow("the room is full");
  });
});

describe("the host's role", () => {
  it.each(["leave", "disconnect"])("passes on after a %s", async (going) => {
    const [host, guest] = await hostAndGuest();
    await host[going]();
    await eventually(() => expect(guest.isHost).toBe(true));
    await guest.step();
  });

  it("removes a player, who loses the units and cannot take that seat again", async () => {
    const [host, guest] = await hostAndGuest();
    await guest.spawn({ cells: [[0, 1]] });
    await host.removePlayer(guest.playerId);
    expect([host.players.length, host.owners]).toEqual([1, [null, null]]);
    await eventually(() => expect([guest.status, guest.closeReason]).toEqual(["closed", "the host removed you"]));
    await expect(enter(server, { roomId: host.roomId, seat: guest.seat })).rejects.toMatchObject({ code: 403 });
  });
});

describe("a seat", () => {
  it("comes back with its units after a dropped connection, which shows as reconnecting", async () => {
    const host = await drawnRoom(server, ["a...A", "....."]);
    const line = await unreliableLine(server);
    const guest = await enter(line, { roomId: host.roomId, watch: { routes: ["live"] } });
    const units = await guest.spawn({ cells: [[0, 1]] });
    const statuses: string[] = [];
    guest.on("status", (status) => statuses.push(status));
    line.cut();
    await eventually(() => expect(statuses).toEqual(["reconnecting", "connected"]));
    await guest.order({ units, target: [2, 1] });
    expect([guest.players.length, guest.owners[1]]).toEqual([2, guest.playerId]);
    await eventually(() => expect(guest.routes().size).toBe(2));
  });

  it("comes back after a reload, and ends the connection that had it", async () => {
    const [host, guest] = await hostAndGuest();
    await guest.spawn({ cells: [[0, 1]] });
    const reloaded = await enter(server, { roomId: host.roomId, seat: guest.seat });
    expect(reloaded.me).toMatchObject({ id: reloaded.owners[1], name: "Guest", connected: true });
    await eventually(() => expect(guest.closeReason).toMatch("another window"));
    await expect(guest.stop({ units: [1] })).rejects.toThrow("the connection is closed");
  });
});
