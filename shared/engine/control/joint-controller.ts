// The controller of a lane that plans whole paths. A plan is only good for the cells that it starts from, so a search
// that outlasts its turn is asked for again, from where the running plan will have the units a few turns on.
import type { Cause } from "../../strategies/strategy.ts";
import type { Lane, LaneTurn } from "../lane.ts";
import type { Listener, Request } from "../planner/client.ts";
import { type PlanAnswer, PRIORITY, type Reply } from "../planner/jobs.ts";
import type { Verdict } from "../state.ts";
import { CONTROL } from "../tuning.ts";
import { bill, type ControllerContext, type LaneController, weightier } from "./controller.ts";
import { type LanePlan, PlanStream } from "./plan-stream.ts";
import { Proof } from "./proof.ts";
import { describeStuck } from "./stuck.ts";

type State = "due" | "planning" | "overtaken" | "refining" | "following" | "failed";
type Event =
  | "asked"
  /** The walls or the goals have changed. */
  | "changed"
  /** The rules stopped a unit, so the running plan is off course. */
  | "held"
  | "adopted"
  /** The search is over, or its plans can no longer be taken. */
  | "ended"
  | "gaveUp";

const TRANSITIONS: Record<State, { [Each in Event]?: State }> = {
  /** The running plan is outdated, and no other has been asked for. */
  due: { asked: "planning" },
  /** Waiting for a search's first plan. */
  planning: { adopted: "refining", changed: "overtaken", ended: "due", gaveUp: "failed" },
  /** The same, though something has changed since, so that plan will be outdated as it comes. */
  overtaken: { adopted: "due", ended: "due", gaveUp: "due" },
  /** On a valid plan, while a search goes on for a better one or a proof. */
  refining: { changed: "due", held: "due", ended: "following" },
  following: { changed: "due", held: "due", asked: "refining" },
  /** No plan was found, and the same search would only fail again. */
  failed: { changed: "due" },
};

export type PlanListener = Listener<{ plan?: PlanAnswer }>;

/** The search whose plans the lane takes. */
interface PlanRequest {
  request: Request;
  cause: Cause;
  /** The turn of the round on which its plans begin. */
  turn: number;
  opened: boolean;
  stream: PlanStream;
  /** Its latest plan, while that waits for its turn to come. */
  pending?: LanePlan;
  ms: number;
  done: boolean;
}

export class JointController implements LaneController {
  readonly #lane: Lane;
  readonly #context: ControllerContext;
  readonly #proof = new Proof();
  #state: State = "due";
  /** What the next search is for. */
  #cause: Cause | undefined = "order";
  #search: PlanRequest | undefined;
  /** The board's revision that the running plan was made for. */
  #revision: number;
  /** How many plans in a row came too late, and how many searches in a row found none. */
  #misses = 0;
  #failures = 0;
  #refineLead = 1;
  #refineMs = 0;

  constructor(lane: Lane, context: ControllerContext) {
    this.#lane = lane;
    this.#context = context;
    this.#revision = context.grid.revision;
  }

  /** Whether the running plan allows for all that has happened. */
  get current(): boolean {
    return this.#state === "refining" || this.#state === "following";
  }

  /** Whether the search for the round's first proof is still running. */
  get proving(): boolean {
    return !this.#proof.holdsFor(this.#lane) && (this.#cause === "order" || this.#search?.cause === "order");
  }

  /** Whether the plan is as good as it will get: a proven plan is repaired after an edit, but not searched for again. */
  get settled(): boolean {
    return this.#state === "following" && !this.#worthRefining();
  }

  verdict(): Verdict {
    // An order's first plan comes a moment before its first bound.
    return this.#proof.verdict(this.#lane, this.current && !(this.proving && this.#proof.bound === 0));
  }

