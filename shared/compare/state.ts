// The shape of a match when it is saved, recorded or shown. Import the types alone unless you read a file.
import * as z from "zod/mini";
import { LIMITS } from "../world/limits.ts";

const LAST_CELL = LIMITS.side ** 2 - 1;

const whole = (least: number, most = Number.MAX_SAFE_INTEGER): z.ZodMiniInt => z.int().check(z.gte(least), z.lte(most));
const count = whole(0);
const cell = whole(0, LAST_CELL);
/** A recording holds millions of numbers in such lists, and a schema for each number takes many times as long. */
const wholes = (least: number, most: number, longest = Infinity): z.ZodMiniCustom<number[], number[]> =>
  z.custom<number[]>(
    (list) =>
      Array.isArray(list) &&
      list.length <= longest &&
      list.every((item) => Number.isInteger(item) && item >= least && item <= most),
  );
const cells = (longest?: number): z.ZodMiniCustom<number[], number[]> => wholes(0, LAST_CELL, longest);
const path: z.ZodMiniType<readonly number[]> = cells();
const byUnit = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> =>
  z.array(item).check(z.maxLength(LIMITS.units));
const byLane = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> => z.array(item).check(z.maxLength(16));
const text = (longest: number): z.ZodMiniString<string> => z.string().check(z.maxLength(longest));
const laneName = text(32);
const playerId = text(64);
const timedEdit = z.object({ turn: count, add: cells(), remove: cells() });

const troop = z.object({
  /** Turns since the round began. */
  age: count,
  cells: wholes(-1, LAST_CELL, LIMITS.units),
  periods: wholes(1, LIMITS.period, LIMITS.units),
  rested: wholes(0, LIMITS.period - 1, LIMITS.units),
  /** The goals that each unit has yet to reach, in order. Version 0.1.0 let a lagging lane pass their limit. */
  goals: byUnit(path),
  /** Where each unit stays after its goals, or -1 if it vanishes. No two are the same, but for files of version 0.1.0. */
  homes: wholes(-1, LAST_CELL, LIMITS.units),
  /** The age of each unit's last arrival, or -1 while it is under way. */
  arrivedAt: wholes(-1, Number.MAX_SAFE_INTEGER, LIMITS.units),
  waits: count,
  deliveries: count,
  /** In delivery mode: the generator's place, the open jobs, and the units that have one. */
  pool: z.optional(
    z.object({
      drawn: count,
      open: byUnit(z.tuple([cell, cell])),
      carriers: byUnit(count),
      /** The cells that one turn's deal may search. A replay deals as its match did, so without a bound if this is absent. */
      budget: z.optional(count),
    }),
  ),
});

const settings = z.object({
  moves: z.literal([4, 8]),
  arrival: z.enum(["stay", "vanish"]),
  seed: z.number(),
  /** The most that one planning call may take. */
  timeLimitMs: z.number().check(z.gte(0)),
  /** How far the units of the local lanes see. Everywhere, if absent. */
  sight: z.optional(whole(1, LIMITS.side)),
  /** The contents of a weights file, for the learned lane. */
  weights: z.optional(z.unknown()),
  saboteur: z.optional(
    z.object({ budget: whole(1, LIMITS.saboteurWalls), form: z.enum(["greedy", "trained"]), every: whole(1) }),
  ),
});

/** An optimum, or what is known of it. `cost` is the best plan's, which is the optimum only if the status says so. */
const yardstick = z.object({
  status: z.enum(["optimal", "feasible", "timeout", "unsolvable"]),
  cost: z.optional(count),
  lowerBound: count,
});

/** What can be said of the live lane's plan. Costs count from the start of the round. */
const verdict = z.object({
  /** `rolling`: units have further goals, so no plan is final. `none`: no plan was found in time. */
  state: z.enum(["idle", "planning", "optimal", "feasible", "repaired", "rolling", "none"]),
  cost: count,
  lowerBound: count,
  /** The planning time behind it: that of the last repair, or else all of the round's. */
  ms: z.number(),
  /** The turn of the round from which the bound holds. A plan that meets it is "optimal from" that turn. */
  fromTurn: count,
  /** Units that cannot reach their goals. They are left out of any proof. */
  blocked: count,
});

const stuck = z.object({
  kind: z.enum(["deadlock", "livelock", "cut off", "no plan"]),
  why: text(1000),
  units: byUnit(count),
  /** The turn of the round on which it showed. */
  turn: count,
});

const tally = z.object({
  replans: count,
  expansions: count,
  planMs: z.number(),
  /** The part of `planMs` that came after the round's first plan. */
  replanMs: z.number(),
  /** Turns on which units stood still for want of a plan. */
  held: count,
  /** The turn of the round on which the lane was switched on. It took over the live lane's units and cost. */
  joinedAt: count,
});

