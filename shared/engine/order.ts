// An order, from its command to the round that it begins. It is one job, which the live lane's controller takes over.
import { InputError } from "../world/input-error.ts";
import { GONE } from "../world/instance.ts";
import { Units } from "../world/units.ts";
import { bill } from "./control/controller.ts";
import type { PlanListener } from "./control/joint-controller.ts";
import { PlanStream } from "./control/plan-stream.ts";
import type { Listener, Request } from "./planner/client.ts";
import { type Answer, PRIORITY, type Reply } from "./planner/jobs.ts";
import type { Race } from "./race.ts";

export interface Order {
  units: number[];
  target: number;
  queued: boolean;
  by: string | undefined;
}

/** How an order ends for whoever gave it. It is `lost` with its planner, and should be given again. */
export type OrderOutcome = "taken" | "lost" | InputError;

export class OrderRequest implements Listener<Answer<"order">> {
  readonly #race: Race;
  readonly #order: Order;
  readonly #conclude: (outcome: OrderOutcome) => void;
  readonly #stream: PlanStream;
  readonly #request: Request;
  /** Work that no lane has been billed for yet. */
  readonly #effort = { ms: 0, expansions: 0, replans: 0 };
  /** Once the order is taken: the controller's listener, and whether the goals may still change. */
  #taken: { controller: PlanListener; provisional: boolean } | undefined;

  constructor(race: Race, order: Order, conclude: (outcome: OrderOutcome) => void) {
    [this.#race, this.#order, this.#conclude] = [race, order, conclude];
    // This order's goals are chosen around the last one's, which must not change any more.
    race.liveController?.stopRefining();
    this.#stream = new PlanStream(race.live);
    const { units, target, queued } = order;
    this.#request = race.planner.ask<"order">(
      { kind: "order", units, target, queued, priority: PRIORITY.LIVE },
      race.live,
      this,
    );
  }

  onEffort(effort: Reply["effort"]): void {
    if (this.#taken) this.#taken.controller.onEffort?.(effort);
    else for (const key of ["ms", "expansions"] as const) this.#effort[key] += effort[key];
  }

  onStale(): void {
    if (this.#taken) this.#taken.controller.onStale();
    else this.#conclude("lost");
  }

  onReply(reply: Reply<Answer<"order">>): void {
    const { answer, refusal } = reply;
    if (!this.#taken) {
      if (answer) this.#take(answer);
      this.#conclude(answer ? "taken" : new InputError(refusal ?? "the planner failed on this order"));
    } else if (answer && answer.provisional !== this.#taken.provisional) {
      // The controller ends this job with the round's first turn or edit, so nothing has happened on the old goals.
      this.#beginRound(answer, { again: true });
      this.#handOver(answer);
    }
    this.#taken?.controller.onReply(reply);
  }

  #take(answer: Answer<"order">): void {
    const race = this.#race;
    const { planner, live } = race;
    if (this.#order.queued) {
      race.queueGoals(this.#order.units, answer.goals, this.#homesAt(answer.goals));
      bill(live, "order", this.#effort);
      return;
    }
    const request = this.#request;
    // A bound is only good for the board, the cells and the goals that its search began with.
    const isExact = planner.holds({ ...request, needs: ["turn", "revision"] }) && !live.units.pool;
    const turnsAgo = live.units.age - request.stamp.turn;
    this.#beginRound(answer);
    if (answer.plan && isExact) {
      this.#handOver(answer);
      return;
    }
    // The controller asks for a plan of its own. Until that comes, this one may do.
    planner.cancel(request);
    const plan = answer.plan && this.#stream.read(answer.plan);
    const routes = plan?.routes.joinedBy(race.live.units, turnsAgo);
    if (plan && routes) Object.assign(race.live, { routes, blocked: plan.blocked }).project();
  }

  #beginRound({ goals }: Answer<"order">, options?: { again: boolean }): void {
    const race = this.#race;
    const { units: ids, by } = this.#order;
    const units = new Units(race.live.units);
    const homes = this.#homesAt(goals);
    const changed: number[] = [];
    for (const [at, unit] of ids.entries()) {
      // It may have vanished while the order was worked out.
      if (!units.isOnBoard(unit)) continue;
      units.send(unit, [goals[at]], homes[at]);
      changed.push(unit);
    }
    const { planMs: ms, expansions } = race.live.tally;
    // Where the round begins again, this is the one job that outlives it.
    this.#request.needs = [];
    race.beginRound(units, { changed, ordered: true, cause: `order of ${countOf(ids)}`, by }, options);
    bill(race.live, "order", options ? { ms, expansions, replans: 0 } : this.#effort);
  }

  #handOver({ provisional }: Answer<"order">): void {
    const controller = this.#race.liveController?.inherit(this.#request, this.#stream);
    this.#taken = controller && { controller, provisional };
  }

  #homesAt(goals: readonly number[]): readonly number[] {
    return this.#race.settings.arrival === "vanish" ? goals.map(() => GONE) : goals;
  }
}

export function countOf(units: readonly unknown[]): string {
  return units.length === 1 ? "1 unit" : `${units.length} units`;
}
