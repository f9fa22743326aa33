// A simulation's end of its planner. It stamps each request, and alone decides whether an answer still holds.
import type { Edit, Grid } from "../../world/grid.ts";
import type { Lane } from "../lane.ts";
import type { Round, Settings } from "../state.ts";
import type { Answer, Job, JobKind, OpenPlanner, Reply, ToPlanner } from "./jobs.ts";
import { LaneSync } from "./lane-sync.ts";

export interface Stamp {
  round: Round;
  /** The turn of the round. */
  turn: number;
  revision: number;
}

/** The parts of its stamp that must not have changed for a job's answer to be of use. */
const NEEDS: Record<JobKind, readonly (keyof Stamp)[]> = {
  // A late plan is taken if the units are on its paths, and one for an old board is repaired. Were each edit to end
  // the search, someone painting walls could keep the plan from ever coming.
  plan: ["round"],
  step: ["round", "turn", "revision"],
  // No round begins while an order is worked out, since the commands that begin one wait for it.
  order: [],
  sabotage: ["revision"],
  fromHere: ["round", "revision"],
  optimum: ["round", "revision"],
  measure: [],
};

/** A job that has been asked for. */
export interface Request {
  readonly id: number;
  stamp: Stamp;
  needs: readonly (keyof Stamp)[];
  lane: Lane | undefined;
  readonly listener: Listener<Answer>;
}

export interface Listener<Value> {
  /** Only ever called with a reply that holds. */
  onReply(reply: Reply<Value>): void;
  /** The request no longer holds, or its planner is gone. No reply follows. */
  onStale(): void;
  /** Also for the last of the work of a request that has been dropped. */
  onEffort?(effort: Reply["effort"]): void;
}

export interface PlannerHost {
  readonly grid: Grid;
  readonly round: Round;
  readonly settings: Settings;
  readonly lanes: readonly Lane[];
}

export class PlannerClient {
  readonly #host: PlannerHost;
  readonly #deliver: (reply: Reply, handle: () => void) => void;
  readonly #running = new Map<number, Request>();
  /** Cancelled, and yet to report the last of their effort. */
  readonly #dropped = new Map<number, Request>();
  readonly #synced = new Map<string, LaneSync>();
  #send: (message: ToPlanner) => void = () => {};
  #lastId = 0;

  /** `deliver` is given each reply, and calls `handle` to pass it to its listener. */
  constructor(host: PlannerHost, deliver: (reply: Reply, handle: () => void) => void) {
    this.#host = host;
    this.#deliver = deliver;
  }

  /** Opens a session, in place of any earlier one, whose requests go stale. */
  connect(open: OpenPlanner): void {
    const lost = [...this.#running.values()];
    this.close();
    const { width, height, walls } = this.#host.grid;
    this.#send = open((reply) => this.#receive(reply));
    this.#send({ type: "open", width, height, walls: walls.slice(), settings: this.#host.settings });
    for (const { listener } of lost) listener.onStale();
  }

  close(): void {
    this.#send({ type: "close" });
    this.#send = () => {};
    for (const map of [this.#running, this.#dropped, this.#synced]) map.clear();
  }

  ask<Kind extends JobKind>(job: Job<Kind>, lane: Lane | undefined, listener: Listener<Answer<Kind>>): Request {
    const request = { id: ++this.#lastId, stamp: this.#now(), needs: NEEDS[job.kind], lane, listener };
    this.#running.set(request.id, request);
    const sync = lane && this.#synced.getOrInsertComputed(lane.name, () => new LaneSync());
    const update = lane && sync?.describe(lane, this.#host.round.number);
    this.#send({ type: "job", id: request.id, job: job as Job, lane: update });
    return request;
  }

  cancel({ id }: Pick<Request, "id">): void {
    const request = this.#running.get(id);
    if (!request) return;
    this.#running.delete(id);
    this.#dropped.set(id, request);
    this.#send({ type: "cancel", id });
  }

  /** From now on, a request holds as if it had just been made for a plan of this lane. */
  restamp(request: Request, lane: Lane): void {
    Object.assign(request, { stamp: this.#now(), needs: NEEDS.plan, lane });
  }

  #now(): Stamp {
    const { round, lanes, grid } = this.#host;
    return { round, turn: lanes[0].units.age, revision: grid.revision };
  }

  /** Turns on which nothing happened to the lane's units do not count. */
  holds({ stamp, lane, needs }: Pick<Request, "stamp" | "lane" | "needs">): boolean {
    const now = this.#now();
    return needs.every((part) => (part === "turn" && lane ? lane.stillSince <= stamp.turn : stamp[part] === now[part]));
  }

  /** Follows each new round, turn and edit, so that no listener is ever given an answer that does not hold. */
  dropStale(): void {
    for (const request of [...this.#running.values()]) {
      if (!this.#running.has(request.id) || this.holds(request)) continue;
      this.cancel(request);
      request.listener.onStale();
    }
  }

  /** The jobs that search the planner's present board need its revision, so they end before it changes. */
  edit(edit: Edit): void {
    this.dropStale();
    this.#send({ type: "edit", edit });
  }

  /** Follows a change of the settings or of the lanes. */
  configure(): void {
    const lanes = this.#host.lanes.map(({ name }) => name);
    for (const name of this.#synced.keys()) if (!lanes.includes(name)) this.#synced.delete(name);
    this.#send({ type: "configure", settings: this.#host.settings, lanes });
  }

  #receive(reply: Reply): void {
    const running = this.#running.get(reply.id);
    const request = running ?? this.#dropped.get(reply.id);
    if (!request) return;
    if (reply.done) (running ? this.#running : this.#dropped).delete(reply.id);
    this.#deliver(reply, () => {
      request.listener.onEffort?.(reply.effort);
      running?.listener.onReply(reply);
    });
  }
}
