// What can be tuned in operator decomposition. None of it changes the cost of the plan, only how soon it is found.
import { perSlice } from "../../search/settings.ts";

/**
 * Children that partial expansion makes at once, among equally good moves. More mean fewer pops but more open nodes.
 */
export const MOST_CHILDREN = 2;
/**
 * Expansions that independence detection gives a search for another way at the same cost. Giving up merges two groups,
 * so fewer make groups larger, and more are wasted where there is no such way.
 */
export const REPLAN_EXPANSIONS = 5000;
/** Expansions to find out whether a refutation needs a unit. More name fewer units to blame, but later. */
export const EXPANSIONS_PER_BLAMED_UNIT = 20_000;

// The heuristic `pairs`. Higher limits give it a higher h, and make each evaluation dearer.
/** In a larger group, pairs cost more to look up than they save. Sets of agents are bit masks, so at most 31. */
export const MOST_PAIRED_UNITS = 24;
/** Delayed pairs that a matching is chosen from. The choice takes time exponential in this. */
export const MOST_MATCHED = 14;
/** A pair's delay is followed no higher, since a pair with no plan has no highest. */
export const LARGEST_DELAY = 100;
/** Turns that a pair is followed ahead. The search recurses, so too many would overflow the stack. */
export const DEEPEST_PAIR_SEARCH = 1000;

// Slices of time. Work is counted in agents looked at.
export const WORK_PER_SLICE = perSlice(6000);
/** What popping a node counts for, besides its agents. */
export const WORK_PER_NODE = 4;
export const WORK_PER_PAIR_STATE = 8;
/** Joint moves tried between two looks at the slice. Fewer end it more punctually, and look more often. */
export const JOINT_MOVES_PER_BATCH = 64;
/** For independence detection: turns of paths checked, or nodes expanded by searches too short to yield. */
export const CHECKS_PER_SLICE = perSlice(1500);
