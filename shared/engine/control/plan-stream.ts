import type { Path } from "../../world/instance.ts";
import type { Lane } from "../lane.ts";
import type { PlanAnswer } from "../planner/jobs.ts";
import { applyChanges } from "../planner/lane-sync.ts";
import { Routes } from "../routes.ts";

/** A whole plan, from the turn on which it begins. */
export interface LanePlan {
  routes: Routes;
  blocked: ReadonlySet<number>;
  lowerBound: number;
}

/** Puts a job's plans together from its answers. Make it as the job is asked for. */
export class PlanStream {
  readonly #paths: (Path | undefined)[];

  constructor(lane: Lane) {
    this.#paths = [...lane.routes.paths];
  }

  read({ paths, cursors, blocked, lowerBound }: PlanAnswer): LanePlan {
    applyChanges(this.#paths, paths, cursors.length);
    return { routes: new Routes(this.#paths, cursors), blocked: new Set(blocked), lowerBound };
  }
}
