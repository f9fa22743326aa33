// A connection's timeouts and rates.

/** How often a cursor is sent at most. Shorter looks smoother to others, and uses more of the rate limit. */
export const POINTER_MS = 80;
/** The wait before rejoining, which doubles with each failure. Shorter is back sooner, and loads the server more. */
export const RETRY_MS = { first: 50, longest: 2000 };
/** How long one join may take. Longer suits slow networks, but a try that hangs then delays the next. */
export const JOIN_TIMEOUT_MS = { first: 120_000, again: 4000, longest: 20_000 };
/** A new room's timeout grows by 1 ms for each so many characters. Fewer allows slower uploads, and fails later. */
export const SLOWEST_UPLOAD = 50;
/** Half-heartbeats with nothing received before reconnecting. Fewer reacts sooner, and drops slow ones. */
export const SILENT_TICKS = 8;
/** Heartbeats in which the server received nothing before reconnecting. Fewer reacts sooner, and to brief stalls. */
export const UNHEARD_HEARTBEATS = 3;
/** How long leaving waits for answers, and then for the server. Shorter leaves sooner, and may lose commands. */
export const LEAVE_TIMEOUT_MS = 2000;
