import type { MessagePort } from "node:worker_threads";
import type { ProgramCommands } from "../programs/program.ts";

export interface WorkerData {
  vitals: Int32Array;
  programs: ProgramCommands;
}

/** Each match has a numbered port to its thread. The thread's one message to the pool says that it is ready. */
export type ToWorker = [session: number, port: MessagePort];

/** Places in the memory that a thread shares with the pool, which can be read even while the thread is stuck. */
export const VITALS = { depth: 0, slices: 1, session: 2 } as const;
