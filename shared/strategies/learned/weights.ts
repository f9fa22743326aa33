// The weights file: what training finds, and lane `learned` and the trained saboteur read.
import * as z from "zod/mini";
import { InputError } from "../../world/input-error.ts";
import { quoted } from "../../world/quoted.ts";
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

const weight = z.number().check(z.gte(-LARGEST_WEIGHT), z.lte(LARGEST_WEIGHT));
const schema = z.object(Object.fromEntries(PARTS.map((part) => [part, z.record(z.enum(WEIGHT_NAMES[part]), weight)])));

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
  const { data, error } = schema.safeParse(file);
  if (data) return { format, version, ...data } as Weights;
  const [issue] = error.issues;
  const place = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    throw new InputError(`there is no weight ${quoted(`${place}.${issue.keys[0]}`)}`);
  }
  if (issue.path.length === 1) throw new InputError(`the weights' "${place}" must be an object of named numbers`);
  throw new InputError(`the weight "${place}" must be a number from -${LARGEST_WEIGHT} to ${LARGEST_WEIGHT}`);
}

/** As `readWeights` for a match's setting, in which null and undefined stand for the shipped weights. */
export function checkWeights(file: unknown): Weights | undefined {
  return file === undefined || file === null ? undefined : readWeights(file);
}
