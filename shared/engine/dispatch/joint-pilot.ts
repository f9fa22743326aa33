import type { Verdict } from "../../compare/state.ts";
import type { Cause, Situation } from "../../strategies/strategy.ts";
import type { Path } from "../../world/instance.ts";
import type { Advance } from "../../world/units.ts";
import { type PlanChanges, PRIORITY, type Reply } from "../planner/jobs.ts";
import { isOnCourse } from "../routes.ts";
import { describeStuck } from "../stuck.ts";
import { Pilot } from "./pilot.ts";
import type { Ticket } from "./planner-line.ts";

/** The furthest ahead that a search starts, in turns. */
const LONGEST_LEAD = 32;
/** In real time, a search that finds no plan is tried this often, with twice the time at each try. */
const TRIES = 4;
/** The time that a round's plan may take to improve as the units walk, in time limits. */
const SPARE_LIMITS = 4;

interface Flight {
  ticket: Ticket;
  situation: Situation;
  /** The lane's turn when it asked, which is earlier than the situation's if the search starts ahead. */
  askedAt: number;
  /** The lane's cost at the situation's turn. */
  base: number;
  revision: number;
  ms: number;
  running: boolean;
  /** An answer that waits for its turn to come. */
  pending?: PlanChanges;
  adopted: boolean;
}

/** Whether the lane needs a flight's plan and has yet to take one. It needs none from a search in spare time. */
function isOwed(flight: Flight): boolean {
  return flight.situation.cause !== "spare" && !flight.adopted;
}

/** A plan that has just replaced the running one. */
export interface Adoption {
  situation: Situation;
  /** The board's revision that it was made for. */
  revision: number;
  /** The units whose paths differ from before, with both paths from the situation's turn on. */
  changes: { unit: number; before: Path | undefined; after: Path }[];
}

/**
 * The pilot of a lane that plans whole paths. A plan is only good for the cells that it starts from, so a search that
 * outlasts its turn is asked again from where the running plan will have the units a few turns on.
 */
export class JointPilot extends Pilot {
  onAdoption: ((adoption: Adoption) => void) | undefined;
  #flight: Flight | undefined;
  /** How many plans in a row came too late, and how many searches in a row found none. */
  #late = 0;
  #failures = 0;
  #spareLead = 1;
  #spareMs = 0;
  #planned = false;
  #wasProven = false;
  #repairMs: number | undefined;
  #bound = 0;
  #boundTurn = 0;

  get waiting(): boolean {
    const flight = this.#flight;
    return flight?.running === true && isOwed(flight) && !flight.pending;
  }

