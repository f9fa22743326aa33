import type { Cause } from "../../strategies/strategy.ts";
import type { Lane } from "../lane.ts";
import type { Request } from "../planner/client.ts";
import { type Answer, PRIORITY } from "../planner/jobs.ts";
import { bill, type ControllerContext, type LaneController, weightier } from "./controller.ts";
import { describeStuck, failure, ProgressWatch } from "./stuck.ts";

/** Asks a strategy for one step at a time. A turn for which it has not answered is a turn of waits. */
export class StepwiseController implements LaneController {
  readonly #lane: Lane;
  readonly #context: ControllerContext;
  /** Why a step is to be asked for, if one is. */
  #cause: Cause | undefined = "order";
  #request: Request | undefined;
  #watch = new ProgressWatch();
  #hasStep = false;

  constructor(lane: Lane, context: ControllerContext) {
    this.#lane = lane;
    this.#context = context;
  }

  replan(cause: Cause): void {
    this.#cause = weightier(this.#cause, cause);
    if (this.#lane.stuck?.kind !== "failed") this.#lane.stuck = undefined;
  }

  afterTurn(): void {
    if (!this.#hasStep && !this.#lane.finished) this.#lane.tally.held++;
    this.#hasStep = false;
    // A step that is on its way does for this turn too, or else it goes stale and is asked for again.
    if (!this.#request) this.#cause ??= "turn";
  }

  serve(): void {
    const [lane, cause] = [this.#lane, this.#cause];
    if (!cause || this.#request || lane.finished) return;
    if (cause !== "turn") this.#watch = new ProgressWatch();
    this.#cause = undefined;
    // A step cut short is no step at all, so it has no time limit.
    this.#request = this.#context.planner.ask<"step">({ kind: "step", cause, priority: PRIORITY.LANE }, lane, {
      onEffort: (effort) => bill(lane, cause, effort),
      onStale: () => {
        this.#request = undefined;
        this.#cause = weightier(this.#cause, cause);
      },
      onReply: ({ answer, refusal }) => {
        this.#request = undefined;
        if (answer) this.#take(answer);
        else lane.stuck = failure(lane, refusal ?? "the strategy met a fault in Muster");
      },
    });
  }

  close(): void {
    if (this.#request) this.#context.planner.cancel(this.#request);
  }

  #take({ cells, overlay, left }: Answer<"step">): void {
    const lane = this.#lane;
    const { units } = lane;
    const { grid } = this.#context;
    lane.overlay = overlay ?? lane.overlay;
    lane.blocked = left.blocked;
    lane.projected = units.cost + left.turns;
    const trouble = this.#watch.check(grid, units, left.turns);
    const canArrive = units.ids().some((unit) => !units.hasArrived(unit) && !lane.blocked.has(unit));
    if (!canArrive && !units.pool) lane.stuck = describeStuck(grid, lane, "cut off");
    else if (canArrive && trouble) lane.stuck = describeStuck(grid, lane, trouble);
    this.#hasStep = !lane.stuck;
    lane.steps = this.#hasStep ? cells : undefined;
  }
}
