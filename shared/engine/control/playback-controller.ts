import { WAIT } from "../../world/rules.ts";
import type { Lane, LaneTurn } from "../lane.ts";
import type { ControllerContext, LaneController } from "./controller.ts";
import { describeStuck } from "./stuck.ts";

/** Plays an imported plan. That cannot be changed, so once a unit is held it only goes on for as long as some unit can. */
export class PlaybackController implements LaneController {
  readonly #lane: Lane;
  readonly #context: ControllerContext;

  constructor(lane: Lane, context: ControllerContext) {
    this.#lane = lane;
    this.#context = context;
  }

  afterTurn({ held, moves }: LaneTurn): void {
    const lane = this.#lane;
    const halted = held.length > 0 && moves.every((move) => move >= WAIT);
    const over = (halted || lane.routes.finished) && !lane.units.allArrived;
    lane.stuck = over ? (lane.stuck ?? describeStuck(this.#context.grid, lane, "no plan")) : undefined;
    if (!over) lane.project();
  }

  replan(): void {}
  serve(): void {}
  close(): void {}
}