const laneScore = z.extend(tally, {
  lane: laneName,
  state: z.enum(["moving", "arrived", "stuck"]),
  /** The cost so far. */
  cost: count,
  /** The cost if all goes as planned from here. Final once the lane has arrived. */
  projected: count,
  lastArrival: count,
  waits: count,
  deliveries: count,
  stuck: z.optional(stuck),
});

const roundScore = z.object({
  /** Counted from 1. */
  round: count,
  /** What began it, such as "order of 8 units". */
  cause: text(200),
  /** The id of the player who began it. */
  by: z.optional(playerId),
  startTurn: count,
  turns: count,
  /** A new round began before every lane had finished, so `projected` is the cost so far plus the distance left. */
  cutShort: z.boolean(),
  /** Units have further goals or deliveries, so there are no yardsticks. */
  endless: z.boolean(),
  /** Walls changed during the round. Absent if none did. */
  edited: z.optional(z.literal(true)),
  verdict,
  atOrder: z.optional(yardstick),
  fromHere: z.optional(yardstick),
  hindsight: z.optional(yardstick),
  lanes: byLane(laneScore),
});

/** A lane's sums over the rounds in which it ran. */
const total = z.object({
  lane: laneName,
  rounds: count,
  stuckRounds: count,
  cost: count,
  /** What the live lane cost in the same rounds. */
  liveCost: count,
  deliveries: count,
  planMs: z.number(),
});

const round = z.object({
  ...z.pick(roundScore, { round: true, cause: true, by: true, startTurn: true, endless: true }).shape,
  ...z.pick(roundScore, { atOrder: true, fromHere: true, hindsight: true }).shape,
  /** The live lane as the round began. */
  start: troop,
  /** What the round's edits changed, by its own turns. Absent once there are too many to solve over. */
  edits: z.optional(z.array(timedEdit)),
  /** The turns of the round on which walls changed. */
  editTurns: z.array(count),
  /** For each lane, `[turn, projected cost]` wherever that cost changed. In an endless round, deliveries instead. */
  chart: z.record(laneName, z.array(z.tuple([count, count]))),
  /** The turn of the round by which every lane had finished. */
  endedAt: z.optional(count),
});

const lane = z.object({
  name: laneName,
  troop,
  tally,
  projected: count,
  stuck: z.optional(stuck),
  /** What is left of another solver's plan, in the lane that plays it. */
  script: z.optional(byUnit(path)),
});

const saboteur = z.object({
  /** Its walls that are standing, oldest first. */
  walls: cells(LIMITS.saboteurWalls),
  /** The last round in which it was due to move, and how many walls it has built in that round. */
  round: count,
  spent: count,
  nextTurn: count,
});

export const matchState = z.object({
  turn: count,
  map: z.array(z.string()),
  settings,
  /** For each unit, the id of the player who owns it. */
  owners: byUnit(z.nullable(playerId)),
  /** The live lane first. */
  lanes: byLane(lane).check(z.minLength(1)),
  /** Edits still to come, by the match's turns. */
  script: z.array(timedEdit),
  saboteur: z.optional(saboteur),
  round,
  verdict,
  past: z.array(roundScore).check(z.maxLength(LIMITS.listedRounds)),
  /** The sums of the rounds that are too old to be listed. */
  earlier: byLane(total),
});

/** A stretch of a match in which only walls and moves changed anything. */
export const segment = z.object({
  turn: count,
  round: count,
  owners: matchState.shape.owners,
  lanes: byLane(z.object({ name: laneName, troop })).check(z.minLength(1)),
  /** By the match's turns. */
  edits: z.array(timedEdit),
  /**
   * The moves that leave a turn: for each lane, a digit for each unit's direction, without the waits at the end. Turns
   * on which all lanes were at rest are left out.
   */
  frames: z.array(z.object({ turn: count, moves: z.array(z.string().check(z.regex(/^[0-8]*$/))) })),
});

export type UnitsState = z.infer<typeof troop>;
export type PoolState = NonNullable<UnitsState["pool"]>;
export type Settings = z.infer<typeof settings>;
export type SaboteurState = z.infer<typeof saboteur>;
export type Yardstick = z.infer<typeof yardstick>;
export type Verdict = z.infer<typeof verdict>;
export type Stuck = z.infer<typeof stuck>;
export type Tally = z.infer<typeof tally>;
export type LaneScore = z.infer<typeof laneScore>;
export type RoundScore = z.infer<typeof roundScore>;
export type Total = z.infer<typeof total>;
export type RoundState = z.infer<typeof round>;
export type LaneState = z.infer<typeof lane>;
export type MatchState = z.infer<typeof matchState>;
export type Segment = z.infer<typeof segment>;
