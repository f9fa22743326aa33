import { DatabaseSync } from "node:sqlite";

const SQLITE_BUSY = 5;

/**
 * Takes the system's lock on a file, or returns undefined if another has it. It lasts until it is disposed of or its
 * process ends, however long that process is idle or stopped. Node has no call for this, but SQLite takes such a lock
 * on every system. The file stays empty, so it can be locked on a full disk.
 */
export function lockFile(file: string, { waitMs = 0 } = {}): Disposable | undefined {
  const lock = new DatabaseSync(file, { timeout: waitMs });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    return lock;
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}
