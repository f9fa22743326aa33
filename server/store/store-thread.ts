import type { Logger } from "pino";
import { type Remote, Thread } from "../threads.ts";
import type { Claim, ClaimLoss, Store, StoreLog, Write, WriteOutcome } from "./store.ts";
import type { StoreOptions } from "./worker.ts";

/** A store on a thread of its own. If that thread dies, the next call starts another. */
export class StoreThread implements Store {
  readonly #options: StoreOptions;
  readonly #log: Logger;
  #thread: Thread<Store, StoreLog> | undefined;
  #closed = false;

  constructor(options: StoreOptions, log: Logger) {
    this.#options = options;
    this.#log = log;
    this.#thread = this.#spawn();
  }

  async claim(id: string): Promise<Claim> {
    return this.#store.claim(id);
  }

  async write(roomId: string, write: Write): Promise<WriteOutcome> {
    return this.#store.write(roomId, write);
  }

  async release(roomId: string): Promise<void> {
    return this.#store.release(roomId);
  }

  async renew(roomIds: string[]): Promise<Map<string, ClaimLoss>> {
    return this.#store.renew(roomIds);
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#thread?.calls.close().catch(() => {});
    await this.#thread?.end();
  }

  get #store(): Remote<Store> {
    if (this.#closed) throw new Error("the store is closed");
    this.#thread ??= this.#spawn();
    return this.#thread.calls;
  }

  #spawn(): Thread<Store, StoreLog> {
    const thread = new Thread<Store, StoreLog>("store/worker", this.#options);
    thread.listener = this.#log;
    void thread.ended.then((error) => {
      this.#thread = undefined;
      if (!this.#closed) this.#log.error({ err: error }, "the store's thread failed");
    });
    return thread;
  }
}
