// One SQLite file of saves.
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { DatabaseSync, type SQLTagStore } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { spectatorIdOf } from "../room-ids.ts";
import type { Parts, Write } from "./store.ts";
import { BUSY_TIMEOUT_MS } from "./tuning.ts";

const SCHEMA_VERSION = 1;
/** With a write-ahead log, a commit outlives the process without waiting for the disk. */
const JOURNAL = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;";
const SCHEMA = `
  BEGIN;
  CREATE TABLE IF NOT EXISTS rooms (id TEXT PRIMARY KEY, holder INTEGER, saved_at INTEGER NOT NULL) STRICT;
  CREATE TABLE IF NOT EXISTS parts (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, name TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (room, name)
  ) STRICT;
  CREATE TABLE IF NOT EXISTS spectator_ids (
    id TEXT PRIMARY KEY, room TEXT NOT NULL UNIQUE REFERENCES rooms ON DELETE CASCADE
  ) STRICT;
  PRAGMA user_version = ${SCHEMA_VERSION};
  COMMIT;`;
const SQLITE_READONLY = 8;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

export const DAMAGED = "the server's saves are damaged";

/** A file that must be left as it is. The message is for visitors, and the cause for the log. */
export class UnreadableFile extends Error {}

const codeOf = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;
export const isDamage = (error: unknown): boolean => [SQLITE_CORRUPT, SQLITE_NOTADB].includes(codeOf(error));
export const isReadOnly = (error: unknown): boolean => codeOf(error) === SQLITE_READONLY;

export class Database implements Disposable {
  readonly file: string;
  readonly #database: DatabaseSync;
  readonly #sql: SQLTagStore;

  /** Throws an `UnreadableFile` if the file is damaged or too new. */
  constructor(file: string, { readOnly = false } = {}) {
    const { size } = statSync(file);
    // SQLite would take an empty file for a new one, and delete the log beside it.
    if (size === 0) throw new UnreadableFile(DAMAGED, { cause: "it is empty" });
    this.file = file;
    this.#database = readOnly ? openWithoutWriting(file) : new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
    this.#sql = this.#database.createTagStore();
    try {
      this.#check(size);
      if (!readOnly) this.#database.exec(this.#hasSpectatorIds() ? JOURNAL : JOURNAL + SCHEMA);
    } catch (error) {
      this.#database.close();
      throw isDamage(error) ? new UnreadableFile(DAMAGED, { cause: (error as Error).message }) : error;
    }
  }

  /** Makes a new file under another name first. Half made, it would pass for a damaged one. */
  static create(file: string): void {
    const unfinished = `${file}.new`;
    rmSync(unfinished, { force: true });
    {
      using database = new DatabaseSync(unfinished);
      database.exec(`PRAGMA auto_vacuum = INCREMENTAL; ${SCHEMA} ${JOURNAL}`);
    }
    renameSync(unfinished, file);
  }

  /** The id of the room that a spectators' link leads to. */
  roomOf(spectatorId: string): string | undefined {
    if (!this.#hasSpectatorIds()) return undefined;
    return this.#sql.get`SELECT room FROM spectator_ids WHERE id = ${spectatorId}`?.room as string | undefined;
  }

  /** When a room was last saved, if it is here. No two of its saves have the same time. */
  savedAt(roomId: string): number | undefined {
    return this.#sql.get`SELECT saved_at FROM rooms WHERE id = ${roomId}`?.saved_at as number | undefined;
  }

  read(roomId: string): Parts {
    const rows = this.#sql.all`SELECT name, CAST(text AS BLOB) AS bytes FROM parts WHERE room = ${roomId}`;
    return Object.fromEntries(rows.map(({ name, bytes }) => [name, bytes]));
  }

  /** Returns the room's new `savedAt`. */
  write(roomId: string, { whole, put, drop }: Write): number {
    const sql = this.#sql;
    this.#database.exec("BEGIN IMMEDIATE");
    try {
      const now = Math.max(Date.now(), (this.savedAt(roomId) ?? 0) + 1);
      sql.run`INSERT INTO rooms (id, saved_at) VALUES (${roomId}, ${now}) ON CONFLICT DO UPDATE SET saved_at = ${now}`;
      if (whole) {
        sql.run`DELETE FROM parts WHERE room = ${roomId}`;
        sql.run`INSERT OR IGNORE INTO spectator_ids VALUES (${spectatorIdOf(roomId)}, ${roomId})`;
      }
      for (const name of drop) sql.run`DELETE FROM parts WHERE room = ${roomId} AND name = ${name}`;
      for (const name in put)
        sql.run`INSERT OR REPLACE INTO parts VALUES (${roomId}, ${name}, CAST(${put[name]} AS TEXT))`;
      this.#database.exec("COMMIT");
      return now;
    } finally {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }

  /** Deletes the rooms that were last saved before a time, and returns their ids. */
  expire(before: number): string[] {
    const rooms = this.#sql.all`DELETE FROM rooms WHERE saved_at < ${before} RETURNING id`;
    if (rooms.length > 0) this.#database.exec("PRAGMA incremental_vacuum");
    return rooms.map(({ id }) => id as string);
  }

  [Symbol.dispose](): void {
    this.#database[Symbol.dispose]();
  }

  #check(size: number): void {
    const version = Number(this.#sql.get`PRAGMA user_version`?.user_version);
    if (version > SCHEMA_VERSION) {
      const cause = `it has version ${version}; this Muster reads up to version ${SCHEMA_VERSION}`;
      throw new UnreadableFile("the server's saves are from a newer Muster", { cause });
    }
    // SQLite notices pages that are missing, but fills up the last one with zeros.
    if (size % Number(this.#sql.get`PRAGMA page_size`?.page_size) !== 0)
      throw new UnreadableFile(DAMAGED, { cause: "it is cut short" });
    if (version > 0) this.#sql.get`SELECT max(saved_at), (SELECT count(*) FROM parts) FROM rooms`;
  }

  #hasSpectatorIds(): boolean {
    return this.#sql.get`SELECT 1 FROM sqlite_schema WHERE name = 'spectator_ids'` !== undefined;
  }
}

/** Even to read, SQLite writes an index of its log beside the file. Without locks, it keeps that index in memory. */
function openWithoutWriting(file: string): DatabaseSync {
  const url = pathToFileURL(file);
  const lockless = process.platform === "win32" ? "win32-none" : "unix-none";
  url.search = existsSync(`${file}-wal`) ? `vfs=${lockless}` : "immutable=1";
  const database = new DatabaseSync(url, { readOnly: true });
  database.exec("PRAGMA locking_mode = EXCLUSIVE");
  return database;
}
