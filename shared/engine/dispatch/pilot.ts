import type { Settings } from "../../compare/state.ts";
import type { LaneName } from "../../strategies/built-in.ts";
import type { Cause } from "../../strategies/strategy.ts";
import type { Grid } from "../../world/grid.ts";
import type { Advance } from "../../world/units.ts";
import type { Lane } from "../lane.ts";
import type { Reply } from "../planner/jobs.ts";
import type { PlannerLine } from "./planner-line.ts";

/** Of two reasons to plan, the earlier here covers the later. */
const CAUSES: readonly Cause[] = ["order", "edit", "turn", "spare"];

/** What a pilot needs of its match. */
export interface Cockpit {
  readonly grid: Grid;
  readonly line: PlannerLine;
  readonly settings: Settings;
  /** Whether turns pass while the planner works. If not, each job has one try, and nothing runs in spare time. */
  readonly realTime: boolean;
}

/** Keeps one lane supplied with moves for one round: asks the planner when there is cause, and takes its answers. */
export abstract class Pilot {
  readonly lane: Lane;
  protected readonly cockpit: Cockpit;
  protected wanted: Cause | undefined = "order";
  /** The board's revision at the last answer that was taken. */
  protected revision: number;

  constructor(lane: Lane, cockpit: Cockpit) {
    this.lane = lane;
    this.cockpit = cockpit;
    this.revision = cockpit.grid.revision;
  }

  /** Starts a job, if one is wanted and none stands in its way. */
  abstract serve(): void;

  /** Cancels the running job. If it had yet to answer, it is wanted again. */
  abstract interrupt(): void;

  /** Whether a job is running whose first answer the lane is waiting for. */
  abstract get waiting(): boolean;

  abstract afterTurn(advance: Advance): void;

  want(cause: Cause): void {
    if (!this.wanted || CAUSES.indexOf(cause) < CAUSES.indexOf(this.wanted)) this.wanted = cause;
    if (cause !== "turn") this.lane.stuck = undefined;
  }

  protected get name(): LaneName {
    return this.lane.name as LaneName;
  }

  protected opened(): number[] {
    const { grid } = this.cockpit;
    return [...new Set(grid.flipsSince(this.revision))].filter((cell) => !grid.walls[cell]);
  }

  protected count({ effort }: Reply, cause: Cause): void {
    const { tally } = this.lane;
    tally.expansions += effort.expansions;
    tally.replans += effort.replans;
    tally.planMs += effort.ms;
    if (cause === "edit" || cause === "turn") tally.replanMs += effort.ms;
  }
}
