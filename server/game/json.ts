// Matches as JSON, a segment of the recording at a time. Even a small match's past is too much to convert in one piece.
import type { Recording } from "../../shared/compare/recording/recorder.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { mapInPasses } from "../next-pass.ts";
import { MB } from "../settings.ts";
import type { Opening } from "./source.ts";

/** An opening on its way between threads. As text it crosses several times quicker than its objects would. */
export interface OpeningJson {
  head: string;
  segments: string[];
}

export function openingToJson({ origin, recording }: Opening): OpeningJson {
  const head = JSON.stringify({ origin, recording: recording && { ...recording, segments: [] } });
  return { head, segments: recording?.segments.map((segment) => JSON.stringify(segment)) ?? [] };
}

export async function openingFromJson({ head, segments }: OpeningJson): Promise<Opening> {
  const [opening, ...parsed] = await mapInPasses([head, ...segments], (text) => JSON.parse(text));
  if (opening.recording) opening.recording.segments = parsed;
  return opening;
}

/** A recording's file, in UTF-8. Rejects with an `InputError` if the server would not take it back. */
export async function recordingFile({ segments, state, ...head }: Recording, limitMb: number): Promise<Uint8Array> {
  const pieces = [
    () => `${JSON.stringify(head).slice(0, -1)},"segments":[`,
    ...segments.map((segment, index) => () => (index > 0 ? "," : "") + JSON.stringify(segment)),
    () => `],"state":${JSON.stringify(state)}}`,
  ];
  const tooLarge = new InputError(`this room's recording is too large to hand out; the limit is ${limitMb} MB`);
  let size = 0;
  const encoded = await mapInPasses(pieces, (write) => {
    const bytes = Buffer.from(write());
    size += bytes.length;
    if (size > limitMb * MB) throw tooLarge;
    return bytes;
  }).catch((error) => {
    // Longer than any string can be.
    throw error instanceof RangeError ? tooLarge : error;
  });
  return Buffer.concat(encoded);
}
