// A fresh server in a second process, and real connections to it from this one, on loopback.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Connection, type ConnectOptions, connect, InputError, type Point } from "../../client/connect.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits, squadUnits } from "../../shared/scenes/placement.ts";
import type { Random } from "../../shared/world/random.ts";
import { WAIT } from "../../shared/world/rules.ts";
import { percentile } from "../bench.ts";
import type { Report } from "./server.ts";

export interface Rig {
  connect(options: ConnectOptions): Promise<Connection>;
  /** The server's figures since the last call. */
  report(memory?: "collect"): Promise<Report>;
  /** The rooms in its memory. */
  rooms(): Promise<number>;
}

export async function withServer<Result>(play: (rig: Rig) => Promise<Result>, settings = {}): Promise<Result> {
  using data = mkdtempDisposableSync(join(tmpdir(), "muster-load-"));
  const env = { ...process.env, ...settings, MUSTER_DATA: data.path, REDIS_URL: "" };
  const child = fork(join(import.meta.dirname, "server.ts"), { env, execArgv: [...process.execArgv, "--expose-gc"] });
  const exited = once(child, "exit");
  const answer = async <Value>(): Promise<Value> => {
    const [message] = await Promise.race([once(child, "message"), exited]);
    if (child.exitCode !== null || child.signalCode !== null) throw new Error("the server ended");
    return message;
  };
  const connections: Connection[] = [];
  try {
    const url = await answer<string>();
    return await play({
      async connect(options) {
        const connection = await connect(url, options);
        connections.push(connection);
        return connection;
      },
      report(memory) {
        child.send(memory ?? "report");
        return answer();
      },
      async rooms() {
        const metrics = await (await fetch(`${url}/metrics`)).text();
        return Number(/^muster_rooms (\d+)/m.exec(metrics)?.[1]);
      },
    });
  } finally {
    await Promise.all(connections.map((connection) => connection.leave()));
    if (child.connected) child.disconnect();
    await exited;
  }
}

/** Fifty units without orders on a 64×64 map that is one-fifth wall. */
export function smallRoom(seed: number, { scattered = false } = {}): { map: string[]; units: { start: Point }[] } {
  const map = generateMap("random", { width: 64, height: 64, seed });
  return { map, units: (scattered ? scatterUnits : squadUnits)(map, 50, { seed }).map(({ start }) => ({ start })) };
}

export function floorPoint({ grid }: Connection, random: Random): Point {
  for (;;) {
    const cell = random.below(grid.size);
    if (!grid.walls[cell]) return grid.point(cell);
  }
}

/** Orders all units to a cell at random. Returns false if the order was refused, as when that cell is walled off. */
export async function orderAll(room: Connection, random: Random): Promise<boolean> {
  try {
    await room.order({ units: [...room.owners.keys()], target: floorPoint(room, random) });
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Drops a wall a few steps ahead of some unit, if the room's routes are watched, and lifts the last one. */
export function wallDropper(room: Connection, random: Random): () => Promise<void> {
  let add: Point[] = [];
  return () => {
    const ahead = [...room.routes().values()].flatMap(
      ({ turn, cells }) => cells.slice(0, -1)[room.turn - turn + 5] ?? [],
    );
    const remove = add;
    add = [ahead.length > 0 ? room.grid.point(ahead[random.below(ahead.length)]) : floorPoint(room, random)];
    return room.editWalls({ add, remove });
  };
}

export function movers({ moves }: Connection["lanes"][number]): number {
  return moves.reduce((count, move) => count + Number(move < WAIT), 0);
}

/** Resolves as soon as something holds, with false if it does not in time. */
export function until(room: Connection, holds: () => boolean, limitMs = 30_000): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (held: boolean): void => {
      clearTimeout(timer);
      stop();
      resolve(held);
    };
    const timer = setTimeout(end, limitMs, false);
    const stop = room.on("change", () => holds() && end(true));
    if (holds()) end(true);
  });
}

export const rounded = (value: number, digits = 1): number => Number(value.toFixed(digits));
export const quantile = (values: readonly number[], share: number): number => rounded(percentile(values, share) ?? 0);
