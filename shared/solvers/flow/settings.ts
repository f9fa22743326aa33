// What can be tuned in the queue bounds. Work is counted in vertices of the flow that are searched.
import { perSlice } from "../../search/settings.ts";

/** The sizes of squad that get a flow. Other searches prove smaller ones sooner, and larger ones run out of work. */
export const SQUAD_SIZES = { least: 4, most: 64 } as const;
/** Work for one squad's plan. More proves longer marches, but an order waits for it, so it stays under a turn. */
export const MOST_WORK = 700_000;
/** An idle unit that gives way is guessed to lose this many times the least that it could. More prefers detours. */
export const GIVING_WAY_FACTOR = 2;
/** Among more squads of its size than this, a squad gets no paths of its own. More plan paths that mostly clash. */
export const MOST_SQUADS = 4;
/** When to give up planning a squad whose goals are fixed. Higher limits find more plans, and delay other searches. */
export const DEEPEST_FIRST_LIMITS = { hurryAt: 200_000, giveUpAt: 200_000, evictionsEach: 2 };
/**
 * How far above the flow's cost the first pass of branch and bound looks, doubling with each pass. Less repeats passes,
 * and more prunes less.
 */
export const FIRST_SLACK = 32;
/** Each branch is a frame on the call stack, so more could overflow it. Fewer leave more squads unproven. */
export const DEEPEST_BRANCH = 400;
/** Cells flooded in the time of one vertex, which charges a flow for its set-up. */
export const CELLS_PER_WORK = 16;

// Slices of time.
export const WORK_PER_SLICE = perSlice(2500);

/** Steps of paths that are written or compared. */
export const STEPS_PER_SLICE = perSlice(10_000);
export const POTENTIALS_PER_SLICE = perSlice(24_000);
