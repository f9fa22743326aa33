import type { Cause } from "../../strategies/strategy.ts";
import type { Lane } from "../lane.ts";
import type { Verdict } from "../state.ts";

/** A plan that a lane has just taken. */
interface Adoption {
  cause: Cause;
  /** The turn of the round on which it begins. */
  turn: number;
  lowerBound: number;
  /** Its search's time so far, and whether it is that search's first. */
  ms: number;
  isFirst: boolean;
  /** Whether a wall has gone, or other units are blocked, since the last plan. */
  gotEasier: boolean;
  rerouted: boolean;
}

/** What is known of how good a lane's plan is, in one round. */
export class Proof {
  bound = 0;
  /** Whether any of the round's plans has met its bound. */
  wasProven = false;
  #planned = false;
  #boundTurn = 0;
  #repairMs: number | undefined;

  holdsFor(lane: Lane): boolean {
    return this.#planned && lane.projected <= this.bound;
  }

  note(lane: Lane, { cause, turn, lowerBound, ms, isFirst, gotEasier, rerouted }: Adoption): void {
    // New walls can only make things dearer, so an old bound outlives them. It does not outlive an opening or a new goal.
    const boundIsVoid = isFirst && (cause === "order" || gotEasier || lane.units.endless);
    if (boundIsVoid || lowerBound > this.bound) [this.bound, this.#boundTurn] = [lowerBound, turn];
    this.#planned = true;
    if (cause === "edit" && (rerouted || !this.holdsFor(lane))) this.#repairMs = ms;
    if (cause === "refine" && rerouted) this.#repairMs = undefined;
    this.wasProven ||= this.holdsFor(lane);
  }

  /** `isCurrent` says whether the plan allows for all that has happened. */
  verdict(lane: Lane, isCurrent: boolean): Verdict {
    const { projected, tally, blocked } = lane;
    const figures = { cost: projected, lowerBound: this.bound, fromTurn: this.#boundTurn, blocked: blocked.size };
    return { state: this.#state(lane, isCurrent), ms: this.#repairMs ?? tally.planMs, ...figures };
  }

  #state(lane: Lane, isCurrent: boolean): Verdict["state"] {
    const { allArrived, endless } = lane.units;
    if (lane.stuck?.kind === "no plan") return "none";
    if (!this.#planned) return allArrived ? "idle" : "planning";
    if (endless) return "rolling";
    if (!isCurrent && !allArrived) return "planning";
    if (this.#repairMs !== undefined) return "repaired";
    return this.holdsFor(lane) ? "optimal" : "feasible";
  }
}
