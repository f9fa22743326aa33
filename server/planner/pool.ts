// The planner threads. A match stays on one, which keeps its distance tables warm. One that dies or hangs is replaced.
import { MessageChannel, type MessagePort, Worker } from "node:worker_threads";
import type { Logger } from "pino";
import type { Metrics } from "../metrics.ts";
import type { ProgramCommands } from "../programs/program.ts";
import { threadFile } from "../threads.ts";
import { type ToWorker, VITALS, type WorkerData } from "./messages.ts";

/** A slice takes about a millisecond, so a thread with work that finishes none in this time is stuck. */
const STUCK_MS = 20_000;
/** A thread that dies before it is ready is not tried again sooner than this. */
const RETRY_MS = 1000;

/** Whoever runs a match. */
export interface Tenant {
  /** The match's thread has died. It should open a new session. */
  onLost(): void;
  /** The match's jobs keep bringing threads down. */
  onError(error: unknown): void;
}

interface Thread {
  worker: Worker;
  vitals: Int32Array;
  slicesSeen: number;
  ready: Promise<void>;
  /** Why it ended, if that was its own doing. */
  fault?: unknown;
  /** The number of each tenant's session. */
  sessions: Map<Tenant, number>;
}

export class PlannerPool {
  readonly #threads: Thread[];
  readonly #programs: ProgramCommands;
  readonly #log: Logger;
  readonly #metrics: Metrics;
  readonly #watchdog = setInterval(() => this.#endStuckThreads(), STUCK_MS).unref();
  /** Those whose job was running when a thread failed. */
  readonly #suspects = new WeakSet<Tenant>();
  #lastSession = 0;
  #closed = false;

  constructor(size: number, log: Logger, metrics: Metrics, programs: ProgramCommands = {}) {
    this.#programs = programs;
    this.#log = log;
    this.#metrics = metrics;
    this.#threads = Array.from({ length: size }, () => this.#spawn());
    metrics.gauge("planner_queue_depth", "Planning jobs that are waiting or under way", () =>
      this.#threads.reduce((sum, { vitals }) => sum + vitals[VITALS.depth], 0),
    );
  }

  get workers(): Worker[] {
    return this.#threads.map(({ worker }) => worker);
  }

  async ready(): Promise<void> {
    await Promise.all(this.#threads.map(({ ready }) => ready));
  }

  /** Opens a session to the thread with the fewest, in place of the tenant's last. The match may be on any thread. */
  connect(tenant: Tenant): MessagePort {
    this.disconnect(tenant);
    const { worker, sessions } = this.#threads.reduce((best, next) =>
      next.sessions.size < best.sessions.size ? next : best,
    );
    const { port1, port2 } = new MessageChannel();
    sessions.set(tenant, ++this.#lastSession);
    worker.postMessage([this.#lastSession, port2] satisfies ToWorker, [port2]);
    return port1;
  }

  disconnect(tenant: Tenant): void {
    for (const { sessions } of this.#threads) sessions.delete(tenant);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#watchdog);
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }

  #spawn(): Thread {
    const vitals = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT * Object.keys(VITALS).length));
    const worker = new Worker(threadFile("planner/worker"), {
      workerData: { vitals, programs: this.#programs } satisfies WorkerData,
    });
    const ready = Promise.withResolvers<void>();
    const thread: Thread = { worker, vitals, slicesSeen: -1, ready: ready.promise, sessions: new Map() };
    let failedToStart = false;
    ready.promise.catch(() => (failedToStart = true));
    worker.once("message", ready.resolve);
    worker.on("error", (error) => {
      this.#log.error({ err: error }, "a planner thread failed");
      thread.fault = error;
      ready.reject(error);
    });
    worker.on("exit", () => setImmediate(() => setTimeout(() => this.#replace(thread), failedToStart ? RETRY_MS : 0)));
    return thread;
  }

  #replace(dead: Thread): void {
    if (this.#closed) return;
    this.#log.warn({ matches: dead.sessions.size }, "replacing a planner thread");
    this.#metrics.faults.inc({ kind: "planner_thread" });
    this.#threads[this.#threads.indexOf(dead)] = this.#spawn();
    const orphans = [...dead.sessions.keys()];
    const wasRunning = (tenant: Tenant): boolean => dead.sessions.get(tenant) === dead.vitals[VITALS.session];
    const suspect = dead.fault === undefined ? undefined : orphans.find(wasRunning);
    const culprit = suspect && this.#suspects.has(suspect) ? suspect : undefined;
    if (suspect) this.#suspects.add(suspect);
    for (const tenant of orphans) {
      if (tenant === culprit) tenant.onError(dead.fault);
      else tenant.onLost();
    }
  }

  #endStuckThreads(): void {
    for (const thread of this.#threads) {
      const slices = thread.vitals[VITALS.slices];
      const busy = thread.vitals[VITALS.depth] > 0;
      if (busy && slices === thread.slicesSeen) {
        thread.fault = new Error("a planning job did not yield");
        void thread.worker.terminate();
      }
      thread.slicesSeen = busy ? slices : -1;
    }
  }
}
