// The strategies' settings. Those of lane `learned` are in its folder.
import { perSlice, SLICE_MS } from "../search/settings.ts";

export const ORDER = {
  /** A larger squad first gets goals that leave queueing out. Counting it would keep its order waiting for a turn. */
  promptSquad: 24,
} as const;

export const REPAIR = {
  /** Slices that a repair has to itself. After that, the trouble may be a jam, which only the optimal solver can prove. */
  headStartSlices: 40 / SLICE_MS,
  /** From then on. Fewer prove a jam sooner, and slow a long repair down. */
  slicesPerProofSlice: 4,
} as const;

/** Lanes `on-conflict` and `periodic`. */
export const WALKERS = {
  /** Moving units further off than this will be gone by the time that a route gets there, so it ignores them. */
  nearby: 2,
  /** A unit with a walled-off goal or no way round searches the whole region, so it does not try again at once. */
  retryTurns: 4,
  /** Turns that a nudged unit stays aside. */
  asideTurns: 2,
  /** For `on-conflict`. Traffic that is going its own way usually clears sooner than a detour would take. */
  trafficPatience: 2,
  /** For `periodic`. */
  everyTurns: 4,
  expansionsPerSlice: perSlice(20_000),
} as const;

/** Lanes `local` and `learned`. */
export const LOCAL = {
  /** Turns between a cut-off unit's first two doubts of what it knows. Each wait after that is twice the last. */
  firstPatience: 4,
  /** Steps without progress after which the units count as going round in circles. */
  circlingSteps: 6,
} as const;
