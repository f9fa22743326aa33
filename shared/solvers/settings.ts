// What can be tuned in the portfolio: which solvers run, and with what shares of the time and the memory.
import { SLICE_MS } from "../search/settings.ts";

/** What the searches of one attempt may hold. More lets a hard proof run longer before it gives up. */
export const DEFAULT_MEMORY_BYTES = 256 * 2 ** 20;
/**
 * How fast a plan becomes points, roughly. `solve` leaves time for that: a lower figure stops the search sooner, and a
 * higher one may overrun the time limit.
 */
export const POINTS_PER_MS = 15_000;

// These count the units that have to move. Raising one tries harder for a proof, and leaves less time for the plan.
/** Up to this many, operator decomposition goes first and keeps a full share of the time. */
export const FEW_UNITS = 4;
/** Past this many, `anytime` tries for a proof only once refinement has stalled. */
export const MOST_PROVEN_BEFORE_REFINING = 32;
/** Past this many, a proof is so unlikely that most of the time goes into the plan. */
export const CROWD = 300;
/** Past this many, Lazy CBS is not worth its memory. */
export const MOST_PROVABLE = 1000;

/**
 * The slices that a search of the solver `optimal` runs in a row: 2 ms of them. More let an easy problem end before the
 * other searches have set themselves up, and fewer give a hard one its first plan sooner.
 */
export const SLICES_PER_QUANTUM = Math.ceil(2 / SLICE_MS);

/** What one search of the solver `optimal` gets. */
export interface Share {
  memory: number;
  /** Its weights in the sharing of time, before there is a plan and after. */
  time: readonly [number, number];
  /** The search with the lowest runs next, or else the first listed. A quantum adds the inverse of its weight. */
  due: number;
}

export const SHARES = {
  queues: { memory: 0.2, time: [16, 16], due: 0 },
  plans: { memory: 0.25, time: [24, 2], due: 0 },
  lazyCbs: { memory: 0.3, time: [8, 8], due: 0 },
  od: { memory: 0.25, time: [2, 0.25], due: 2 },
  odForFew: { memory: 0.25, time: [8, 8], due: -1 },
} as const satisfies Record<string, Share>;

export const CROWD_SHARES = {
  plans: { memory: 0.7, time: [24, 24], due: 0 },
  // A crowd has no use for a bound before it has a plan, unless it queues for an exit, where the bound brings one.
  queues: { memory: 0.1, time: [0.25, 16], due: 0 },
  queuesAtExit: { memory: 0.1, time: [16, 16], due: 0 },
  lazyCbs: { memory: 0.15, time: [0.25, 2], due: 2 },
  od: { memory: 0.05, time: [0.25, 0.25], due: 2 },
} as const satisfies Record<string, Share>;
