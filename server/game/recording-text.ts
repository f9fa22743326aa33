import type { Recording } from "../../shared/match/recording/recorder.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { MB } from "../settings.ts";

/** A recording's file, in UTF-8. Throws an `InputError` if the server would not take it back. */
export function recordingText(recording: Recording, limitMb: number): Uint8Array {
  let bytes: Uint8Array | undefined;
  try {
    bytes = new TextEncoder().encode(JSON.stringify(recording));
  } catch (error) {
    // Longer than any string can be.
    if (!(error instanceof RangeError)) throw error;
  }
  if (bytes && bytes.length <= limitMb * MB) return bytes;
  throw new InputError(`this room's recording is too large to hand out; the limit is ${limitMb} MB`);
}
