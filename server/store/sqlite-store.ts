// The embedded store. Servers may share its folder: each holds a lock on a file for every room that it runs.
import { hash } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isSpectatorId } from "../room-ids.ts";
import { DataFolder } from "./data-folder.ts";
import { lockFile } from "./file-lock.ts";
import { isReadOnly } from "./sqlite-database.ts";
import type { Claim, ClaimLoss, Parts, Store, StoreLog, Write, WriteOutcome } from "./store.ts";
import { EXPIRY_CHECK_MS, OPEN_TIMEOUT_MS } from "./tuning.ts";

export class SqliteStore implements Store {
  readonly #folder: string;
  readonly #log: StoreLog;
  readonly #timer: NodeJS.Timeout;
  readonly #locks = new Map<string, Disposable>();
  /** The save that each running room came from, or last wrote. A room that opened without its lock may have missed one. */
  readonly #savedAt = new Map<string, number>();
  #data: DataFolder | undefined;

  constructor(folder: string, keepMs: number, log: StoreLog) {
    this.#folder = folder;
    this.#log = log;
    this.#expire(keepMs);
    this.#timer = setInterval(() => this.#expire(keepMs), EXPIRY_CHECK_MS).unref();
  }

  async claim(id: string): Promise<Claim> {
    using cleanup = new DisposableStack();
    let data: DataFolder;
    try {
      data = this.#open();
    } catch {
      // The disk is full or read-only. The room opens all the same, and its first save says what is wrong.
      data = cleanup.use(new DataFolder(this.#folder, this.#log, { readOnly: true }));
    }
    const notFound = (): Claim => (data.fault ? { outcome: "unreadable", reason: data.fault } : { outcome: "missing" });
    const roomId = isSpectatorId(id) ? data.roomOf(id) : id;
    if (roomId === undefined || !data.find(roomId)) return notFound();
    if (this.#isTaken(roomId)) return { outcome: "held" };
    // Looked up again under the lock, as the last holder may have saved it since.
    const save = data.find(roomId);
    if (save) this.#savedAt.set(roomId, save.savedAt);
    let parts: Parts | undefined;
    try {
      parts = save && data.attempt(save.database, () => save.database.read(roomId));
    } finally {
      if (!parts) await this.release(roomId);
    }
    return parts ? { outcome: "claimed", roomId, parts } : notFound();
  }

  async write(roomId: string, write: Write): Promise<WriteOutcome> {
    const data = this.#open();
    if (!this.#lock(roomId)) return "taken";
    const save = data.find(roomId);
    if (save && save.savedAt > (this.#savedAt.get(roomId) ?? Infinity)) return "taken";
    const database = data.writable(save?.database);
    if (database !== save?.database && !write.whole) return "missing";
    try {
      const savedAt = data.attempt(database, () => database.write(roomId, write));
      if (savedAt === undefined) return "missing";
      this.#savedAt.set(roomId, savedAt);
      return "saved";
    } catch (error) {
      // SQLite opens a file that it cannot write for reading alone, and would not notice when it can again.
      if (isReadOnly(error)) this.#closeData();
      throw error;
    }
  }

  async release(roomId: string): Promise<void> {
    const lock = this.#locks.get(roomId);
    lock?.[Symbol.dispose]();
    // A lock file is deleted when its save expires, and this room was never saved.
    if (lock && !this.#savedAt.has(roomId)) rmSync(this.#lockFileOf(roomId), { force: true });
    this.#locks.delete(roomId);
    this.#savedAt.delete(roomId);
  }

  /** A lock needs no renewing. This retries the locks that could not be taken before. */
  async renew(roomIds: string[]): Promise<Map<string, ClaimLoss>> {
    return new Map(roomIds.filter((roomId) => this.#isTaken(roomId)).map((roomId) => [roomId, "taken"]));
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    this.#closeData();
    for (const lock of this.#locks.values()) lock[Symbol.dispose]();
  }

  /** Tried again until it works, as a disk that was full may have room by now. */
  #open(): DataFolder {
    if (this.#data) return this.#data;
    mkdirSync(join(this.#folder, "locks"), { recursive: true, mode: 0o700 });
    // Two servers that start at once must not both make the first file.
    using _ = lockFile(join(this.#folder, "locks", "folder"), { waitMs: OPEN_TIMEOUT_MS });
    this.#data = new DataFolder(this.#folder, this.#log);
    this.#data.writable();
    return this.#data;
  }

  #closeData(): void {
    this.#data?.[Symbol.dispose]();
    this.#data = undefined;
  }

  /** Returns whether this store has the room's lock. */
  #lock(roomId: string): boolean {
    const lock = this.#locks.get(roomId) ?? lockFile(this.#lockFileOf(roomId));
    if (lock) this.#locks.set(roomId, lock);
    return lock !== undefined;
  }

  /** Where no lock can be made, no save can be written either. */
  #isTaken(roomId: string): boolean {
    try {
      return !this.#lock(roomId);
    } catch {
      return false;
    }
  }

  /** Hashed, since some disks ignore case. */
  #lockFileOf(roomId: string): string {
    return join(this.#folder, "locks", hash("sha256", roomId).slice(0, 32));
  }

  #expire(keepMs: number): void {
    try {
      const expired = this.#open().expire(Date.now() - keepMs);
      for (const roomId of expired) if (!this.#locks.has(roomId)) rmSync(this.#lockFileOf(roomId), { force: true });
    } catch (error) {
      const details = { folder: this.#folder, reason: (error as Error).message };
      this.#log.error(details, "the data folder cannot be written; play goes on");
    }
  }
}
