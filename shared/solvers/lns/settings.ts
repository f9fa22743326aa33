// What can be tuned in prioritized planning and large-neighbourhood search. Penalties are in turns.
import { perSlice } from "../../search/settings.ts";

/**
 * The share of the memory for one unit's search. The rest is for the reservations, so more refines smaller plans only.
 */
export const SEARCH_SHARE = 0.25;

// Prioritized planning.
/**
 * What a unit will lose sooner than evict another. It rises with the share of the queue that has been evicted, so that
 * evictions die out. Higher values end sooner, with longer detours.
 */
export const LEAST_PENALTY = 6;
export const PENALTY_PER_EVICTED_SHARE = 50;
export const MOST_PENALTY = 80;
/** Added to the queue's length for that share. More allows a short queue more evictions. */
export const SPARE_UNITS = 6;
/** The most hurried search weights its heuristic by one more than this. More searches less, and finds worse paths. */
export const MOST_EPSILON = 4;
/**
 * A search gives way to a hurried one after this many fair shares of `hurryAt`, and this much more for each turn of its
 * route. More find good paths in tighter spots, and take longer.
 */
export const EFFORT_IN_SHARES = 16;
export const EFFORT_PER_TURN = 8;
/**
 * The running mean of waste, which sets the hurry: where it starts, and the weight of the newest search. More weight
 * follows a jam sooner, and also chance.
 */
export const FIRST_MEAN_WASTE = 100;
export const NEWEST_WASTE_WEIGHT = 1 / 16;

// The rebuild with which refinement begins.
/** It goes on only if the nearer half of the units save this share of the delay. More gives up on more plans. */
export const PROMISING_SHARE = 0.25;
/** Its `EffortLimits`. Higher ones give a better plan, and give it later. */
export const HURRY_AT = 250_000;
export const EVICTIONS_EACH = 10;
export const MOST_WASTE_PER_UNIT = 20_000;

// Steps of the search.
/** Units may displace others until a step holds this many. Larger steps can save more, but are slower and fail more. */
export const NEIGHBOURHOOD_SIZE = 4;
/** The penalty for displacing a unit rises by one for this much delay. More displaces units more readily. */
export const DELAY_PER_PENALTY = 8;
/** Added for displacing a unit that has failed to find another way. More makes the next try avoid it more surely. */
export const FAILURE_PENALTY = 2;
/** Expansions for one unit's search, and more for each turn of its route. Fewer try more steps, and miss hard ones. */
export const STEP_LEAST_EFFORT = 5000;
export const STEP_EFFORT_PER_TURN = 40;
/**
 * The odds that a step may lose one turn more: e to the -1/3, for a temperature of 3. More escapes local optima sooner,
 * and undoes more gains.
 */
export const ODDS_OF_LOSS = 0.7165313105737893;
/** How much more than its best the working plan may cost. More lets it wander further from a good plan. */
export const MOST_DRIFT = 16;
/**
 * A unit's every so-many-th failure in a row is an exact step. Fewer untangle corridors sooner, but such steps are
 * slow.
 */
export const FAILURES_PER_EXACT = 12;
/** The other units and the expansions that an exact step may have. Its time is exponential in the units. */
export const EXACT_PARTNERS = 2;
export const EXACT_EXPANSIONS = 2000;
/** Rounds without a better plan after which the search ends. More find late gains, and put off a proof. */
export const MOST_IDLE_ROUNDS = 400;

// Slices of time.
/** Work is counted in expansions of the search over safe intervals. */
export const WORK_PER_SLICE = perSlice(2000);
