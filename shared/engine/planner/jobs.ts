// What a match and its planner say to each other. All of it survives structured cloning, so a planner can be a thread.

import type { Prey } from "../../bots/choose-wall.ts";
import type { Settings, Yardstick } from "../../compare/state.ts";
import type { LaneName } from "../../strategies/built-in.ts";
import type { Effort, Plan, Situation, Step } from "../../strategies/strategy.ts";
import type { Edit } from "../../world/grid.ts";
import type { Path, Unit } from "../../world/instance.ts";
import type { TimedEdit } from "../../world/timeline.ts";

/** A plan whose paths are undefined where they are the situation's `remaining` ones. */
export interface PlanChanges extends Omit<Plan, "paths"> {
  paths: (Path | undefined)[];
}

/** What the units would still need with nobody in their way. */
export interface DistanceLeft {
  turns: number;
  /** Units that are walled off from their goals, by place in the list. */
  blocked: number[];
}

/** Each kind of job: what it is given, and what it answers. */
export interface JobKinds {
  plan: [{ lane: LaneName; situation: Situation }, PlanChanges];
  step: [{ lane: LaneName; situation: Situation }, Step & { left: DistanceLeft }];
  /**
   * Chooses an order's goals, and tries for a first plan unless it is queued. `ordered` is by place in the situation.
   * A `hasty` one leaves queueing out of its assignment, and says whether counting it could have given a better one.
   */
  order: [
    { situation: Situation; ordered: number[]; target: number; homes: number[]; queuedFrom?: number[]; hasty: boolean },
    { goals: number[]; improvable: boolean; plan?: PlanChanges },
  ];
  /** The optimum for units that set out before `edits`, which led to the present board, knowing of them or not. */
  optimum: [{ units: readonly Unit[]; edits: readonly TimedEdit[]; foreseen: boolean }, Yardstick];
  measure: [{ lanes: (readonly Unit[])[] }, number[]];
  sabotage: [Prey, { wall?: number }];
}

export type JobKind = keyof JobKinds;
export type Job<Kind extends JobKind = JobKind> = {
  [Each in Kind]: { kind: Each; priority: Priority; limitMs: number } & JobKinds[Each][0];
}[Kind];
export type Answer<Kind extends JobKind = JobKind> = JobKinds[Kind][1];

/** Lower goes first. A job that has answered once goes on no higher than `PROOF`. */
export const PRIORITY = { LIVE: 0, LANE: 1, PROOF: 2, YARDSTICK: 3 } as const;
export type Priority = (typeof PRIORITY)[keyof typeof PRIORITY];

export type ToPlanner =
  | { type: "board"; width: number; height: number; walls: Uint8Array; settings: Settings }
  | { type: "settings"; settings: Settings }
  /** Sent only once every job that searches the board has been cancelled. */
  | { type: "edit"; edit: Edit }
  | { type: "job"; id: number; job: Job }
  | { type: "cancel"; id: number }
  | { type: "close" };

/** Every job ends with one reply that is `done`, even if it is cancelled. */
export interface Reply<Kind extends JobKind = JobKind> {
  id: number;
  done: boolean;
  answer?: Answer<Kind>;
  /** The work done since the last reply. */
  effort: Effort & { ms: number };
  /** Why an order cannot be carried out. */
  refusal?: string;
  /** The stack of an error that nobody expected. */
  fault?: string;
}

/** Opens a line to a planner: takes the function that gets its replies, and returns the one that sends to it. */
export type OpenPlanner = (receive: (reply: Reply) => void) => (message: ToPlanner) => void;
