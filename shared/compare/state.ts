// A match's scores and its state, as they are saved, recorded and shown. Import the types alone unless you read a file.
import * as v from "valibot";
import {
  byLane,
  count,
  duration,
  optimum,
  playerId,
  simulationState,
  stuck,
  tally,
  timedEdits,
  unitsState,
  verdict,
} from "../engine/state.ts";
import { laneName } from "../strategies/names.ts";
import { LIMITS } from "../world/limits.ts";
import { flag, listOf, oneOf, someFields, text } from "../world/schema.ts";

const laneScore = someFields({
  ...tally.entries,
  lane: laneName,
  state: oneOf(["moving", "arrived", "stuck"]),
  /** The cost so far. */
  cost: count,
  /** The cost if all goes as planned from here. Final once the lane has arrived. */
  projected: count,
  lastArrival: count,
  waits: count,
  deliveries: count,
  stuck: v.optional(stuck),
});

const ROUND_KEYS = {
  /** Counted from 1. */
  round: count,
  /** What began it, such as "order of 8 units". */
  cause: text(200),
  /** The id of the player who began it. */
  by: v.optional(playerId),
  startTurn: count,
  /** Units have further goals or deliveries, so there are no yardsticks. */
  endless: flag,
  atOrder: v.optional(optimum),
  fromHere: v.optional(optimum),
  hindsight: v.optional(optimum),
};

const roundScore = someFields({
  ...ROUND_KEYS,
  turns: count,
  /** A new round began before every lane had finished, so `projected` is the cost so far plus the distance left. */
  cutShort: flag,
  /** Walls changed during the round. Absent if none did. */
  edited: v.optional(v.literal(true, "true")),
  verdict,
  lanes: v.pipe(byLane(laneScore), v.nonEmpty("one lane or more")),
});

/** A lane's sums over the rounds in which it ran. */
const total = someFields({
  lane: laneName,
  rounds: count,
  stuckRounds: count,
  cost: count,
  /** What the live lane cost in the same rounds. */
  liveCost: count,
  deliveries: count,
  planMs: duration,
});

const round = someFields({
  ...ROUND_KEYS,
  /** The live lane as the round began. */
  start: unitsState,
  /** What the round's edits changed, by its own turns. Absent once there are too many to solve over. */
  edits: v.optional(timedEdits),
  /** The turns of the round on which walls changed. */
  editTurns: listOf(count, "turns"),
  /** For each lane, `[turn, projected cost]` wherever that cost changed. In an endless round, deliveries instead. */
  chart: v.record(laneName, listOf(v.tuple([count, count], "[turn, value]"), "points"), "an object"),
  /** The turn of the round by which every lane had finished. */
  endedAt: v.optional(count),
});

export const matchState = someFields({
  ...simulationState.entries,
  round,
  past: listOf(roundScore, "rounds", LIMITS.listedRounds),
  /** The sums of the rounds that are too old to be listed. */
  earlier: byLane(total),
});

/** A stretch of a match in which only walls and moves changed anything. */
export const segment = someFields({
  turn: count,
  round: count,
  owners: simulationState.entries.owners,
  lanes: byLane(someFields({ name: laneName, troop: unitsState })),
  /** By the match's turns. */
  edits: timedEdits,
  /**
   * The moves that leave a turn: for each lane, a digit for each unit's direction, without the waits at the end. Turns
   * on which all lanes were at rest are left out.
   */
  frames: listOf(
    someFields({ turn: count, moves: byLane(v.pipe(v.string("text"), v.regex(/^[0-8]*$/, "digits from 0 to 8"))) }),
    "turns",
    // The recorder cuts long before this. Without a limit, a small file could ask for hours of replay.
    4096,
  ),
});

export type Yardstick = v.InferOutput<typeof optimum>;
export type LaneScore = v.InferOutput<typeof laneScore>;
export type RoundScore = v.InferOutput<typeof roundScore>;
export type Total = v.InferOutput<typeof total>;
export type RoundState = v.InferOutput<typeof round>;
export type MatchState = v.InferOutput<typeof matchState>;
export type Segment = v.InferOutput<typeof segment>;
