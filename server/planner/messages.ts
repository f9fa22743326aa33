import type { MessagePort } from "node:worker_threads";

/** Each match has a numbered line to its thread. The thread's one message to the pool says that it is ready. */
export type NewLine = [line: number, port: MessagePort];

/** Places in the memory that a thread shares with the pool, which can be read even while the thread is stuck. */
export const VITALS = { depth: 0, slices: 1, line: 2 } as const;
