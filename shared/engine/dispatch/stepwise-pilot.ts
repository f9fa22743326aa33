import type { Cause, Situation } from "../../strategies/strategy.ts";
import type { Advance } from "../../world/units.ts";
import { type Answer, PRIORITY } from "../planner/jobs.ts";
import { describeStuck, ProgressWatch } from "../stuck.ts";
import { Pilot } from "./pilot.ts";
import type { Ticket } from "./planner-line.ts";

/** The pilot of a lane whose strategy gives one step at a time. A turn without a step is a turn of waits. */
export class StepwisePilot extends Pilot {
  #flight: { ticket: Ticket; cause: Cause } | undefined;
  #watch = new ProgressWatch();
  #hasStep = false;

  get waiting(): boolean {
    return this.#flight !== undefined;
  }

  serve(): void {
    const { lane, wanted: cause } = this;
    if (!cause || this.#flight || lane.finished) return;
    if (cause !== "turn") this.#watch = new ProgressWatch();
    const situation = lane.situation(cause, { withRoutes: false, opened: this.opened() });
    const { revision } = this.cockpit.grid;
    // A step cut short is no step at all, so it has no time limit.
    const job = { kind: "step", lane: this.name, situation, priority: PRIORITY.LANE, limitMs: Infinity } as const;
    const ticket = this.cockpit.line.ask<"step">(job, (reply) => {
      this.count(reply, cause);
      if (this.#flight?.ticket !== ticket) return;
      this.#flight = undefined;
      this.revision = revision;
      if (reply.answer) this.#take(situation, reply.answer);
      else lane.stuck = describeStuck(this.cockpit.grid, lane.troop, "no plan", lane.blocked);
    });
    this.#flight = { ticket, cause };
    this.wanted = undefined;
  }

  interrupt(): void {
    if (!this.#flight) return;
    this.#flight.ticket.cancel();
    this.want(this.#flight.cause);
    this.#flight = undefined;
  }

  afterTurn(_: Advance): void {
    if (!this.#hasStep && !this.lane.finished) this.lane.tally.held++;
    this.#hasStep = false;
    this.want("turn");
  }

  #take({ ids, units }: Situation, { cells, overlay, left }: Answer<"step">): void {
    const { lane } = this;
    const { troop } = lane;
    const { grid } = this.cockpit;
    // A late step is as good as any, so long as nobody has moved.
    if (ids.some((unit, index) => troop.cells[unit] !== units[index].start)) return;
    if (this.wanted === "turn") this.wanted = undefined;
    lane.overlay = overlay ?? lane.overlay;
    lane.blocked = new Set(left.blocked.map((index) => ids[index]));
    lane.projected = troop.cost + left.turns;
    const trouble = this.#watch.check(grid, troop, left.turns);
    const canArrive = ids.some((unit) => !troop.hasArrived(unit) && !lane.blocked.has(unit));
    if (!canArrive && !troop.pool) lane.stuck = describeStuck(grid, troop, "cut off", lane.blocked);
    else if (canArrive && trouble) lane.stuck = describeStuck(grid, troop, trouble, lane.blocked);
    this.#hasStep = !lane.stuck;
    lane.steps = new Int32Array(troop.cells);
    if (this.#hasStep) for (let index = 0; index < ids.length; index++) lane.steps[ids[index]] = cells[index];
  }
}
