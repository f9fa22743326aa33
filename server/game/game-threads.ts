// The threads that read matches. One that has read a large match leaves the pool, and plays it.
import { InputError } from "../../shared/world/input-error.ts";
import { requireMemory } from "../memory.ts";
import { Thread } from "../threads.ts";
import type { GameListener } from "./game.ts";
import { openingFromJson } from "./json.ts";
import type { Opening } from "./source.ts";
import type { About, GameWorker, Input, SourceKind } from "./worker.ts";

const MOST_READERS = 4;
/** Most matches are read in far less than it takes to start a thread, so another starts only after such a wait. */
const GROW_AFTER_MS = 200;
/** Checking a recording takes about as long as playing it did, and nobody may keep a reader for good. */
const READ_SECONDS = 90;
/** The memory that reading and playing a match takes for each byte of its text, as measured on long lists of goals. */
const BYTES_PER_SOURCE_BYTE = 10;

export type GameThread = Thread<GameWorker, GameListener>;

/** A match that is ready to play: here, on a thread that has it, or on a thread that is yet to be sent it. */
export interface Prepared {
  opening?: Opening;
  thread?: GameThread;
}

export class GameThreads {
  readonly #readers = new Set<GameThread>();
  readonly #waiting: ((thread: GameThread) => void)[] = [];
  #idle: GameThread | undefined;
  #closed = false;
  readonly #strategies: readonly string[];

  /** `strategies` names those that the server was started with. */
  constructor(strategies: readonly string[]) {
    this.#strategies = strategies;
  }

  async ready(): Promise<void> {
    this.#grow();
    await this.#idle?.calls.ready();
  }

  /** Rejects with an `InputError` if the input is refused. Whoever gets a thread must end it. */
  async read<Kind extends SourceKind>(kind: Kind, input: Input<Kind>): Promise<[Prepared, About<Kind>]> {
    const bytes = Object.values(input).reduce((sum, { length }) => sum + length, 0);
    const thread = await this.#borrow();
    const tooSlow = new InputError(`this takes too long to read; the limit is ${READ_SECONDS} s`);
    using _ = setTimeout(() => thread.end(tooSlow), READ_SECONDS * 1000);
    try {
      requireMemory(BYTES_PER_SOURCE_BYTE * bytes);
      const { about, small } = await thread.calls.read(kind, input, bytes);
      if (!small) this.#release(thread);
      return [small ? { opening: await openingFromJson(small) } : { thread }, about as About<Kind>];
    } finally {
      this.#offer(thread);
    }
  }

  /** A thread that is ready to play. The caller must end it. */
  async take(): Promise<GameThread> {
    requireMemory();
    const thread = await this.#borrow();
    this.#release(thread);
    await thread.calls.ready();
    return thread;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#readers.values().map((thread) => thread.end()));
  }

  async #borrow(): Promise<GameThread> {
    if (this.#readers.size === 0) this.#grow();
    const idle = this.#idle;
    this.#idle = undefined;
    if (idle) return idle;
    using _ = setInterval(() => this.#grow(), GROW_AFTER_MS);
    return await new Promise((resolve) => this.#waiting.push(resolve));
  }

  #grow(): void {
    if (this.#closed || this.#readers.size >= MOST_READERS) return;
    const thread: GameThread = new Thread("game/worker", this.#strategies);
    this.#readers.add(thread);
    void thread.ended.then(() => {
      this.#readers.delete(thread);
      if (this.#idle === thread) this.#idle = undefined;
    });
    this.#offer(thread);
  }

  /** Takes a thread out of the pool, and leaves one in it. */
  #release(thread: GameThread): void {
    this.#readers.delete(thread);
    if (this.#readers.size === 0) this.#grow();
  }

  #offer(thread: GameThread): void {
    if (!this.#readers.has(thread)) return;
    const next = this.#waiting.shift();
    if (next) next(thread);
    else if (!this.#idle) this.#idle = thread;
    else {
      this.#release(thread);
      void thread.end();
    }
  }
}
