// The scheduler: it runs the jobs of any number of simulations on one thread, a slice at a time, most pressing first.

import { SLICE_MS } from "../../search/settings.ts";
import { Grid } from "../../world/grid.ts";
import { InputError } from "../../world/input-error.ts";
import type { Catalog } from "../catalog.ts";
import { SCHEDULER } from "../tuning.ts";
import { type Answer, type Job, PRIORITY, type Reply, type ToPlanner } from "./jobs.ts";
import type { Work } from "./searches.ts";
import { PlannerSession } from "./session.ts";

/** As a priority: ahead of everything, since all that is left is to say so. */
const CANCELLED = -1;

type Ending = Pick<Reply, "done" | "refusal" | "fault">;

interface Task {
  id: number;
  job: Job;
  client: Client;
  work: Work;
  priority: number;
  /** Whether it is waiting for a user's strategy to answer. */
  asleep: boolean;
  sentAtMs?: number;
  unsent?: () => Answer;
  effort: Reply["effort"];
}

interface Client {
  session?: PlannerSession;
  tasks: Map<number, Task>;
  receive: (reply: Reply) => void;
}

export interface WorkOptions {
  /** Stop sooner than after a quantum. */
  ms?: number;
  /** Reads no clock, and counts slices in its place, so that every machine does the same. */
  counted?: boolean;
  /** Told whose job is next. */
  announce?(receive: Client["receive"]): void;
}

export class Planner {
  readonly #busy = new Set<Client>();
  readonly #memoryBytes: number;
  #sessions = 0;
  #liveSlips = false;
  /** How far a recent quantum ran over. */
  #overrunMs: number = SCHEDULER.firstMarginMs;
  #waking = Promise.withResolvers<void>();

  /** The simulations share `memoryBytes` evenly, for the distances that they keep warm and for their searches. */
  constructor({ memoryBytes = Infinity } = {}) {
    this.#memoryBytes = memoryBytes;
  }

  /** Opens a session for one simulation, and returns the function that sends to it. Replies come only inside `work`. */
  open(receive: Client["receive"], catalog: Catalog): (message: ToPlanner) => void {
    const client: Client = { tasks: new Map(), receive };
    return (message) => this.#take(client, message, catalog);
  }

  /** Jobs that could run now. */
  get depth(): number {
    return this.#tasks().reduce((count, { asleep }) => count + Number(!asleep), 0);
  }

  /** If some job is waiting for a user's strategy: resolves when one can go on. */
  get waking(): Promise<void> | undefined {
    return this.#tasks().some(({ asleep }) => asleep) ? this.#waking.promise : undefined;
  }

  /** Works for a millisecond or so. Returns false if there was nothing to do. */
  work({ ms = Infinity, counted = false, announce }: WorkOptions = {}): boolean {
    const task = this.#choose();
    if (!task) return false;
    announce?.(task.client.receive);
    let ending: Ending | undefined;
    try {
      ending =
        task.priority === CANCELLED ? { done: true } : this.#run(task, Math.min(ms, SCHEDULER.quantumMs), counted);
    } catch (error) {
      const failure =
        error instanceof InputError ? { refusal: error.message } : { fault: String((error as Error).stack) };
      [task.unsent, ending] = [undefined, { done: true, ...failure }];
    }
    if (ending) this.#reply(task, ending);
    return true;
  }

