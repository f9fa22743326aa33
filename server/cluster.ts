// What a process shares with others: through Redis in a cluster, and nothing otherwise.
import { resolve } from "node:path";
import { LocalDriver, LocalPresence, matchMaker } from "@colyseus/core";
import type { Logger } from "pino";
import { InputError } from "../shared/world/input-error.ts";
import type { ServerSettings } from "./settings.ts";
import type { Store } from "./store/store.ts";
import { StoreThread } from "./store/store-thread.ts";

export const DAY_MS = 86_400_000;

/** Sets up Colyseus's matchmaker, and returns the store. `address` is where clients reach this process. */
export async function joinCluster(settings: ServerSettings, address: string, log: Logger): Promise<Store> {
  const { redisUrl, publicAddress = address } = settings;
  const keepMs = settings.keepDays * DAY_MS;
  if (!redisUrl) {
    await matchMaker.setup(new LocalPresence(), new LocalDriver());
    return new StoreThread({ folder: resolve(settings.data), keepMs }, log);
  }
  const [{ openRedis }, { ClusterLobby, ClusterPresence }] = await Promise.all([
    import("./redis.ts"),
    import("./redis-matchmaking.ts"),
  ]);
  const redis = openRedis(redisUrl);
  let fault: string | undefined;
  redis.on("ready", () => (fault = undefined));
  redis.on("error", ({ message, code }: NodeJS.ErrnoException) => {
    if (fault === undefined) log.error({ reason: message || code }, "Redis cannot be reached");
    fault = message || code;
  });
  await redis.connect().catch((error) => {
    redis.disconnect();
    throw new InputError(`REDIS_URL cannot be reached: ${fault ?? error.message}`);
  });
  await matchMaker.setup(new ClusterPresence(openRedis(redisUrl)), new ClusterLobby(redis), publicAddress);
  return new StoreThread({ redisUrl, me: { processId: matchMaker.processId, publicAddress }, keepMs }, log);
}
