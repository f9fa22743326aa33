// Runs the jobs of any number of matches on one thread, a slice at a time, most pressing first.
import { Grid } from "../../world/grid.ts";
import { InputError } from "../../world/input-error.ts";
import { Desk, type Work } from "./desk.ts";
import { type Answer, type Job, type OpenPlanner, PRIORITY, type Reply, type ToPlanner } from "./jobs.ts";

/** A job keeps the thread this long before the choice is made again. */
const QUANTUM_MS = 1;
/** Better plans are sent no more often than this, as copying them takes time too. */
const UPDATE_MS = 20;
/** After this long, a job stops going ahead of other matches' jobs of the next priority, and so on, fourfold. */
const PATIENCE_MS = 50;

/** As a priority: ahead of everything, since all that is left is to say so. */
const CANCELLED = -1;

interface Task {
  id: number;
  job: Job;
  line: Line;
  /** Begun with the first slice, so that a job cancelled while it waits costs nothing. */
  work?: Work;
  priority: number;
  /** All the time that it has had, and the part of that which counts against its limit. */
  ms: number;
  billedMs: number;
  sentAtMs?: number;
  unsent?: () => Answer;
  effort: Reply["effort"];
}

interface Line {
  desk?: Desk;
  tasks: Map<number, Task>;
  receive: (reply: Reply) => void;
}

export class Planner {
  readonly #busy = new Set<Line>();
  readonly #memoryBytes: number;
  #matches = 0;
  #liveSlips = false;

  /** The matches share `memoryBytes` evenly, for the distances that they keep warm and for their searches. */
  constructor({ memoryBytes = Infinity } = {}) {
    this.#memoryBytes = memoryBytes;
  }

  /** Opens a line for one match. Replies come only from inside `work`. */
  readonly open: OpenPlanner = (receive) => {
    const line: Line = { tasks: new Map(), receive };
    return (message) => this.#take(line, message);
  };

  /** Jobs that are waiting or under way. */
  get depth(): number {
    let depth = 0;
    for (const { tasks } of this.#busy) depth += tasks.size;
    return depth;
  }

  /** Works for a millisecond or so. Returns false if there was nothing to do. `announce` is told whose job is next. */
  work(announce?: (receive: Line["receive"]) => void): boolean {
    const task = this.#choose();
    if (!task) return false;
    announce?.(task.line.receive);
    try {
      this.#run(task);
    } catch (error) {
      if (!task.line.tasks.has(task.id)) throw error;
      const refused = error instanceof InputError;
      task.unsent = undefined;
      this.#end(task, refused ? { refusal: error.message } : { fault: (error as Error).stack ?? String(error) });
    }
    return true;
  }

  /** Works until nothing is left, for a match in which planning takes no turns. */
  drain(): void {
    while (this.work());
  }

  #take(line: Line, message: ToPlanner): void {
    switch (message.type) {
      case "board": {
        const { width, height, walls, settings } = message;
        line.desk = new Desk(new Grid(width, height, walls, settings.moves), settings);
        this.#matches++;
        return;
      }
      case "settings":
        line.desk?.configure(message.settings);
        return;
      case "edit":
        line.desk?.grid.edit(message.edit);
        return;
      case "job": {
        const { id, job } = message;
        line.tasks.set(id, { id, job, line, priority: job.priority, ms: 0, billedMs: 0, effort: noEffort() });
        this.#busy.add(line);
        return;
      }
      case "cancel": {
        const task = line.tasks.get(message.id);
        if (task) task.priority = CANCELLED;
        return;
      }
      case "close":
        line.tasks.clear();
        if (line.desk) this.#matches--;
        line.desk = undefined;
        this.#busy.delete(line);
    }
  }

  /**
   * Within a match, priority alone decides. Between matches, a long job slips back, so it cannot starve the others. A
   * live lane's does so only for every second slice, so the others cannot starve it either.
   */
  #choose(): Task | undefined {
    this.#liveSlips = !this.#liveSlips;
    let best: Task | undefined;
    let bestRank = Number.POSITIVE_INFINITY;
    for (const { tasks } of this.#busy) {
      let first: Task | undefined;
      for (const task of tasks.values()) {
        if (!first || task.priority < first.priority || (task.priority === first.priority && task.ms < first.ms))
          first = task;
      }
      if (!first) continue;
      const spared = first.priority === PRIORITY.LIVE && !this.#liveSlips;
      const slip = spared || first.ms < PATIENCE_MS ? 0 : first.ms < 4 * PATIENCE_MS ? 1 : 2;
      const rank = first.priority === CANCELLED ? CANCELLED : Math.min(first.priority + slip, PRIORITY.YARDSTICK);
      if (rank < bestRank || (rank === bestRank && first.ms < (best as Task).ms)) [best, bestRank] = [first, rank];
    }
    return best;
  }

  #run(task: Task): void {
    if (task.priority === CANCELLED) {
      task.unsent = undefined;
      this.#end(task);
      return;
    }
    const began = performance.now();
    task.work ??= (task.line.desk as Desk).begin(task.job, this.#memoryBytes / this.#matches);
    const { work, job } = task;
    for (let now = began; now - began < QUANTUM_MS; ) {
      const { billed } = work;
      const { expansions, replans } = work.effort;
      const slice = work.search.next();
      const ms = performance.now() - now;
      now += ms;
      task.ms += ms;
      if (billed) task.billedMs += ms;
      if (billed) task.effort.ms += ms;
      task.effort.expansions += work.effort.expansions - expansions;
      task.effort.replans += work.effort.replans - replans;
      task.unsent = slice.value ?? task.unsent;
      if (slice.done || (work.billed && task.billedMs > job.limitMs)) {
        this.#end(task);
        return;
      }
    }
    // Another lane's long search for a whole plan must not keep the live lane from its proof.
    if (job.kind === "plan" && task.priority === PRIORITY.LANE && task.ms > PATIENCE_MS) task.priority = PRIORITY.PROOF;
    // Only a plan is of use before its job ends.
    if (job.kind !== "plan" || !task.unsent || task.ms < (task.sentAtMs ?? -UPDATE_MS) + UPDATE_MS) return;
    task.priority = Math.max(task.priority, PRIORITY.PROOF);
    this.#send(task, { done: false });
  }

  #end(task: Task, failure?: Pick<Reply, "refusal" | "fault">): void {
    const { line } = task;
    line.tasks.delete(task.id);
    if (line.tasks.size === 0) this.#busy.delete(line);
    task.work?.search.return();
    this.#send(task, { done: true, ...failure });
  }

  #send(task: Task, ending: Pick<Reply, "done" | "refusal" | "fault">): void {
    const reply = { id: task.id, answer: task.unsent?.(), effort: task.effort, ...ending };
    [task.unsent, task.sentAtMs, task.effort] = [undefined, task.ms, noEffort()];
    task.line.receive(reply);
  }
}

const noEffort = (): Reply["effort"] => ({ ms: 0, expansions: 0, replans: 0 });