  /**
   * Works until nothing is left that can run, or the time is up. A slice runs over when it meets the garbage collector
   * or code that has yet to be compiled, so after such a slice it stops early for a while.
   */
  workFor(ms = Infinity): void {
    const deadline = performance.now() + ms - Math.min(this.#overrunMs, ms * SCHEDULER.mostMarginShare);
    let longestMs = 0;
    for (let now = performance.now(); now < deadline && this.work({ ms: deadline - now });) {
      const before = now;
      now = performance.now();
      longestMs = Math.max(longestMs, now - before - Math.min(SCHEDULER.quantumMs, deadline - before));
    }
    this.#overrunMs = Math.max(longestMs, this.#overrunMs * SCHEDULER.marginDecay);
  }

  /** Ends the jobs that are waiting for a user's strategy, for a caller that cannot wait. */
  refuseWaiting(refusal: string): void {
    for (const task of [...this.#tasks()]) if (task.asleep) this.#reply(task, { done: true, refusal });
  }

  #tasks(): IteratorObject<Task> {
    return this.#busy.values().flatMap(({ tasks }) => tasks.values());
  }

  #take(client: Client, message: ToPlanner, catalog: Catalog): void {
    const { session, tasks } = client;
    if (message.type === "open") {
      const { width, height, walls, settings } = message;
      client.session = new PlannerSession(new Grid(width, height, walls, settings.moves), settings, catalog);
      this.#sessions++;
    }
    if (!session) return;
    switch (message.type) {
      case "configure":
        session.configure(message.settings, message.lanes);
        return;
      case "edit":
        session.grid.edit(message.edit);
        return;
      case "job": {
        const { id, job, lane } = message;
        const work = session.begin(job, lane, this.#memoryBytes / this.#sessions);
        tasks.set(id, { id, job, client, work, priority: job.priority, asleep: false, effort: noEffort() });
        this.#busy.add(client);
        return;
      }
      case "cancel": {
        const task = tasks.get(message.id);
        if (!task) return;
        Object.assign(task, { priority: CANCELLED, asleep: false, unsent: undefined });
        task.work.release();
        return;
      }
      case "close":
        tasks.clear();
        client.session = undefined;
        this.#sessions--;
        this.#busy.delete(client);
    }
  }

  /**
   * Within a simulation, priority alone decides. Between them, a long job slips back, so it cannot starve the others. A
   * live lane's does so only for every second quantum, so the others cannot starve it either.
   */
  #choose(): Task | undefined {
    this.#liveSlips = !this.#liveSlips;
    let best: Task | undefined;
    let bestRank = Infinity;
    for (const { tasks } of this.#busy) {
      let first: Task | undefined;
      for (const task of tasks.values()) {
        if (!task.asleep && (!first || (task.priority - first.priority || task.work.ms - first.work.ms) < 0))
          first = task;
      }
      if (!first) continue;
      const { ms } = first.work;
      const spared = first.priority === PRIORITY.LIVE && !this.#liveSlips;
      const slip = spared || ms < SCHEDULER.patienceMs ? 0 : ms < 4 * SCHEDULER.patienceMs ? 1 : 2;
      const rank = first.priority === CANCELLED ? CANCELLED : Math.min(first.priority + slip, PRIORITY.YARDSTICK);
      if (rank < bestRank || (rank === bestRank && ms < (best as Task).work.ms)) [best, bestRank] = [first, rank];
    }
    return best;
  }

  /** Runs a task for a quantum. Returns how to reply, if it is time to. */
  #run(task: Task, quantumMs: number, counted: boolean): Ending | undefined {
    const { work, effort } = task;
    const until = work.ms + quantumMs;
    let now = counted ? 0 : performance.now();
    do {
      const { billed } = work;
      const { expansions, replans } = work.effort;
      const { done, value } = work.search.next();
      const ms = counted ? SLICE_MS : performance.now() - now;
      now += ms;
      work.ms += ms;
      if (billed) effort.ms += ms;
      effort.expansions += work.effort.expansions - expansions;
      effort.replans += work.effort.replans - replans;
      if (value instanceof Promise) return this.#sleep(task, value);
      task.unsent = value ?? task.unsent;
      if (done || (billed && work.ms > Math.max(work.limitMs, SCHEDULER.quantumMs))) return { done: true };
      // A player is waiting for an order's first plan.
      if (task.job.kind === "order" && work.streamsAt !== undefined && task.sentAtMs === undefined) break;
    } while (work.ms < until);
    if (work.streamsAt === undefined || (!task.unsent && task.sentAtMs === undefined)) {
      // Another lane's long search for its first answer must not keep the live lane from its proof.
      if (task.priority === PRIORITY.LANE && work.ms > SCHEDULER.patienceMs) task.priority = PRIORITY.PROOF;
      return undefined;
    }
    const before = task.priority;
    task.priority = Math.max(task.job.priority, work.streamsAt);
    const isDue = task.sentAtMs === undefined || work.ms >= task.sentAtMs + SCHEDULER.updateMs;
    return task.unsent && (isDue || task.priority !== before) ? { done: false } : undefined;
  }

  #sleep(task: Task, until: Promise<void>): undefined {
    const began = performance.now();
    task.asleep = true;
    void until.then(() => {
      task.asleep = false;
      task.effort.ms += performance.now() - began;
      this.#waking.resolve();
      this.#waking = Promise.withResolvers();
    });
  }

  #reply(task: Task, ending: Ending): void {
    const { client, work } = task;
    if (ending.done) {
      client.tasks.delete(task.id);
      if (client.tasks.size === 0) this.#busy.delete(client);
      work.search.return();
      if (task.priority !== CANCELLED) work.release();
    }
    const reply = { id: task.id, answer: task.unsent?.(), effort: task.effort, ...ending };
    [task.unsent, task.sentAtMs, task.effort] = [undefined, work.ms, noEffort()];
    client.receive(reply);
  }
}

const noEffort = (): Reply["effort"] => ({ ms: 0, expansions: 0, replans: 0 });
