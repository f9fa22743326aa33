import { RECORDING_MARK } from "../shared/protocol/frames.ts";
import { HttpError } from "./http/http-error.ts";
import { requireMemory } from "./memory.ts";
import { MB, type ServerSettings } from "./settings.ts";

export type UploadLimits = Pick<ServerSettings, "messageMb" | "recordingMb">;

/** Gathers a payload as it comes, in blocks that a thread can take over without a copy. */
export class Upload {
  bytes = 0;
  /** Set as soon as the payload passes a limit. Later chunks are dropped. */
  error: HttpError | undefined;
  readonly #limits: UploadLimits;
  readonly #blocks: Uint8Array[] = [];
  #chunks: Uint8Array[] = [];
  #bytesInBlocks = 0;
  /** Where the recording begins, if there is one. */
  #mark: number | undefined;

  constructor(limits: UploadLimits) {
    this.#limits = limits;
  }

  add(chunk: Buffer): void {
    if (this.error) return;
    const mark = this.#mark === undefined ? chunk.indexOf(RECORDING_MARK) : -1;
    if (mark >= 0) this.#mark = this.bytes + mark + 1;
    this.bytes += chunk.length;
    this.#chunks.push(chunk);
    try {
      this.#check();
      if (this.bytes - this.#bytesInBlocks < MB) return;
      requireMemory();
      this.#endBlock();
    } catch (error) {
      this.error = error as HttpError;
      this.#blocks.length = this.#chunks.length = 0;
    }
  }

  /** Throws `error`, if there is one. */
  finish(): Uint8Array[] {
    if (this.error) throw this.error;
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
    [this.#chunks, this.#bytesInBlocks] = [[], this.bytes];
  }
}

export function tooLarge(what: string, limitMb: number): HttpError {
  return new HttpError(413, `the ${what} is too large; the limit is ${limitMb} MB`);
}
