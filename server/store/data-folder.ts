// The files of saves in a data folder: `rooms.sqlite`, and one more beside it for each that cannot be read.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Database, UnreadableFile } from "./sqlite-database.ts";

export class DataFolder implements Disposable {
  /** New rooms go into the first. Unless the folder is `readOnly`, there is always one. */
  readonly databases: Database[] = [];
  /** The files that were passed over, by their paths. */
  readonly unreadable = new Map<string, UnreadableFile>();

  constructor(folder: string, { readOnly = false } = {}) {
    for (let number = 1; ; number++) {
      const file = join(folder, number === 1 ? "rooms.sqlite" : `rooms-${number}.sqlite`);
      if (!existsSync(file) && (readOnly || this.databases.length > 0)) return;
      try {
        this.databases.push(new Database(file, { readOnly }));
      } catch (error) {
        if (error instanceof UnreadableFile) this.unreadable.set(file, error);
        else {
          this[Symbol.dispose]();
          throw error;
        }
      }
    }
  }

  databaseOf(roomId: string): Database | undefined {
    return this.databases.find((database) => database.savedAt(roomId) !== undefined);
  }

  roomOf(spectatorId: string): string | undefined {
    return this.databases.map((database) => database.roomOf(spectatorId)).find(Boolean);
  }

  [Symbol.dispose](): void {
    for (const database of this.databases) database[Symbol.dispose]();
  }
}
