import type { Adoption, JointPilot } from "../engine/dispatch/joint-pilot.ts";
import type { Cockpit } from "../engine/dispatch/pilot.ts";
import type { Ticket } from "../engine/dispatch/planner-line.ts";
import { PRIORITY } from "../engine/planner/jobs.ts";
import { arrivalCost, type Path } from "../world/instance.ts";
import { Units } from "../world/units.ts";
import type { Round } from "./round.ts";
import { merged } from "./scores.ts";

/** Past this many units times cells, a search on a board of its own is too dear to run again after every edit. */
const LARGE_ROUND = 2 ** 25;

/** The best plan from where the live lane stood after an edit, for the units that it routes otherwise. */
export interface OptimumRoutes {
  /** The turn of the round that the paths start on. */
  turn: number;
  routes: { unit: number; path: Path }[];
}

/** Finds one round's yardsticks, one at a time, when the planner has nothing better to do. */
export class Yardsticks {
  optimumRoutes: OptimumRoutes | undefined;
  readonly #round: Round;
  readonly #live: JointPilot;
  readonly #cockpit: Cockpit;
  readonly #firstRevision: number | undefined;
  readonly #wanted = { fromHere: false, hindsight: false, atOrder: false };
  #ticket: Ticket | undefined;

  constructor(round: Round, live: JointPilot, cockpit: Cockpit) {
    this.#round = round;
    this.#live = live;
    this.#cockpit = cockpit;
    const edited = round.state.editTurns.length > 0;
    this.#firstRevision = edited ? undefined : cockpit.grid.revision;
    this.#wanted.atOrder = true;
    this.#wanted.hindsight = edited && !round.state.hindsight;
  }

  afterEdit(): void {
    this.#wanted.hindsight = this.#wanted.fromHere = true;
    this.optimumRoutes = undefined;
  }

  /** The live lane's own search from the round's first turn is the search for the optimum when the order was given. */
  afterAdoption({ situation, revision }: Adoption): void {
    const { cost, lowerBound, blocked } = this.#live.verdict();
    if (situation.turn > 0 || revision !== this.#firstRevision || blocked > 0) return;
    this.#round.state.atOrder = merged(this.#round.state.atOrder, { status: "feasible", cost, lowerBound });
  }

  interrupt(): void {
    this.#ticket?.cancel();
    this.#ticket = undefined;
  }

  serve(): void {
    const { state } = this.#round;
    const wanted = this.#wanted;
    const live = this.#live;
    if (!this.#cockpit.realTime || this.#ticket || state.endless || live.waiting || live.proving) return;
    const large = state.start.cells.length * this.#cockpit.grid.size > LARGE_ROUND;
    if (wanted.fromHere && live.content && !live.lane.finished) this.#askFromHere();
    else if (!state.edits) return;
    else if (wanted.hindsight && (!large || state.endedAt !== undefined)) this.#askOptimum("hindsight");
    else if (wanted.atOrder && !large && state.atOrder?.status !== "optimal") this.#askOptimum("atOrder");
  }

  #askOptimum(name: "atOrder" | "hindsight"): void {
    const { state } = this.#round;
    const { line, settings } = this.#cockpit;
    const start = new Units(state.start);
    const job = {
      kind: "optimum",
      units: start.ids().map((unit) => start.unit(unit)),
      edits: [...(state.edits ?? [])],
      foreseen: name === "hindsight",
      priority: PRIORITY.YARDSTICK,
      limitMs: settings.timeLimitMs,
    } as const;
    const ticket = line.ask<"optimum">(job, ({ answer }) => {
      // A reply that crossed an edit on its way is about another board.
      if (ticket !== this.#ticket || line.behind) return;
      this.#ticket = undefined;
      this.#wanted[name] = false;
      if (answer) state[name] = merged(state[name], answer);
    });
    this.#ticket = ticket;
  }

  #askFromHere(): void {
    const { lane } = this.#live;
    const { line, settings } = this.#cockpit;
    const { state } = this.#round;
    if (this.#live.proven) {
      this.#wanted.fromHere = false;
      state.fromHere = { status: "optimal", cost: lane.projected, lowerBound: lane.projected };
      this.serve();
      return;
    }
    const situation = lane.situation("spare");
    const costOf = (index: number, path?: Path): number => arrivalCost(situation.units[index], (path?.length ?? 1) - 1);
    // Not the troop's cost, in which a blocked unit has gone on counting since the repair was priced.
    const base = situation.remaining.reduce((left: number, path, index) => left - costOf(index, path), lane.projected);
    const job = {
      kind: "plan",
      lane: "live",
      situation,
      priority: PRIORITY.YARDSTICK,
      limitMs: settings.timeLimitMs,
    } as const;
    const ticket = line.ask<"plan">(job, ({ answer, done }) => {
      if (ticket !== this.#ticket || line.behind) return;
      if (done) [this.#ticket, this.#wanted.fromHere] = [undefined, false];
      if (!answer) return;
      const routes: OptimumRoutes["routes"] = [];
      let cost = base;
      for (const [index, changed] of answer.paths.entries()) {
        const path = changed ?? (situation.remaining[index] as Path);
        cost += costOf(index, path);
        if (changed) routes.push({ unit: situation.ids[index], path });
      }
      state.fromHere = merged(undefined, { status: "feasible", cost, lowerBound: base + answer.lowerBound });
      this.optimumRoutes = cost < lane.projected ? { turn: situation.turn, routes } : undefined;
    });
    this.#ticket = ticket;
  }
}