  /** Whether the search for the round's first proof is still running. */
  get proving(): boolean {
    return (
      !this.proven &&
      (this.wanted === "order" || (this.#flight?.running === true && this.#flight.situation.cause === "order"))
    );
  }

  get proven(): boolean {
    return this.#planned && this.lane.projected <= this.#bound;
  }

  /** Whether the plan is as good as it will get: a proven plan is repaired after an edit, but not searched for again. */
  get content(): boolean {
    return this.#planned && !this.wanted && !this.#flight && !this.#worthImproving();
  }

  /** Whether something has happened that the running plan does not allow for. */
  get #outdated(): boolean {
    const flight = this.#flight;
    const awaited = flight !== undefined && isOwed(flight);
    return awaited || this.wanted !== undefined || this.#failures > 0;
  }

  verdict(): Verdict {
    const { projected, tally, blocked, troop } = this.lane;
    let state: Verdict["state"] = this.proven ? "optimal" : "feasible";
    if (this.#repairMs !== undefined) state = "repaired";
    if (this.#outdated && !troop.allArrived) state = "planning";
    if (troop.endless) state = "rolling";
    if (!this.#planned) state = troop.allArrived ? "idle" : "planning";
    if (this.lane.stuck?.kind === "no plan") state = "none";
    const ms = this.#repairMs ?? tally.planMs;
    return { state, cost: projected, lowerBound: this.#bound, ms, fromTurn: this.#boundTurn, blocked: blocked.size };
  }

  override want(cause: Cause): void {
    if (this.lane.stuck && cause !== "turn") this.#failures = 0;
    super.want(cause);
  }

  serve(): void {
    const { lane } = this;
    if (lane.finished) return;
    const flight = this.#flight;
    if (flight && (!this.wanted || isOwed(flight))) return;
    this.#land();
    // A repair needs to know which walls have gone.
    if (!this.cockpit.grid.flipsSince(this.revision) && this.wanted) this.wanted = "order";
    if (this.wanted) this.#ask(this.wanted, this.#late < 2 ? 0 : 2 ** (this.#late - 2));
    else if (lane.routes.finished) {
      if (lane.troop.canRest) lane.stuck = describeStuck(this.cockpit.grid, lane.troop, "no plan", lane.blocked);
    } else if (this.#worthImproving()) {
      this.#ask("spare", this.#spareLead);
      this.#spareLead = Math.min(2 * this.#spareLead, LONGEST_LEAD / 2);
    }
  }

  interrupt(): void {
    const flight = this.#flight;
    if (!flight) return;
    const { cause } = flight.situation;
    if (flight.pending && cause !== "spare") {
      flight.ticket.cancel();
      flight.running = false;
      return;
    }
    if (isOwed(flight)) this.want(cause);
    this.#land();
  }

  afterTurn({ held, retargeted }: Advance): void {
    const { lane } = this;
    const unrouted = (unit: number): boolean => !lane.troop.hasArrived(unit) && !lane.routes.has(unit);
    if (held.length > 0 || (this.waiting && lane.troop.ids().some(unrouted))) lane.tally.held++;
    // After a search that found nothing, the same search would only fail again.
    if (retargeted || (held.length > 0 && this.#failures === 0)) this.want("turn");
    else if (held.length > 0 && !this.#flight && !this.wanted) lane.routes.clear();
    if (held.length > 0) lane.project();
    this.#adoptIfDue();
    const flight = this.#flight;
    if (flight && lane.troop.age > flight.situation.turn && !isOwed(flight)) this.#land();
  }

  #worthImproving(): boolean {
    const { realTime, settings } = this.cockpit;
    if (!realTime || !this.#planned || this.#wasProven || this.#failures > 0) return false;
    return this.#spareMs < SPARE_LIMITS * settings.timeLimitMs && !this.lane.troop.endless;
  }

  #ask(cause: Cause, lead: number): void {
    const { grid, line, settings } = this.cockpit;
    const ahead = lead > 0 ? this.lane.forecast(grid, Math.min(lead, LONGEST_LEAD)) : this.lane;
    const situation = ahead.situation(cause, { opened: this.opened() });
    const priority = cause === "spare" ? PRIORITY.PROOF : this.name === "live" ? PRIORITY.LIVE : PRIORITY.LANE;
    const limitMs = settings.timeLimitMs * 2 ** this.#failures;
    const flight: Flight = {
      ticket: line.ask<"plan">({ kind: "plan", lane: this.name, situation, priority, limitMs }, (reply) =>
        this.#hear(flight, reply),
      ),
      situation,
      askedAt: this.lane.troop.age,
      base: ahead.troop.cost,
      revision: grid.revision,
      ms: 0,
      running: true,
      adopted: false,
    };
    this.#flight = flight;
    this.wanted = undefined;
  }

  #hear(flight: Flight, reply: Reply<"plan">): void {
    const { cause } = flight.situation;
    this.count(reply, cause);
    flight.ms += reply.effort.ms;
    // Every job counts for something, so that searches which end at once cannot go on being asked for.
    if (cause === "spare") this.#spareMs += reply.effort.ms + (reply.done ? this.cockpit.settings.timeLimitMs / 16 : 0);
    if (flight !== this.#flight) return;
    flight.running = !reply.done;
    flight.pending = reply.answer ?? flight.pending;
    if (reply.done && !flight.pending && isOwed(flight)) {
      if (++this.#failures < TRIES && this.cockpit.realTime && !reply.fault) this.want(cause);
    }
    this.#adoptIfDue();
  }

  #adoptIfDue(): void {
    const flight = this.#flight;
    if (flight?.pending && this.lane.troop.age >= flight.situation.turn) {
      const { situation, pending } = flight;
      flight.pending = undefined;
      if (this.follow(situation, pending, this.lane.troop.age - situation.turn)) this.#adopt(flight, pending);
      else {
        if (isOwed(flight)) {
          this.#late++;
          this.want(situation.cause);
        }
        this.#land();
      }
    }
    if (flight && !flight.running && !flight.pending) this.#flight = undefined;
  }

  /** Puts the lane on a plan that began some turns ago, if its units are where the plan has them or have not moved. */
  follow({ ids, remaining }: Situation, plan: PlanChanges, turns: number): boolean {
    const { lane } = this;
    const paths = plan.paths.map((path, index) => path ?? (remaining[index] as Path));
    const cursor = [turns, 0].find((turn) => isOnCourse(lane.troop, ids, paths, turn));
    if (cursor === undefined) return false;
    for (const [index, unit] of ids.entries()) lane.routes.set(unit, paths[index], cursor);
    lane.blocked = new Set(plan.blocked.map((index) => ids[index]));
    lane.project();
    return true;
  }

  #adopt(flight: Flight, plan: PlanChanges): void {
    const { situation, revision } = flight;
    const { cause, ids, remaining } = situation;
    const changes: Adoption["changes"] = [];
    for (const [index, after] of plan.paths.entries()) {
      const before = remaining[index];
      if (after && (before?.length !== after.length || after.some((cell, turn) => cell !== before[turn]))) {
        changes.push({ unit: ids[index], before, after });
      }
    }
    // New walls can only make things dearer, so an old bound outlives them. It does not outlive an opening or a new goal.
    const sorted = (units: readonly number[]): string => units.toSorted((a, b) => a - b).join();
    const same = situation.opened.length === 0 && sorted(situation.blocked) === sorted(plan.blocked);
    const keepsBound = cause === "spare" || (cause !== "order" && same && !this.lane.troop.endless);
    const bound = flight.base + plan.lowerBound;
    if (bound > this.#bound || !(keepsBound || flight.adopted))
      [this.#bound, this.#boundTurn] = [bound, situation.turn];
    if (cause === "edit" && (changes.length > 0 || !this.proven)) this.#repairMs = flight.ms;
    if (cause === "spare" && changes.length > 0) this.#repairMs = undefined;
    if (cause !== "spare" && this.lane.troop.age === flight.askedAt) this.#late = 0;
    [this.revision, this.#planned, this.#failures, flight.adopted] = [revision, true, 0, true];
    this.#wasProven ||= this.proven;
    this.onAdoption?.({ situation, revision, changes });
  }

  #land(): void {
    this.#flight?.ticket.cancel();
    this.#flight = undefined;
  }
}
