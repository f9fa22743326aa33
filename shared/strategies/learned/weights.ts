// The weights file: what training finds, and lane `learned` and the trained saboteur read.
import { InputError } from "../../world/input-error.ts";
import { quoted } from "../../world/quoted.ts";
import { fields, number, read, someFields } from "../../world/schema.ts";
import shipped from "./weights.json" with { type: "json" };

export const WEIGHTS_FORMAT = "muster-weights";
export const WEIGHTS_VERSION = 1;
/** No weight is further from 0, which keeps every cost and priority finite. */
export const LARGEST_WEIGHT = 100;

const OBSERVATION = [
  "always",
  "stalled",
  "momentum",
  "blocked",
  "oncoming",
  "crowded",
  "narrow",
  "leaving",
  "entering",
  "busy",
  "nearGoal",
  "regret",
  "routeAge",
  "surprise",
] as const;

/** The weights of each part. All zero is no learning at all. */
export const WEIGHT_NAMES = {
  toll: ["delay", "seenAgainst", "against", "againstNarrow", "crossing", "crowd", "grain", "keepRight"],
  move: ["patience", "toll", "pushing", "headOn", "contested", "inTheWay", "doorway"],
  yield: OBSERVATION,
  reroute: OBSERVATION,
  priority: OBSERVATION,
  saboteur: ["users", "narrow", "close", "crowd", "funnel"],
} as const;

export type Part = keyof typeof WEIGHT_NAMES;
export const PARTS = Object.keys(WEIGHT_NAMES) as Part[];
/** The parsed contents of a weights file. */
export type Weights = { format: string; version: number } & {
  [Each in Part]: Record<(typeof WEIGHT_NAMES)[Each][number], number>;
};

/** Weights with some parts changed. `values` has one number for each weight of those parts, in order. */
export function withValues(weights: Weights, parts: readonly Part[], values: readonly number[]): Weights {
  let at = 0;
  const named = (part: Part): object => Object.fromEntries(WEIGHT_NAMES[part].map((name) => [name, values[at++] ?? 0]));
  return { ...weights, ...Object.fromEntries(parts.map((part) => [part, named(part)])) };
}

export function valuesOf(weights: Weights, parts: readonly Part[]): number[] {
  return parts.flatMap((part) => WEIGHT_NAMES[part].map((name) => (weights[part] as Record<string, number>)[name]));
}

export const NO_WEIGHTS = withValues({ format: WEIGHTS_FORMAT, version: WEIGHTS_VERSION } as Weights, PARTS, []);

const weight = number(-LARGEST_WEIGHT, LARGEST_WEIGHT);
const partSchema = (part: Part) => fields(Object.fromEntries(WEIGHT_NAMES[part].map((name) => [name, weight])));
// Nested under a key, so that a refusal says "weights.toll.delay" wherever the file came from.
const schema = someFields({ weights: someFields(Object.fromEntries(PARTS.map((part) => [part, partSchema(part)]))) });

/** Checks the parsed contents of a weights file, or else gives the shipped ones. Throws an `InputError` with the cause. */
export function readWeights(file: unknown = shipped): Weights {
  const { format, version } = Object(file) as Partial<Weights>;
  if (format !== WEIGHTS_FORMAT) {
    throw new InputError(`these are not weights: expected JSON with "format": "${WEIGHTS_FORMAT}", from muster train`);
  }
  if (version !== WEIGHTS_VERSION) {
    const advice = typeof version === "number" && version > WEIGHTS_VERSION ? "; upgrade Muster to use them" : "";
    throw new InputError(
      `the weights have version ${quoted(version)}, and this Muster reads version ${WEIGHTS_VERSION}${advice}`,
    );
  }
  return { format, version, ...read(schema, { weights: file }, "the file").weights } as Weights;
}

/** As `readWeights` for a match's setting, in which null and undefined stand for the shipped weights. */
export function checkWeights(file: unknown): Weights | undefined {
  return file === undefined || file === null ? undefined : readWeights(file);
}
