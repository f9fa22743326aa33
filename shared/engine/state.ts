// A simulation's state, as it is saved, recorded and shown.
import * as v from "valibot";
import type { SaboteurSettings, SaboteurState } from "../bots/saboteur.ts";
import { laneName } from "../strategies/names.ts";
import { LIMITS } from "../world/limits.ts";
import { checkedLater, flag, listOf, number, oneOf, rawList, someFields, text, wholeNumber } from "../world/schema.ts";
import type { TimedEdit } from "../world/timeline.ts";
import type { UnitsState } from "../world/units.ts";

const LAST_CELL = LIMITS.side ** 2 - 1;
const MOST_LANES = 16;

type Schema<Value> = v.GenericSchema<Value>;
type ListSchema<Item extends v.GenericSchema> = v.GenericSchema<v.InferInput<Item>[], v.InferOutput<Item>[]>;

export const count = wholeNumber(0);
export const duration = number(0);
export const playerId = text(64);
export const byLane = <Item extends v.GenericSchema>(item: Item): ListSchema<Item> => listOf(item, "lanes", MOST_LANES);
const byUnit = <Item extends v.GenericSchema>(item: Item): ListSchema<Item> => listOf(item, "units", LIMITS.units);
const wholes = (least: number, most: number, longest = Infinity): Schema<number[]> =>
  rawList(
    `whole numbers from ${least} to ${most}`,
    longest,
    (item) => Number.isInteger(item) && item >= least && item <= most,
  );
const cell = wholeNumber(0, LAST_CELL);
const cells: Schema<readonly number[]> = wholes(0, LAST_CELL);
export const unitIds = wholes(0, LIMITS.units - 1, LIMITS.units);

export const timedEdits: Schema<TimedEdit[]> = listOf(someFields({ turn: count, add: cells, remove: cells }), "edits");

export const unitsState: Schema<UnitsState> = someFields({
  age: count,
  cells: wholes(-1, LAST_CELL, LIMITS.units),
  periods: wholes(1, LIMITS.period, LIMITS.units),
  rested: wholes(0, LIMITS.period - 1, LIMITS.units),
  // Version 0.1.0 let a lagging lane's goals pass their limit, and units share a home.
  goals: byUnit(cells),
  homes: wholes(-1, LAST_CELL, LIMITS.units),
  arrivedAt: wholes(-1, Number.MAX_SAFE_INTEGER, LIMITS.units),
  waits: count,
  deliveries: count,
  pool: v.optional(
    someFields({
      drawn: count,
      open: byUnit(v.tuple([cell, cell], "two cells")),
      carriers: unitIds,
      budget: v.optional(count),
    }),
  ),
});

const saboteurSettings: Schema<SaboteurSettings> = someFields({
  budget: wholeNumber(1, LIMITS.saboteurWalls),
  form: oneOf(["greedy", "trained"]),
  every: wholeNumber(1),
});

const saboteurState: Schema<SaboteurState> = someFields({
  walls: wholes(0, LAST_CELL, LIMITS.saboteurWalls),
  round: count,
  spent: count,
  nextTurn: count,
});

const settings = someFields({
  moves: oneOf([4, 8]),
  arrival: oneOf(["stay", "vanish"]),
  seed: number(-Number.MAX_VALUE),
  /** The most that one planning call may take. */
  timeLimitMs: duration,
  /** How far the units of the local lanes see. Everywhere, if absent. */
  sight: v.optional(wholeNumber(1, LIMITS.side)),
  /** The contents of a weights file, for the learned lane. */
  weights: v.optional(v.unknown()),
  saboteur: v.optional(saboteurSettings),
});

/** An optimum, or what is known of it. `cost` is the best plan's, which is the optimum only if the status says so. */
export const optimum = someFields({
  status: oneOf(["optimal", "feasible", "timeout", "unsolvable"]),
  cost: v.optional(count),
  lowerBound: count,
});

/** What can be said of the live lane's plan. Costs count from the start of the round. */
export const verdict = someFields({
  /** `rolling`: units have further goals, so no plan is final. `none`: no plan was found in time. */
  state: oneOf(["idle", "planning", "optimal", "feasible", "repaired", "rolling", "none"]),
  cost: count,
  lowerBound: count,
  /** The planning time behind it: that of the last repair, or else all of the round's. */
  ms: duration,
  /** The turn of the round from which the bound holds. A plan that meets it is "optimal from" that turn. */
  fromTurn: count,
  /** Units that cannot reach their goals. They are left out of any proof. */
  blocked: count,
});

export const stuck = someFields({
  kind: oneOf(["deadlock", "livelock", "cut off", "no plan", "failed"]),
  why: text(1000),
  units: unitIds,
  /** The turn of the round on which it showed. */
  turn: count,
});

export const tally = someFields({
  replans: count,
  expansions: count,
  planMs: duration,
  /** The part of `planMs` that came after the round's first plan. */
  replanMs: duration,
  /** Turns on which units stood still for want of a plan. */
  held: count,
  /** The turn of the round on which the lane was switched on. It took over the live lane's units and cost. */
  joinedAt: count,
});

const lane = someFields({
  name: laneName,
  /** Its units. The key's name is part of the stored formats. */
  troop: unitsState,
  tally,
  projected: count,
  stuck: v.optional(stuck),
  /** What is left of each unit's path. A room keeps it only for an imported plan. */
  script: v.optional(byUnit(cells)),
  /** The units that those paths do not bring to their goals. */
  blocked: v.optional(unitIds),
});

export const simulationState = someFields({
  turn: count,
  map: checkedLater<string[]>(),
  settings,
  /** For each unit, the id of the player who owns it. */
  owners: byUnit(v.nullable(playerId)),
  /** The live lane first. */
  lanes: byLane(lane),
  /** Edits still to come, by the simulation's turns. */
  script: timedEdits,
  saboteur: v.optional(saboteurState),
  round: someFields({ round: count, endless: flag }),
  verdict,
});

export type Settings = v.InferOutput<typeof settings>;
export type Optimum = v.InferOutput<typeof optimum>;
export type Verdict = v.InferOutput<typeof verdict>;
export type Stuck = v.InferOutput<typeof stuck>;
export type Tally = v.InferOutput<typeof tally>;
export type LaneState = v.InferOutput<typeof lane>;
export type SimulationState = v.InferOutput<typeof simulationState>;

/** A round as it is played. Each start of one is a new object. */
export interface Round {
  /** Counted from 1. */
  number: number;
  /** Units have further goals or deliveries, so no plan is final. */
  endless: boolean;
}

export const IDLE: Verdict = { state: "idle", cost: 0, lowerBound: 0, ms: 0, fromTurn: 0, blocked: 0 };
