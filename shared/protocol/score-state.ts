// The scoreboard's part of a room's Colyseus state, and the copying of plain scores into it.
import {
  type ArraySchema,
  decode,
  encode,
  FieldBuilder,
  Metadata,
  registerType,
  type Schema,
  schema,
  t,
} from "@colyseus/schema";
import type { LaneScore, RoundScore, Total, Yardstick } from "../compare/state.ts";
import type { Stuck, Verdict } from "../engine/state.ts";
import type { RoomSettings } from "./commands.ts";

export interface Scoreboard {
  score: RoundScore;
  /** The sums of the rounds that are too old to be listed. */
  earlier: readonly Total[];
  settings: RoomSettings;
}

// A list of unit ids as one value. An ArraySchema would spend more bytes on each id's index than on the id.
registerType("ids", {
  encode(buffer, ids: number[], it): void {
    encode.number(buffer, ids.length, it);
    for (const id of ids) encode.number(buffer, id, it);
  },
  decode: (buffer, it): number[] => Array.from({ length: decode.number(buffer, it) }, () => decode.number(buffer, it)),
});

/** The schema of a plain type. The compiler refuses it unless it has exactly that type's keys. */
function schemaOf<Plain>(
  name: string,
  fields: Record<keyof Plain, FieldBuilder<unknown, boolean, boolean>>,
): SchemaClass {
  return schema(fields as never, name);
}

type SchemaClass = new () => Schema;

// `number` is as short as its value allows, but may cut a fraction to 32 bits. So fractions are `float64`.
const { boolean, float64, number, string } = t;
const optional = (type: SchemaClass) => t.ref(type).optional();

const YardstickState = schemaOf<Yardstick>("Yardstick", { status: string(), cost: number(), lowerBound: number() });

const VerdictState = schemaOf<Verdict>("Verdict", {
  state: string(),
  cost: number(),
  lowerBound: number(),
  ms: float64(),
  fromTurn: number(),
  blocked: number(),
});

const ids = new FieldBuilder("ids" as never);
const StuckState = schemaOf<Stuck>("Stuck", { kind: string(), why: string(), units: ids, turn: number() });

const LaneScoreState = schemaOf<LaneScore>("LaneScore", {
  lane: string(),
  state: string(),
  cost: number(),
  projected: number(),
  lastArrival: number(),
  waits: number(),
  deliveries: number(),
  replans: number(),
  expansions: number(),
  planMs: float64(),
  replanMs: float64(),
  held: number(),
  joinedAt: number(),
  stuck: optional(StuckState),
});

export const RoundScoreState = schemaOf<RoundScore>("RoundScore", {
  round: number(),
  cause: string(),
  by: string(),
  startTurn: number(),
  turns: number(),
  cutShort: boolean(),
  endless: boolean(),
  edited: boolean(),
  verdict: optional(VerdictState),
  atOrder: optional(YardstickState),
  fromHere: optional(YardstickState),
  hindsight: optional(YardstickState),
  lanes: t.array(LaneScoreState),
});

const TotalState = schemaOf<Total>("Total", {
  lane: string(),
  rounds: number(),
  stuckRounds: number(),
  cost: number(),
  liveCost: number(),
  deliveries: number(),
  planMs: float64(),
});

const SaboteurState = schemaOf<NonNullable<RoomSettings["saboteur"]>>("Saboteur", {
  budget: number(),
  form: string(),
  every: number(),
});

const SettingsState = schemaOf<RoomSettings>("Settings", {
  moves: number(),
  arrival: string(),
  seed: float64(),
  timeLimitMs: float64(),
  sight: number(),
  saboteur: optional(SaboteurState),
  deliveries: boolean(),
  customWeights: boolean(),
});

export const ScoreboardState = schemaOf<Scoreboard>("Scoreboard", {
  score: optional(RoundScoreState),
  earlier: t.array(TotalState),
  settings: optional(SettingsState),
});

type FieldType = string | SchemaClass | { array: SchemaClass };
const fieldTypes = new WeakMap<object, [name: string, type: FieldType][]>();

/**
 * Makes a schema instance equal to plain data, reusing its children, so that the next patch holds only the values that
 * differ. With `round`, fractions are cut to two decimals.
 */
export function copyInto<State extends Schema>(state: State, plain: object, { round = false } = {}): State {
  const [to, from] = [state, plain] as Record<string, unknown>[];
  const copy = (child: unknown, Type: SchemaClass, value: unknown): Schema =>
    copyInto((child as Schema) ?? new Type(), value as object, { round });
  const fields = fieldTypes.getOrInsertComputed(state.constructor, (Type) => Object.entries(Metadata.getFields(Type)));
  for (const [name, type] of fields) {
    let value = from[name];
    if (typeof type === "object") {
      const [list, items] = [to[name] as ArraySchema<Schema>, value as object[]];
      while (list.length > items.length) list.pop();
      for (const [at, item] of items.entries()) {
        if (at < list.length) copy(list[at], type.array, item);
        else list.push(copy(undefined, type.array, item));
      }
      continue;
    }
    if (typeof type === "function") value &&= copy(to[name], type, value);
    // The encoder miscounts the bytes of half a surrogate pair, which would garble the rest of the patch.
    else if (typeof value === "string") value = value.toWellFormed();
    else if (typeof value === "number" && round) value = Math.round(value * 100) / 100;
    else if (Array.isArray(value)) value = isSameList(value, to[name] as number[]) ? to[name] : [...value];
    if (value !== to[name]) to[name] = value;
  }
  return state;
}

function isSameList(list: number[], other: number[] | undefined): boolean {
  return list.length === other?.length && list.every((item, at) => item === other[at]);
}
