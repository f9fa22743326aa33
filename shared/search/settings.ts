// What can be tuned in the searches for one unit.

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
/** Expansions between two looks at a search's effort and slice. Fewer stop it more punctually, and look more often. */
export const EXPANSIONS_PER_PAUSE = 512;

// Slices of time.
/** Cells that distance fields close. */
export const CELLS_PER_SLICE = 100_000;
/** Cells of a new table that are cleared in the time that it takes to close one. */
export const CELLS_CLEARED_PER_EXPANSION = 16;
export const FLOODED_CELLS_PER_SLICE = 50_000;
export const COMPACTED_CELLS_PER_SLICE = 1 << 14;