  replan(cause: Cause): void {
    if (cause !== "turn") this.#lane.stuck = undefined;
    if (this.#state === "failed") this.#failures = 0;
    this.#cause = weightier(this.#cause, cause);
    this.#fire("changed");
  }

  afterTurn({ held, newGoals }: LaneTurn): void {
    const lane = this.#lane;
    const { units, routes } = lane;
    const unrouted = (unit: number): boolean => !units.hasArrived(unit) && !routes.paths[unit];
    if (held.length > 0 || (!this.current && !lane.finished && units.ids().some(unrouted))) lane.tally.held++;
    if (newGoals) this.replan("turn");
    if (held.length > 0) {
      if (this.#state === "failed") for (const unit of units.cells.keys()) routes.forget(unit);
      this.#fire("held");
      lane.project();
    }
    this.#adoptIfDue();
    if (this.#search && units.age > this.#search.turn) this.stopRefining();
  }

  serve(): void {
    const lane = this.#lane;
    if (this.#search || lane.units.allArrived) return;
    // A lane that was saved as stuck plans once, like any other that is restored.
    if (lane.stuck && this.#state !== "due") return;
    if (this.#state === "due") this.#ask(this.#cause ?? "turn", this.#misses < 2 ? 0 : 2 ** (this.#misses - 2));
    else if (lane.routes.finished) {
      if (lane.units.canRest) lane.stuck = describeStuck(this.#context.grid, lane, "no plan");
    } else if (this.#state === "following" && this.#worthRefining()) {
      this.#ask("refine", this.#refineLead);
      this.#refineLead = Math.min(2 * this.#refineLead, CONTROL.longestLead / 2);
    }
  }

  close(): void {
    if (this.#search) this.#context.planner.cancel(this.#search.request);
    this.#search = undefined;
  }

  stopRefining(): void {
    if (this.#state === "refining") this.#fire("ended");
  }

  /** Takes over the job of the order that began this round. Returns the listener for its replies. */
  inherit(request: Request, stream: PlanStream): PlanListener {
    this.#context.planner.restamp(request, this.#lane);
    return this.#follow({ cause: "order", turn: 0, opened: false, stream }, () => request);
  }

  #fire(event: Event): void {
    this.#state = TRANSITIONS[this.#state][event] ?? this.#state;
    if (this.#state === "due" || this.#state === "following" || this.#state === "failed") this.close();
  }

  #worthRefining(): boolean {
    const { realTime, settings } = this.#context;
    if (!realTime || this.#proof.wasProven || this.#lane.units.endless) return false;
    return this.#refineMs < CONTROL.refineLimits * settings.timeLimitMs;
  }

  #ask(wanted: Cause, wantedLead: number): void {
    const lane = this.#lane;
    const { grid, planner, settings } = this.#context;
    const flips = grid.flipsSince(this.#revision);
    // A repair needs to know which walls have gone.
    const cause = flips ? wanted : "order";
    const opened = [...new Set(flips)].filter((cell) => !grid.walls[cell]);
    const lead = Math.min(wantedLead, CONTROL.longestLead);
    const priority = cause === "refine" ? PRIORITY.PROOF : lane.name === "live" ? PRIORITY.LIVE : PRIORITY.LANE;
    const job = {
      kind: "plan",
      cause,
      lead,
      opened,
      priority,
      limitMs: settings.timeLimitMs * 2 ** this.#failures,
    } as const;
    const search = { cause, turn: lane.units.age + lead, opened: opened.length > 0, stream: new PlanStream(lane) };
    this.#follow(search, (listener) => planner.ask<"plan">(job, lane, listener));
  }

  #follow(
    about: Pick<PlanRequest, "cause" | "turn" | "opened" | "stream">,
    ask: (listener: PlanListener) => Request,
  ): PlanListener {
    const listener: PlanListener = {
      onEffort: (effort) => {
        bill(this.#lane, search.cause, effort);
        search.ms += effort.ms;
        if (search.cause === "refine") this.#refineMs += effort.ms;
      },
      onReply: (reply) => this.#hear(search, reply),
      onStale: () => this.#end(search),
    };
    const search: PlanRequest = { ...about, request: ask(listener), ms: 0, done: false };
    if (search.cause === "refine") this.#refineMs += CONTROL.leastRefineShare * this.#context.settings.timeLimitMs;
    [this.#search, this.#cause] = [search, undefined];
    this.#fire("asked");
    return listener;
  }

  #hear(search: PlanRequest, { answer, done, fault }: Reply<{ plan?: PlanAnswer }>): void {
    search.done = done;
    if (answer?.plan) search.pending = search.stream.read(answer.plan);
    if (search.pending) this.#adoptIfDue();
    else if (done && this.current) this.#end(search);
    else if (done)
      this.#end(search, ++this.#failures < CONTROL.tries && this.#context.realTime && !fault ? "ended" : "gaveUp");
  }

  /** If the lane was still waiting for the search's plan, the next search is for the same cause. */
  #end({ cause }: PlanRequest, event: "ended" | "gaveUp" = "ended"): void {
    const wasWaiting = !this.current;
    this.#fire(event);
    if (wasWaiting && this.#state === "due") this.#cause = weightier(this.#cause, cause);
  }

  #adoptIfDue(): void {
    const [lane, search] = [this.#lane, this.#search];
    const { age } = lane.units;
    if (!search?.pending || age < search.turn) return;
    const { pending: plan, cause, request } = search;
    search.pending = undefined;
    const routes = plan.routes.joinedBy(lane.units, age - search.turn);
    if (!routes) {
      if (!this.current) this.#misses++;
      this.#end(search);
      return;
    }
    const before = lane.routes;
    const changed = [...routes.paths.keys()].filter((unit) => routes.paths[unit] !== before.paths[unit]);
    const { blocked } = lane;
    Object.assign(lane, { routes, blocked: plan.blocked });
    if (!routes.finished) lane.stuck = undefined;
    const gotEasier = search.opened || blocked.symmetricDifference(lane.blocked).size > 0;
    lane.project();
    const isFirst = !this.current;
    this.#proof.note(lane, {
      ...search,
      lowerBound: plan.lowerBound,
      isFirst,
      gotEasier,
      rerouted: changed.length > 0,
    });
    if (cause !== "refine" && age === request.stamp.turn) this.#misses = 0;
    [this.#revision, this.#failures] = [request.stamp.revision, 0];
    this.#fire("adopted");
    if (search.done) this.stopRefining();
    const { stamp } = request;
    this.#context.emit({ type: "plan", lane, cause, stamp, turn: search.turn, changed, before });
  }
}
