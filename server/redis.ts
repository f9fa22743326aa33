import { Redis } from "ioredis";
import { REDIS_RECONNECT_MS, REDIS_TIMEOUT_MS } from "./tuning.ts";

/** A client whose commands fail soon in an outage, rather than wait for its end. It connects when it is first used. */
export function openRedis(url: string): Redis {
  const failFast = {
    maxRetriesPerRequest: 1,
    commandTimeout: REDIS_TIMEOUT_MS,
    retryStrategy: () => REDIS_RECONNECT_MS,
  };
  return new Redis(url, { lazyConnect: true, ...failFast }).on("error", () => {});
}
