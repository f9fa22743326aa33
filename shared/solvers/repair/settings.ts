// What can be tuned in repair. Units wait for it, so its limits are far lower than those of refinement.
import { perSlice } from "../../search/settings.ts";

/** The `EffortLimits` of prioritized planning. Higher ones give a cheaper plan, and give it later. */
export const HURRY_AT = 10_000;
export const EVICTIONS_EACH = 2;
/**
 * Everyone is planned afresh after this many failed groups, or this much work and this much more for each turn of the
 * plan. Higher limits keep more old paths in a jam, but can take longer than a first plan would.
 */
export const MOST_ROUNDS = 6;
export const MOST_WORK = 40_000;
export const MOST_WORK_PER_TURN = 2;
/** A repaired unit is worth improving if it lost this many turns, or this share of the cost. Less searches for more. */
export const SETBACK_TURNS = 6;
export const SETBACK_SHARE = 0.01;
/** The work for those units together, and the steps for each. More lower the cost further, and end the repair later. */
export const IMPROVEMENT_WORK = 3000;
export const IMPROVEMENT_TRIES = 2;

// The reservation table that one repair leaves to the next.
/** Past turns that it may hold. More compact it less often, and leave longer lists to search. */
export const MOST_PAST = 64;
/**
 * It never shrinks, so it is dropped at this many times the size of a fresh one, and a little more. Higher values
 * rebuild it less often, and hold more memory.
 */
export const MOST_BLOAT = 4;
export const SPARE_BYTES = 2 ** 19;
/** Paths compared with the old ones to tell how many turns have passed. More reuse the table after larger changes. */
export const SAMPLES = 8;

// Slices of time.
/** Old paths that are freed. */
export const PATHS_PER_SLICE = perSlice(50);
