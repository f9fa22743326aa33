// The search inspector's limits and pace.

/** The nodes kept for the tree. More shows more of a long search, and is slower to lay out. */
export const TRACED_NODES = 3000;
/** The time for one search. Longer finishes harder ones, and keeps the viewer waiting. */
export const TIME_LIMIT_MS = 2000;
/** The memory for one search. More finishes harder ones, but a phone must be able to spare it. */
export const MEMORY_BYTES = 128 * 2 ** 20;
/** A browser's clock is coarse, so a quick search is repeated for this long. Longer gives a steadier mean. */
export const TIMED_MS = 40;
/** The time between steps while a trace plays. Shorter leaves less time to read each. */
export const STEP_MS = 600;
/** The runs that are listed for comparison. More makes the panel longer. */
export const KEPT_RUNS = 12;
