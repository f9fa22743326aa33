// What can be tuned in LaCAM and PIBT. Work is counted in moves chosen.
import { perSlice } from "../../search/settings.ts";

/** Work before any search counts as stalled. Less restarts sooner after a bad start, but also after a slow good one. */
export const LEAST_PATIENCE = 5000;
/**
 * Goals count as packed once each has this many others beside it on average. Packed goals are filled deepest first, and
 * others by longest route.
 */
export const PACKED_NEIGHBOURS = 2;
/** Units around a stuck one that are tried on an empty board. More may refute more problems, at more work per stall. */
export const MOST_SUSPECTS = 16;
/** Cells searched for those units. More reach them on a sparse board, at more work per stall. */
export const NEARBY_CELLS = 10_000;
/**
 * The swap rule takes a space of more cells to have room. More sees larger packed rooms, and searches more per push.
 */
export const LARGEST_POCKET = 256;
/**
 * The share of the distance tables that a search counts on keeping. Units beyond it steer by one route, which is
 * slower. Too high a share lets other searches evict tables that are read on every turn.
 */
export const HELD_SHARE = 0.85;
/** Answers that such a unit keeps. More spare searches for the way back to its route, and take more memory. */
export const REMEMBERED_CELLS = 128;

// How PIBT ranks steps that are equally good for the unit itself. Chance adds 0 to 7, so a weight above that always
// decides, and a smaller one only leans.
/** For each neighbour in whose way the unit would still be. */
export const STILL_IN_THE_WAY = 8;
/** For pushing a unit, and on top of that if it is parked or coming the other way. */
export const PUSHING = 4;
export const PUSHING_HEAD_ON = 4;
/** Taken off for each clear way on from the cell. */
export const WAY_ON = 4;

// Slices of time.
export const WORK_PER_SLICE = perSlice(2500);
/** Words of configurations that are turned into paths. */
export const WORDS_PER_SLICE = perSlice(50_000);
