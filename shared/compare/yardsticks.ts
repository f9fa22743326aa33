import { PlanStream } from "../engine/control/plan-stream.ts";
import type { RaceEvent } from "../engine/events.ts";
import { PRIORITY } from "../engine/planner/jobs.ts";
import type { Race } from "../engine/race.ts";
import type { Path } from "../world/instance.ts";
import { Units } from "../world/units.ts";
import { merged } from "./scores.ts";
import type { RoundState } from "./state.ts";
import { SCORING } from "./tuning.ts";

/** The best plan from where the live lane stood after an edit, for the units that it routes otherwise. */
export interface OptimumRoutes {
  /** The turn of the round that the paths start on. */
  turn: number;
  routes: { unit: number; path: Path }[];
}

/** Finds one round's yardsticks, one at a time, when the planner has nothing better to do. */
export class Yardsticks {
  optimumRoutes: OptimumRoutes | undefined;
  readonly #race: Race;
  readonly #round: RoundState;
  /** The board as the round began, if no edit came before these yardsticks did. */
  readonly #firstRevision: number | undefined;
  readonly #wanted = { fromHere: false, hindsight: false, atOrder: true };
  #asking = false;

  constructor(race: Race, round: RoundState) {
    this.#race = race;
    this.#round = round;
    const edited = round.editTurns.length > 0;
    this.#firstRevision = edited ? undefined : race.grid.revision;
    this.#wanted.hindsight = edited && !round.hindsight;
  }

  afterEdit(): void {
    this.#wanted.hindsight = this.#wanted.fromHere = true;
    this.optimumRoutes = undefined;
  }

  /** The live lane's own search from the round's first turn is the search for the optimum when the order was given. */
  afterPlan({ turn, stamp }: Extract<RaceEvent, { type: "plan" }>): void {
    const { cost, lowerBound, blocked } = this.#race.verdict;
    if (turn > 0 || stamp.revision !== this.#firstRevision || blocked > 0 || !this.#race.liveController) return;
    this.#round.atOrder = merged(this.#round.atOrder, { status: "feasible", cost, lowerBound });
  }

  serve(): void {
    const [round, wanted] = [this.#round, this.#wanted];
    const { realTime, liveController: live, grid } = this.#race;
    const finished = this.#race.live.finished;
    if (!realTime || !live || this.#asking || round.endless || live.proving || !(finished || live.current)) return;
    const large = round.start.cells.length * grid.size > SCORING.largeRound;
    if (wanted.fromHere && live.settled && !finished) this.#askFromHere();
    if (this.#asking || !round.edits) return;
    if (wanted.hindsight && (!large || round.endedAt !== undefined)) this.#askOptimum("hindsight");
    else if (wanted.atOrder && !large && round.atOrder?.status !== "optimal") this.#askOptimum("atOrder");
  }

  get #limits(): { priority: typeof PRIORITY.YARDSTICK; limitMs: number } {
    return { priority: PRIORITY.YARDSTICK, limitMs: this.#race.settings.timeLimitMs };
  }

  #askOptimum(name: "atOrder" | "hindsight"): void {
    const round = this.#round;
    const question = { start: round.start, edits: [...(round.edits ?? [])], foreseen: name === "hindsight" };
    this.#asking = true;
    this.#race.planner.ask<"optimum">({ kind: "optimum", ...question, ...this.#limits }, undefined, {
      onStale: () => (this.#asking = false),
      onReply: ({ answer }) => {
        this.#asking = this.#wanted[name] = false;
        if (answer) round[name] = merged(round[name], answer);
      },
    });
  }

  #askFromHere(): void {
    const { live, verdict, planner } = this.#race;
    const { projected } = live;
    if (verdict.lowerBound >= projected) {
      this.#wanted.fromHere = false;
      this.#round.fromHere = { status: "optimal", cost: projected, lowerBound: projected };
      return;
    }
    const [units, running, stream] = [new Units(live.units), [...live.routes.paths], new PlanStream(live)];
    // A blocked unit has gone on counting since the repair was priced, which is no fault of the repair.
    const lapse = live.routes.cost(units) - projected;
    this.#asking = true;
    planner.ask<"fromHere">({ kind: "fromHere", ...this.#limits }, live, {
      onStale: () => (this.#asking = false),
      onReply: ({ answer, done }) => {
        if (done) this.#asking = this.#wanted.fromHere = false;
        if (!answer) return;
        const { routes, lowerBound } = stream.read(answer.plan);
        const cost = routes.cost(units) - lapse;
        this.#round.fromHere = merged(undefined, { status: "feasible", cost, lowerBound: lowerBound - lapse });
        const others = routes.paths.flatMap((path, unit) => (path && path !== running[unit] ? { unit, path } : []));
        this.optimumRoutes = cost < projected ? { turn: units.age, routes: others } : undefined;
      },
    });
  }
}
