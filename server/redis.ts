import { Redis } from "ioredis";

/** Short, so that a process is back well before its leases are given to others. */
const RECONNECT_MS = 250;
const COMMAND_MS = 5000;

/** A client whose commands fail soon in an outage, rather than wait for its end. It connects when it is first used. */
export function openRedis(url: string): Redis {
  const patience = { maxRetriesPerRequest: 1, commandTimeout: COMMAND_MS, retryStrategy: () => RECONNECT_MS };
  return new Redis(url, { lazyConnect: true, ...patience }).on("error", () => {});
}
