import { type Part, type RoomSave, toParts } from "./save-format.ts";
import type { Parts, Write, WriteOutcome } from "./store.ts";

type Dependencies = Map<string, Part["dependencies"]>;

const encoder = new TextEncoder();

/** Works out which parts of one room's save the store lacks. */
export class Saver {
  #written: Dependencies = new Map();
  #writing: Dependencies | undefined;

  /** The write that brings the store up to date. Unless it is confirmed, the next one repeats its parts. */
  prepare(save: RoomSave): Write {
    const parts = toParts(save);
    const put: Parts = {};
    this.#writing = new Map();
    for (const [name, { value, dependencies }] of parts) {
      this.#writing.set(name, dependencies);
      const written = this.#written.get(name);
      if (written?.length !== dependencies.length || dependencies.some((item, at) => item !== written[at]))
        put[name] = encoder.encode(JSON.stringify(value));
    }
    const drop = [...this.#written.keys().filter((name) => !parts.has(name))];
    const whole = this.#written.size === 0;
    // A write that fails may still have been stored, so its parts count as unknown until it is confirmed.
    if (!whole) for (const name of [...Object.keys(put), ...drop]) this.#written.set(name, [{}]);
    return { whole, put, drop };
  }

  confirm(outcome: WriteOutcome): void {
    this.#written = (outcome === "saved" && this.#writing) || new Map();
    this.#writing = undefined;
  }
}
