import type { Cause } from "../../strategies/strategy.ts";
import type { Grid } from "../../world/grid.ts";
import type { RaceEvent } from "../events.ts";
import type { Lane, LaneTurn } from "../lane.ts";
import type { PlannerClient } from "../planner/client.ts";
import type { Reply } from "../planner/jobs.ts";
import type { Settings } from "../state.ts";

/** Keeps one lane supplied with moves for one round: it asks the planner when there is cause, and takes the answers. */
export interface LaneController {
  /** The walls or the goals have changed. */
  replan(cause: Cause): void;
  afterTurn(turn: LaneTurn): void;
  /** Asks for what is due. It follows every change. */
  serve(): void;
  /** The lane has been switched off. */
  close(): void;
}

export interface ControllerContext {
  readonly grid: Grid;
  readonly settings: Settings;
  readonly planner: PlannerClient;
  /** Whether turns pass while the planner works. If not, each job has one try, and no plan is refined later. */
  readonly realTime: boolean;
  emit(event: RaceEvent): void;
}

/** Of two reasons to plan, the earlier here covers the later. */
const CAUSES: readonly Cause[] = ["order", "edit", "turn", "refine"];

export function weightier(a: Cause | undefined, b: Cause): Cause {
  return a && CAUSES.indexOf(a) < CAUSES.indexOf(b) ? a : b;
}

/** Counts a job's work against its lane. */
export function bill({ tally }: Lane, cause: Cause, { ms, expansions, replans }: Reply["effort"]): void {
  tally.expansions += expansions;
  tally.replans += replans;
  tally.planMs += ms;
  if (cause === "edit" || cause === "turn") tally.replanMs += ms;
}
