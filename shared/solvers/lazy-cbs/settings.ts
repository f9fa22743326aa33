// What can be tuned in Lazy CBS. None of it changes the cost of the plan, only how soon it is proven.
import { perSlice } from "../../search/settings.ts";

// The clause learner.
/** What is left of a variable's activity after each conflict. Less follows the latest conflicts more closely. */
export const ACTIVITY_DECAY = 0.95;
/**
 * A variable is decided by activity while it has this share of what a conflict adds now. More branches on the routes'
 * collisions sooner, and less stays longer with old conflicts.
 */
export const ACTIVE_SHARE = 0.01;
/** Fewer escape bad early decisions sooner, and spend more time on making the assumptions again. */
export const CONFLICTS_PER_RESTART = 100;
/** Learned clauses at which the stale half is first dropped. More prune more, and slow each propagation. */
export const FIRST_CLAUSE_LIMIT = 2000;
/** How far reasons are followed to shorten a learned clause. More gives shorter clauses at more work for each. */
export const DEEPEST_MINIMIZATION = 30;

// Routes and collisions.
/** Routes with more collisions than this rank alike. More ranks them in a denser crowd, with more stacks to clear. */
export const MOST_COLLISIONS = 15;
/**
 * After this many missed deadlines in a row, a unit is tried at twice its delay. Fewer find a long detour in fewer
 * searches, but waste more on short ones.
 */
export const MISSES_BEFORE_LEAP = 3;
/**
 * How far past twice a parked unit's delay its delay literals are made. More give stronger clauses, but every literal
 * costs time at each restart.
 */
export const DELAYS_AHEAD = 32;
/** Corridors are cut to this many cells each way from a collision. More covers longer ones with larger barriers. */
export const CORRIDOR_REACH = 24;

// Handing a group to operator decomposition, which is quicker on puzzles but exponential in the group's size.
/** It gets a group of up to this many units, once a core of theirs has taken this many conflicts. */
export const SMALL_GROUP = 4;
export const HARD_CORE = 50;
/** This gives it about as long as the core took. More solves harder groups, and wastes more on hopeless ones. */
export const EXPANSIONS_PER_CONFLICT = 100;

// Slices of time. Work is counted in nodes of the low-level search.
export const WORK_PER_SLICE = perSlice(4000);
export const WORK_PER_COLLISION = 40;
export const CLAUSE_WORK_PER_NODE = 8;

/** Vertices that are hashed again when their table grows. */
export const REHASHED_PER_SLICE = perSlice(40_000);
/** Units that are set up. */
export const UNITS_PER_SLICE = perSlice(500);
