// What a simulation and its planner say to each other. All of it survives structured cloning.
import type { WallQuery } from "../../bots/choose-wall.ts";
import type { Cause, Effort, Overlay } from "../../strategies/strategy.ts";
import type { Edit } from "../../world/grid.ts";
import type { TimedEdit } from "../../world/timeline.ts";
import type { UnitsState } from "../../world/units.ts";
import type { Optimum, Settings } from "../state.ts";
import type { LaneUpdate, ListChanges } from "./lane-sync.ts";

/** A plan, as it differs from the job's last answer, or at first from the lane's routes. */
export interface PlanAnswer {
  paths: ListChanges;
  /** How far along each path its unit is as the plan begins. */
  cursors: number[];
  blocked: number[];
  /** For the whole round. */
  lowerBound: number;
}

/** What the units would still need with nobody in their way, and those that are walled off from their goals. */
export interface DistanceLeft {
  turns: number;
  blocked: number[];
}

/** Each kind of job: what it is given, and what it answers. Lists are by unit id. */
export interface JobKinds {
  /** Paths from where the running plan will have the units in `lead` turns. `opened` walls have gone since it was made. */
  plan: [{ cause: Cause; lead: number; opened: number[] }, { plan: PlanAnswer }];
  step: [{ cause: Cause }, { cells: Int32Array; overlay?: Overlay; left: DistanceLeft }];
  /** A goal for each of `units`, and plans for them. Goals that are `provisional` may be shared out again. */
  order: [
    { units: number[]; target: number; queued: boolean },
    { goals: readonly number[]; provisional: boolean; plan?: PlanAnswer },
  ];
  sabotage: [WallQuery, { wall?: number }];

  // The rest are for whoever keeps score. They use none of a lane's tables, so no lane profits from them.
  /** The best plan from where a lane stands. */
  fromHere: [object, { plan: PlanAnswer }];
  /** The optimum for units that set out before `edits`, which led to the present board, knowing of them or not. */
  optimum: [{ start: UnitsState; edits: readonly TimedEdit[]; foreseen: boolean }, Optimum];
  measure: [object, DistanceLeft];
}

export type JobKind = keyof JobKinds;
export type Job<Kind extends JobKind = JobKind> = {
  [Each in Kind]: { kind: Each; priority: Priority; limitMs?: number } & JobKinds[Each][0];
}[Kind];
export type Answer<Kind extends JobKind = JobKind> = JobKinds[Kind][1];

/** Lower goes first. A job that has answered goes on at `PROOF`, and an order does so after a head start. */
export const PRIORITY = { LIVE: 0, LANE: 1, PROOF: 2, YARDSTICK: 3 } as const;
export type Priority = (typeof PRIORITY)[keyof typeof PRIORITY];

export type ToPlanner =
  | { type: "open"; width: number; height: number; walls: Uint8Array; settings: Settings }
  | { type: "configure"; settings: Settings; lanes: string[] }
  | { type: "edit"; edit: Edit }
  | { type: "job"; id: number; job: Job; lane?: LaneUpdate }
  | { type: "cancel"; id: number }
  | { type: "close" };

/** Every job ends with one reply that is `done`, even if it is cancelled. */
export interface Reply<Value = Answer> {
  id: number;
  done: boolean;
  answer?: Value;
  /** The work done since the last reply. */
  effort: Effort & { ms: number };
  /** Why an order is impossible, or a user's strategy has failed. */
  refusal?: string;
  /** The stack of an error that nobody expected. */
  fault?: string;
}

/** Opens a session with a planner: takes the function that gets its replies, and returns the one that sends to it. */
export type OpenPlanner = (receive: (reply: Reply) => void) => (message: ToPlanner) => void;
