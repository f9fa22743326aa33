import { setTimeout as sleep } from "node:timers/promises";
import { expect, it } from "vitest";
import { listRooms } from "../../client/connect.ts";
import { freePort, noRedis, redisCli, startRedis } from "../support/redis.ts";
import { drawnRoom, enter, eventually, metric, outline, spawnServer, tempFolder } from "../support/servers.ts";

it.skipIf(noRedis)(
  "processes share a lobby, and a room outlives its process, a pause of it, and Redis",
  { timeout: 180_000 },
  async () => {
    const port = await freePort();
    const { stop: stopRedis } = await startRedis(port);
    const servers = await Promise.all([0, 1, 2].map(() => spawnServer({ REDIS_URL: `redis://127.0.0.1:${port}` })));
    const [doomed, ...survivors] = servers;
    const roomCounts = (among) => Promise.all(among.map((server) => metric(server, "rooms")));

    const creator = await drawnRoom(doomed, ["a....A", "......"], { public: true });
    const { roomId, seat } = creator;
    await creator.spawn({ cells: [[0, 1]] });
    await creator.disconnect();
    expect(await listRooms(survivors[0].url)).toMatchObject([{ roomId, units: 2 }]);
    const host = await enter(survivors[0], { roomId, seat });
    const guest = await enter(survivors[1], { roomId });
    await host.editWalls({ add: [[2, 0]] });
    expect(await roomCounts(servers)).toEqual([1, 0, 0]);

    // Both survivors are asked for the room at once, and only one may open it.
    const before = outline(host);
    await sleep(2000);
    await doomed.stop("SIGKILL");
    for (const client of [host, guest]) await eventually(() => client.recording());
    expect([outline(host), outline(guest)]).toEqual([before, before]);
    const counts = await roomCounts(survivors);
    expect(counts.toSorted()).toEqual([0, 1]);

    // A process that only seemed dead must give way to its successor.
    const [sleeper, successor] = counts[0] === 1 ? survivors : survivors.toReversed();
    sleeper.child.kill("SIGSTOP");
    const newcomer = await eventually(() => enter(successor, { roomId }));
    await newcomer.editWalls({ add: [[4, 1]] });
    sleeper.child.kill("SIGCONT");
    await eventually(() => expect(guest.grid.toRows()).toEqual(["..@...", "....@."]));
    await eventually(async () => expect(await roomCounts([sleeper, successor])).toEqual([0, 1]));

    await stopRedis();
    await newcomer.editWalls({ remove: [[4, 1]] });
    await eventually(() => expect(guest.saveFault).toBeDefined());
    await startRedis(port);
    await eventually(() => expect(guest.saveFault).toBeUndefined());
    expect(await successor.stop("SIGTERM")).toEqual([0, null]);
    const last = await eventually(() => enter(sleeper, { roomId }));
    expect(last.grid.toRows()).toEqual(["..@...", "......"]);
  },
);

it.skipIf(noRedis)("rooms, seats and the lobby outlast an outage of Redis, and no link is logged", async () => {
  const [port, folder] = [await freePort(), tempFolder()];
  const { stop: stopRedis } = await startRedis(port, folder);
  const settings = { REDIS_URL: `redis://127.0.0.1:${port}`, MUSTER_LOG_LEVEL: "debug", MUSTER_IDLE_SECONDS: 1 };
  const [near, far] = await Promise.all([spawnServer(settings), spawnServer(settings)]);
  const titles = async (server) => (await listRooms(server.url)).map(({ title }) => title).sort();
  const host = await drawnRoom(near, ["a....A"], { public: true, title: "Hidden later" });
  const resting = await drawnRoom(near, ["a....A"], { public: true, title: "Resting" });
  const secret = await drawnRoom(near, ["a....A"]);
  expect((await enter(far, { roomId: secret.spectatorId })).watchOnly).toBe(true);
  await eventually(async () => expect(await titles(far)).toEqual(["Hidden later", "Resting"]));

  // Redis will come back with this snapshot, which lacks an edit that it had taken.
  const redis = (...command) => redisCli(port, ...command);
  const editIsSaved = () =>
    eventually(() => expect(redis("hexists", `muster:room:${resting.roomId}`, "edits/0")).toBe("1\n"));
  redis("save");
  await resting.editWalls({ add: [[1, 0]] });
  await editIsSaved();
  await stopRedis();

  for (const server of [near, far]) await expect(listRooms(server.url)).rejects.toMatchObject({ code: 503 });
  await secret.disconnect();
  const back = await enter(near, { roomId: secret.roomId, seat: secret.seat });
  await back.editWalls({ add: [[2, 0]] });
  await eventually(() => expect(back.saveFault).toBe("the server cannot save this room: Redis cannot be reached"));
  await host.setRoom({ public: false });
  const newborn = await drawnRoom(near, ["a....A"], { public: true, title: "Newborn" });
  const abandoned = await drawnRoom(near, ["a....A"]);
  await abandoned.disconnect();
  await expect(enter(far, { roomId: secret.roomId })).rejects.toMatchObject({ code: 503 });
  // Long enough for every lease to run out.
  await sleep(3000);

  await startRedis(port, folder);
  const visitors = await Promise.all([secret, newborn].map(({ roomId }) => eventually(() => enter(far, { roomId }))));
  expect(visitors.map(({ grid }) => grid.toRows()[0])).toEqual(["..@...", "......"]);
  for (const server of [near, far])
    await eventually(async () => expect(await titles(server)).toEqual(["Newborn", "Resting"]));
  await eventually(async () => expect([await metric(near, "rooms"), await metric(far, "rooms")]).toEqual([4, 0]));

  await editIsSaved();
  await near.stop("SIGKILL");
  expect((await enter(far, { roomId: resting.spectatorId })).grid.toRows()).toEqual([".@...."]);
  const links = [host, secret, newborn, abandoned].flatMap(({ roomId, spectatorId }) => [roomId, spectatorId]);
  expect(links.filter((id) => (near.log() + far.log()).includes(id))).toEqual([]);
});
