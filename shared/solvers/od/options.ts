// The ideas of the search that can be switched, and what switching them does to its guarantee.
import * as v from "valibot";
import type { Moves } from "../../world/rules.ts";
import { flag, number, oneOf, read, someFields } from "../../world/schema.ts";

/** `pairs` is `rra` plus the delays of pairs of units and of queues at exits. `diagonal` is max(|dx|, |dy|). */
export const HEURISTICS = ["pairs", "rra", "manhattan", "diagonal", "euclidean"] as const;
export const UNIT_ORDERS = ["nearest", "given"] as const;
export const MAX_HEURISTIC_WEIGHT = 10;

export type Heuristic = (typeof HEURISTICS)[number];
export type UnitOrder = (typeof UNIT_ORDERS)[number];

/** Options of the solvers `od` and `joint`. */
export interface OdOptions {
  /** A node yields only its best moves, and holds back the rest. Default true for `od`, false for `joint`. */
  partialExpansion?: boolean;
  /** Which unit chooses first in a turn: the `"nearest"` to its goal (default), or the first as `"given"`. */
  unitOrder?: UnitOrder;
  /** Plan units apart until their plans collide. Default true. */
  independenceDetection?: boolean;
  /** Default `"pairs"`. */
  heuristic?: Heuristic;
  /** Multiplies the heuristic. From 0 to 10; default 1. At any other weight, `pairs` is the same as `rra`. */
  heuristicWeight?: number;
}

export interface Settings extends Required<OdOptions> {
  /** Expand whole joint moves, in place of one unit's move at a time. */
  jointMoves: boolean;
}

export const OD_KEYS = {
  partialExpansion: v.nullish(flag),
  unitOrder: v.nullish(oneOf(UNIT_ORDERS), "nearest"),
  independenceDetection: v.nullish(flag, true),
  heuristic: v.nullish(oneOf(HEURISTICS), "pairs"),
  heuristicWeight: v.nullish(number(0, MAX_HEURISTIC_WEIGHT), 1),
};

const odOptions = someFields(OD_KEYS);

/** Fills in the defaults, and throws an `InputError` that names the first option that is wrong. */
export function readOdOptions(options: OdOptions, jointMoves = false): Settings {
  const { partialExpansion, ...settings } = read(odOptions, options, "the options");
  return { ...settings, jointMoves, partialExpansion: partialExpansion ?? !jointMoves };
}

/** How many times the true cost the heuristic can be. With 8 moves, a diagonal step may count for two. */
export function inflation({ heuristic, heuristicWeight }: Settings, moves: Moves): number {
  const doubles = moves === 8 && (heuristic === "manhattan" || heuristic === "euclidean");
  return Math.max(heuristicWeight, 1) * (doubles ? 2 : 1);
}

/** Whether the heuristic never overestimates. Only then does the search prove anything about cost. */
export function isAdmissible(settings: Settings, moves: Moves): boolean {
  return inflation(settings, moves) === 1;
}
