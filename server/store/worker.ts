// The store's thread. SQLite's calls block, and a large save takes long to encode for Redis.
import { workerData } from "node:worker_threads";
import { answerCalls } from "../threads.ts";
import type { RoomProcess, Store, StoreLog } from "./store.ts";

export type StoreOptions = { keepMs: number } & ({ folder: string } | { redisUrl: string; me: RoomProcess });

const options: StoreOptions = workerData;
const open = await opener();
const log = answerCalls<StoreLog>(() => [store]);
const store = open();

/** Loads only the store that is used. No call may be taken before it is there. */
async function opener(): Promise<() => Store> {
  if ("folder" in options) {
    const { SqliteStore } = await import("./sqlite-store.ts");
    return () => new SqliteStore(options.folder, options.keepMs, log);
  }
  const [{ RedisStore }, { openRedis }] = await Promise.all([import("./redis-store.ts"), import("../redis.ts")]);
  return () => new RedisStore(openRedis(options.redisUrl), options.me, options.keepMs);
}
