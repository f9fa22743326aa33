// What can be tuned in the searches for one unit.

/**
 * The length of a slice of any search, in compiled code. A slice is several times longer while its code is still
 * interpreted, and must fit in a game's frame even then. Shorter slices keep a budget more closely, and yield more
 * often.
 */
export const SLICE_MS = 0.25;

/**
 * A search's slices grow to their full size over this many, since its code may not be compiled yet. More shorten the
 * first frames of a new process, and add yields to every search.
 */
export const RAMP_SLICES = 6;

/** The size of a slice, for work of which roughly so much is done in a millisecond. */
export function perSlice(perMs: number): number {
  return Math.ceil(perMs * SLICE_MS);
}

// Distance fields.
/** Memory for distance tables. Less evicts tables sooner, which must then be searched again. */
export const DEFAULT_BUDGET_BYTES = 384 * 2 ** 20;
/** The share of the tables that is evicted at once. More sorts them by age less often, but loses useful ones. */
export const EVICTED_SHARE = 1 / 16;
/**
 * A field is mended after up to one flip for so many cells of the map, and a few more, or else searched afresh. Mending
 * costs more for each cell than searching, so it gains only on small edits.
 */
export const CELLS_PER_MENDED_FLIP = 64;
export const ALWAYS_MENDED_FLIPS = 16;

// The nearest unclaimed cells.
/**
 * Cells of exact search that `claimAllNearest` shares among its starts, and the least that each gets. More find the
 * very nearest cell in larger crowds, at a time that grows with the square of the crowd.
 */
export const EXACT_CELLS = 2 ** 20;
export const NEAR_CELLS = 64;

// Safe intervals.
/** Intervals few enough to scan in order. Longer lists are halved first, which costs more for each look. */
export const SHORT_LIST = 4;
/** Keys between one turn and the next. More order ties by distance more finely, but leave more buckets to skip. */
export const KEYS_PER_TURN = 16;
/**
 * A search looks at its `effort` once in this many expansions. Fewer keep to it more closely, and cut more searches
 * short.
 */
export const EFFORT_GRAIN = 512;

// Slices of time.
/** Cells that distance fields close. */
export const CELLS_PER_SLICE = perSlice(50_000);
/** Cells of a new table that are cleared in the time that it takes to close one. */
export const CELLS_CLEARED_PER_EXPANSION = 16;
/** Cells closed in the time that it takes to mend one, and to look at whether a field needs mending. */
export const CELLS_PER_MENDED_CELL = 4;
export const CELLS_PER_MEND = 200;
/** Cells mended between two looks at the slice. */
export const MENDED_CELLS_PER_PIECE = perSlice(4000);
/** Expansions over safe intervals between two looks at the slice. It must divide `EFFORT_GRAIN`. */
export const EXPANSIONS_PER_PAUSE = 64;
export const FLOODED_CELLS_PER_SLICE = perSlice(12_000);
export const COMPACTED_CELLS_PER_SLICE = perSlice(8192);
export const COPIED_ITEMS_PER_SLICE = perSlice(400_000);
