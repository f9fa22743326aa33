// The timeouts and sizes of the process as a whole. Rooms and stores have their own.

/** How long a shutdown waits to tell the cluster. Shorter stops sooner, and leaves the others to clean up. */
export const LEAVE_CLUSTER_MS = 3000;
/** The memory that new rooms and uploads must leave free. More refuses sooner; less risks the whole process. */
export const RESERVE_BYTES = 128 * 2 ** 20;
/** How long a long loop runs before it yields. Longer finishes it sooner, and makes turns later. */
export const SLICE_MS = 5;
/** Larger buffers are transferred between threads. Up to this size, a copy costs less than a transfer. */
export const COPIED_BYTES = 65_536;
/** The wait between attempts to reach Redis. If it nears a lease's length, other processes may take our rooms. */
export const REDIS_RECONNECT_MS = 250;
/** How long a Redis command may take. Shorter reports an outage sooner, and may fail a large save. */
export const REDIS_TIMEOUT_MS = 5000;
/** How long a new room waits to subscribe. Longer slows it in an outage; shorter may miss a remote call. */
export const SUBSCRIBE_TIMEOUT_MS = 500;
/** How often the cluster's list of rooms is put right. Longer spares Redis, and leaves the lobby wrong for longer. */
export const LOBBY_REPAIR_MS = 1000;
/** Joins allowed from one address for each new room. Fewer may lock out a classroom that rejoins after a restart. */
export const JOINS_PER_CREATION = 25;
