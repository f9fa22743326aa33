import { learned } from "./learned.ts";
import { live } from "./live.ts";
import { local } from "./local.ts";
import { onConflict } from "./on-conflict.ts";
import { periodic } from "./periodic.ts";
import { resolve } from "./resolve.ts";
import type { Strategy } from "./strategy.ts";

/** Every lane's strategy, in the order of the scoreboard. */
export const LANES = {
  live,
  resolve,
  "on-conflict": onConflict,
  periodic,
  local,
  learned,
} satisfies Record<string, Strategy>;

export type LaneName = keyof typeof LANES;
export const LANE_NAMES = Object.keys(LANES) as LaneName[];
export const DEFAULT_LANES: readonly LaneName[] = ["live", "resolve", "on-conflict", "periodic"];
