import { RECORDING_MARK } from "../shared/protocol/frames.ts";
import { Refusal } from "./http/refusal.ts";
import { requireMemory } from "./memory.ts";
import { MB, type ServerSettings } from "./settings.ts";

export type UploadLimits = Pick<ServerSettings, "messageMb" | "recordingMb">;

/** Gathers a payload as it comes, in blocks that a thread can take over without a copy. */
export class Upload {
  bytes = 0;
  /** Why it will not be taken, from the moment that this is known. What comes after that is dropped. */
  refusal: Refusal | undefined;
  readonly #limits: UploadLimits;
  readonly #blocks: Uint8Array[] = [];
  #chunks: Uint8Array[] = [];
  #blockedBytes = 0;
  /** Where the recording begins, if there is one. */
  #mark: number | undefined;

  constructor(limits: UploadLimits) {
    this.#limits = limits;
  }

  add(chunk: Buffer): void {
    if (this.refusal) return;
    const mark = this.#mark === undefined ? chunk.indexOf(RECORDING_MARK) : -1;
    if (mark >= 0) this.#mark = this.bytes + mark + 1;
    this.bytes += chunk.length;
    this.#chunks.push(chunk);
    try {
      this.#check();
      if (this.bytes - this.#blockedBytes < MB) return;
      requireMemory();
      this.#endBlock();
    } catch (error) {
      this.refusal = error as Refusal;
      this.#blocks.length = this.#chunks.length = 0;
    }
  }

  /** Throws the refusal, if there is one. */
  finish(): Uint8Array[] {
    if (this.refusal) throw this.refusal;
    this.#endBlock();
    return this.#blocks;
  }

  #check(): void {
    const { messageMb, recordingMb } = this.#limits;
    const mark = this.#mark ?? this.bytes;
    if (mark > messageMb * MB) throw tooLarge("request", messageMb);
    if (this.bytes - mark > recordingMb * MB) throw tooLarge("recording", recordingMb);
  }

  #endBlock(): void {
    this.#blocks.push(Buffer.concat(this.#chunks));
    [this.#chunks, this.#blockedBytes] = [[], this.bytes];
  }
}

export function tooLarge(what: string, limitMb: number): Refusal {
  return new Refusal(413, `the ${what} is too large; the limit is ${limitMb} MB`);
}
