// The timeouts, rates and sizes of rooms and their sockets. What a host may change is in ../settings.ts.

/** How often a room saves, and checks its host and idleness. Longer writes less, and a crash loses more play. */
export const HOUSEKEEPING_MS = 1000;
/** How long a closing room waits for its sockets. Longer lets slow clients hear why, and delays a shutdown. */
export const CLOSE_TIMEOUT_MS = 3000;
/** The characters of a refusal's reason that a client is sent. More lets bad input draw larger answers. */
export const LONGEST_REASON = 400;
/** How often an unchanged room is saved, so that its save does not expire in use. Shorter only writes more. */
export const RESAVE_MS = 3_600_000;
/** The removed players whom a room keeps out. More makes each save larger; fewer lets the oldest back in. */
export const MOST_REMOVED = 1000;
/** The seconds' worth of messages that a client may send at once. More suits bots, and allows longer floods. */
export const BURST_SECONDS = 5;
/** The rate limit counts one more message for each so many bytes. Fewer makes large commands wait longer. */
export const BYTES_PER_MESSAGE = 65_536;
/** The most written to a socket before yielding. More sends a board sooner, and can delay other rooms' turns. */
export const WRITE_BATCH_BYTES = 32_768;
/** Silent heartbeats before a ping, which a hidden tab answers while its timers sleep. Fewer sends more pings. */
export const PING_AFTER_HEARTBEATS = 2;
/** Silent heartbeats before a client is dropped. Fewer frees dead sockets sooner, and drops busy programs. */
export const DROP_AFTER_HEARTBEATS = 20;
/** How long a join waits for a room that is held elsewhere. It must outlast a dead process's lease. */
export const JOIN_TIMEOUT_MS = 10_000;
/** How often that join tries again. Shorter gets in sooner, and asks the store more. */
export const JOIN_RETRY_MS = 100;
/** How often rooms' leases are renewed. Longer spares Redis, but it must stay well under the store's `LEASE_MS`. */
export const LEASE_RENEWAL_MS = 1000;
/** A room that fails twice within this sends its clients away. Longer ends slow crash loops, and forgives less. */
export const CRASH_LOOP_MS = 60_000;
/** How long a room must be empty before a full server unloads it. Shorter may catch a player who is joining. */
export const EVICTION_IDLE_MS = 2000;
/** The rooms that the lobby lists, busiest first. More makes each answer larger. */
export const LISTED_ROOMS = 200;
