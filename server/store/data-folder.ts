// The files of saves in a data folder: `rooms.sqlite`, and one more beside it for each that cannot be used.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DAMAGED, Database, isDamage, UnreadableFile } from "./sqlite-database.ts";
import type { StoreLog } from "./store.ts";

export class DataFolder implements Disposable {
  /** Why some saves cannot be read, once that is known, in words for visitors. */
  fault: string | undefined;
  readonly #folder: string;
  readonly #log: StoreLog;
  readonly #databases: Database[] = [];
  /** Files in which damage has shown. Their intact rooms still open, and are saved to another. */
  readonly #damaged = new Set<Database>();
  #files = 0;

  constructor(folder: string, log: StoreLog, { readOnly = false } = {}) {
    this.#folder = folder;
    this.#log = log;
    try {
      while (existsSync(this.#nextFile)) this.#openNext(readOnly);
    } catch (error) {
      this[Symbol.dispose]();
      throw error;
    }
  }

  /** The file with a room's latest save, and the time of that save. */
  find(roomId: string): { database: Database; savedAt: number } | undefined {
    const saves = this.#databases.flatMap((database) => {
      const savedAt = this.attempt(database, () => database.savedAt(roomId));
      return savedAt === undefined ? [] : { database, savedAt };
    });
    return saves.sort((a, b) => b.savedAt - a.savedAt)[0];
  }

  roomOf(spectatorId: string): string | undefined {
    return this.#databases.map((database) => this.attempt(database, () => database.roomOf(spectatorId))).find(Boolean);
  }

  /** The file to write to: the one that is wanted if it is undamaged, or else the first that is. It makes one if need be. */
  writable(wanted?: Database): Database {
    if (wanted && !this.#damaged.has(wanted)) return wanted;
    while (this.#undamaged.length === 0) {
      if (!existsSync(this.#nextFile)) Database.create(this.#nextFile);
      this.#openNext(false);
    }
    return this.#undamaged[0];
  }

  /** Deletes the rooms that were last saved before a time, and returns their ids. */
  expire(before: number): string[] {
    return this.#undamaged.flatMap((database) => this.attempt(database, () => database.expire(before)) ?? []);
  }

  /** Gives undefined if the work meets damage. */
  attempt<Result>(database: Database, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!isDamage(error)) throw error;
      if (!this.#damaged.has(database)) this.#report(database.file, DAMAGED, (error as Error).message);
      this.#damaged.add(database);
      return undefined;
    }
  }

  [Symbol.dispose](): void {
    for (const database of this.#databases) database[Symbol.dispose]();
  }

  get #undamaged(): Database[] {
    return this.#databases.filter((database) => !this.#damaged.has(database));
  }

  get #nextFile(): string {
    return join(this.#folder, this.#files === 0 ? "rooms.sqlite" : `rooms-${this.#files + 1}.sqlite`);
  }

  #openNext(readOnly: boolean): void {
    try {
      this.#databases.push(new Database(this.#nextFile, { readOnly }));
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      this.#report(this.#nextFile, error.message, error.cause);
    }
    this.#files++;
  }

  #report(file: string, fault: string, cause: unknown): void {
    this.fault ??= fault;
    this.#log.error({ reason: `${file}: ${cause}` }, "a file of saves is unreadable; it is left as it is");
  }
}
