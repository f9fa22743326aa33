// The timeouts and sizes of the stores.

/** How long after its process dies a room can reopen. Shorter recovers sooner, and takes a stall for a death. */
export const LEASE_MS = 4000;
/** No renewal by any process for this long counts as an outage. Keep it between a renewal's period and `LEASE_MS`. */
export const OUTAGE_MS = 2000;
/** The latest frames or edits that make one part of a save. More makes fewer parts, and rewrites more each time. */
export const BLOCK_ITEMS = 8;
/** How long a write waits for another server's. Longer fails less often, and holds up this server's other saves. */
export const BUSY_TIMEOUT_MS = 5000;
/** How long to wait for another server that is opening the same folder. Longer can delay the first save. */
export const OPEN_TIMEOUT_MS = 5000;
/** How often expired rooms are deleted. Longer scans less, and keeps them further past their time. */
export const EXPIRY_CHECK_MS = 3_600_000;
