// Colyseus's presence and driver, made to outlast an outage. Unchanged, a room cannot open or seat anyone without
// Redis.
import { setTimeout as sleep } from "node:timers/promises";
import { type IRoomCache, matchMaker } from "@colyseus/core";
import { RedisDriver } from "@colyseus/redis-driver";
import { RedisPresence } from "@colyseus/redis-presence";
import type { Redis } from "ioredis";
import { LOBBY_REPAIR_MS, SUBSCRIBE_TIMEOUT_MS } from "./tuning.ts";

/** Carries calls to rooms in other processes. Errors are swallowed, since each call has a timeout that reports it. */
export class ClusterPresence extends RedisPresence {
  constructor(redis: Redis) {
    super(redis);
    // An outage is logged once, and not for each attempt to reconnect.
    for (const client of [this.pub, this.sub]) client.removeAllListeners("error").on("error", () => {});
  }

  /** The presence subscribes again by itself when Redis is back. */
  override async subscribe(...call: Parameters<RedisPresence["subscribe"]>): Promise<this> {
    await Promise.race([
      super.subscribe(...call).catch(() => {}),
      sleep(SUBSCRIBE_TIMEOUT_MS, undefined, { ref: false }),
    ]);
    return this;
  }

  override unsubscribe(...call: Parameters<RedisPresence["unsubscribe"]>): Promise<this> {
    return super.unsubscribe(...call).catch(() => this);
  }

  override publish(topic: string, data: unknown): Promise<void> {
    return super.publish(topic, data).catch(() => {});
  }

  override hset(key: string, field: string, value: string): Promise<boolean> {
    return super.hset(key, field, value).catch(() => false);
  }
}

/** The cluster's list of rooms. Writes are not awaited, and a timer repairs any that were lost. */
export class ClusterLobby extends RedisDriver {
  readonly #timer = setInterval(() => this.#send(this.#repair()), LOBBY_REPAIR_MS).unref();
  /** Whether Redis may list one of this process's rooms as it no longer is. */
  #stale = false;

  constructor(redis: Redis) {
    super(redis);
    // The driver has just added a listener, which would log each attempt to reconnect.
    redis.off("error", redis.listeners("error").at(-1) as () => void).on("close", () => (this.#stale = true));
  }

  /** A room's lease says whose it is, so its entry replaces any that a dead process has left. */
  override insert(room: IRoomCache): Promise<boolean> {
    return this.persist(room);
  }

  override persist(...call: Parameters<RedisDriver["persist"]>): Promise<boolean> {
    return this.#send(super.persist(...call));
  }

  override update(...call: Parameters<RedisDriver["update"]>): Promise<boolean> {
    return this.#send(super.update(...call));
  }

  override remove(roomId: string): Promise<boolean> {
    return this.#send(super.remove(roomId));
  }

  override shutdown(): Promise<void> {
    clearInterval(this.#timer);
    return super.shutdown();
  }

  async #send(change: Promise<unknown>): Promise<boolean> {
    change.catch(() => (this.#stale = true));
    return true;
  }

  async #repair(): Promise<void> {
    if (this.#stale) {
      this.#stale = false;
      await this.cleanup(matchMaker.processId);
    }
    // The list also loses a room if the room's last process closes it late.
    await matchMaker.restoreMissingRoomCaches();
  }
}
