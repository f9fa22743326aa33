// Servers on loopback, in this process or in their own, and the clients of a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, connect as dial } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { type Connection, type ConnectOptions, connect } from "../../client/connect.ts";
import { type RunningServer, startServer } from "../../server/start.ts";
import { scoresOf } from "../../shared/compare/recording/replay.ts";
import { GOALS_SHOWN } from "../../shared/protocol/mirror.ts";
import { drawnSetup } from "./matches.ts";

for (const name of ["REDIS_URL", "HOST"]) delete process.env[name];

export const eventually = <Value>(check: () => Value) => vi.waitFor(check, { timeout: 40_000, interval: 10 });

/** A folder that lasts for one test. */
export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "muster-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** One server for a whole file of tests. Its fields are there once the tests run. */
export function serverForFile(settings = {}) {
  const server = {} as RunningServer;
  const data = mkdtempSync(join(tmpdir(), "muster-test-"));
  beforeAll(async () => {
    Object.assign(
      server,
      await startServer({ port: 0, data, page: data, threads: 1, logLevel: "silent", ...settings }),
    );
  });
  afterAll(async () => {
    await server.close();
    rmSync(data, { recursive: true });
  });
  return server;
}

/** `muster serve` in a process of its own, for one test. `shell` runs before it. */
export async function spawnServer(env: Record<string, string | number>, shell = ":") {
  const command = [process.execPath, join(import.meta.dirname, "../../server/cli/bin.js"), "serve"];
  const child = spawn("sh", ["-c", `${shell}; exec "$@"`, "sh", ...command], {
    env: { ...process.env, PORT: 0, MUSTER_THREADS: 1, ...env } as never,
  });
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await stop("SIGKILL")));
  let [out, log] = ["", ""];
  child.stdout.on("data", (text) => (out += text));
  child.stderr.on("data", (text) => (log += text));
  const [url, port] = await eventually(() => out.match(/http:\/\/localhost:(\d+)/) ?? expect.fail(log));
  return { url, port: Number(port), child, stop, log: () => log };
}

/** A connection that leaves when the test ends. */
export async function enter({ url }: { url: string }, options: ConnectOptions = {}) {
  const connection = await connect(url, options);
  onTestFinished(() => connection.leave());
  return connection;
}

/** A paused room, drawn as for `drawn`, with its host. */
export function drawnRoom(server: { url: string }, rows: string[], options = {}) {
  return enter(server, { name: "Host", create: { ...drawnSetup(rows), paused: true, turnMs: 10, ...options } });
}

/** Steps a paused room until the live lane has arrived, letting it plan in between. */
export async function stepToTheEnd(host: Connection) {
  while (host.score.lanes[0].state !== "arrived") {
    await eventually(() => expect(host.score.verdict.state).not.toBe("planning"));
    await host.step();
  }
}

/** All that a save must keep. Planning goes on after a room wakes, so its effort is left out. */
export function outline(room: Connection) {
  const { turn, owners, periods, title, host, paused, turnMs, settings, past } = room;
  const lanes = room.lanes.map(({ name, cells, goals, homes }) => ({ name, cells, goals, homes }));
  const costs = room.score.lanes.map(({ cost }) => cost);
  const fields = { turn, owners, periods, title, host, paused, turnMs, settings, past, lanes, costs };
  return structuredClone({ ...fields, map: room.grid.toRows(), round: room.score.round });
}

/** Waits for a client of a paused room to hold just what the server's own recording does. */
export async function expectServerState(client: Connection) {
  await eventually(async () => {
    const recording = JSON.parse(await client.recording());
    const { turn, map, owners, lanes, round, past } = recording.state;
    const shown = ({ lane, state, cost, projected, waits }) => ({ lane, state, cost, projected, waits });
    expect({ turn: client.turn, map: client.grid.toRows(), owners: client.owners }).toEqual({ turn, map, owners });
    expect(client.lanes.map(({ name, cells, homes, goals }) => ({ name, cells, homes, goals }))).toEqual(
      lanes.map(({ name, troop: { cells, homes, goals } }) => {
        return { name, cells, homes, goals: goals.map((own) => own.slice(0, GOALS_SHOWN)) };
      }),
    );
    expect(client.periods).toEqual(lanes[0].troop.periods);
    expect([client.chart, client.editTurns]).toEqual([round.chart, round.editTurns]);
    expect(client.score.lanes.map(shown)).toEqual(scoresOf(recording).at(-1)?.lanes.map(shown));
    expect(client.past.map(({ lanes }) => lanes.map(shown))).toEqual(past.map(({ lanes }) => lanes.map(shown)));
  });
}

/** A stretch of network in front of a server, which a test can stall, slow or cut. */
export async function unreliableLine(server: { port: number }) {
  const pairs = new Set<{ near; far }>();
  const heard: Buffer[] = [];
  const relay = createServer((near) => {
    const pair = { near, far: dial(line.target.port, "127.0.0.1") };
    pairs.add(pair);
    near.pipe(pair.far).pipe(near);
    pair.far.on("data", (bytes: Buffer) => heard.push(bytes));
    for (const socket of [near, pair.far]) {
      socket.setNoDelay().on("error", () => {});
      socket.on("close", () => {
        pairs.delete(pair);
        near.destroy();
        pair.far.destroy();
      });
    }
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const line = {
    url: `http://127.0.0.1:${(relay.address() as { port: number }).port}`,
    /** Where new connections go. */
    target: server,
    /** All that the server has sent. */
    heard: () => Buffer.concat(heard).toString("latin1"),
    /** Holds back what the server sends. */
    stall: () => [...pairs].map(({ near, far }) => far.unpipe(near).pause()),
    resume: () => [...pairs].map(({ near, far }) => far.unpipe(near).pipe(near)),
    /** Holds back what the client sends. */
    mute: () => [...pairs].map(({ near, far }) => near.unpipe(far)),
    throttle(direction: "up" | "down", bytesPerSecond: number) {
      for (const { near, far } of pairs) {
        const [from, to] = direction === "up" ? [near, far] : [far, near];
        from.unpipe(to).pause();
        const pass = () => to.write(from.read(Math.min(from.readableLength, bytesPerSecond / 20)) ?? "");
        const timer = setInterval(pass, 50);
        from.on("close", () => clearInterval(timer));
      }
    },
    cut: () => [...pairs].map(({ near }) => near.destroy()),
  };
  onTestFinished(() => {
    line.cut();
    relay.close();
  });
  return line;
}

/** Changes a server's limits for one test. */
export function limit({ services: { settings } }: RunningServer, changes: object) {
  const before = { ...settings };
  Object.assign(settings, changes);
  onTestFinished(() => void Object.assign(settings, before));
}

export async function metric({ url }: { url: string }, name: string) {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n");
  return Number(lines.find((line) => line.startsWith(`muster_${name} `))?.split(" ")[1]);
}
