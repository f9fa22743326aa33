// Reads a recording from outside. Whatever it lets through is safe to replay and to carry on from.

import * as v from "valibot";
import { checkEdits, checkLanes, checkState, checkUnits } from "../../engine/check-state.ts";
import { parseJson } from "../../formats/json.ts";
import { checkWeights } from "../../strategies/learned/weights.ts";
import { Grid } from "../../world/grid.ts";
import { InputError } from "../../world/input-error.ts";
import { LIMITS } from "../../world/limits.ts";
import { checkedLater, listOf, oneOf, read, someFields } from "../../world/schema.ts";
import { matchState, type Segment, segment } from "../state.ts";
import { RECORDING_FORMAT, RECORDING_VERSION, type Recording } from "./recorder.ts";

const recordingFile = someFields({
  format: oneOf([RECORDING_FORMAT]),
  version: oneOf([RECORDING_VERSION]),
  map: checkedLater<string[]>(),
  segments: v.pipe(listOf(segment, "segments"), v.nonEmpty("one segment or more")),
  state: matchState,
});

export function readRecording(text: string, { file = "the recording" } = {}): Recording {
  try {
    if (text.length > LIMITS.recordingLength) {
      throw new InputError(`it is too long; the limit for a recording is ${LIMITS.recordingLength / 2 ** 20} MB`);
    }
    return toRecording(parseJson(text));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${file}: ${error.message}`) : error;
  }
}

/** Checks the shape of a parsed recording. `checkRecording` checks its moves. */
export function toRecording(value: unknown): Recording {
  const { format, version } = Object(value);
  if (format !== RECORDING_FORMAT) throw new InputError("it is not a Muster recording");
  if (typeof version === "number" && version > RECORDING_VERSION) {
    throw new InputError(`it is a version ${version} recording; this Muster reads up to version ${RECORDING_VERSION}`);
  }
  const recording = read(recordingFile, value, "it");
  const { map, segments, state } = recording;
  const grid = Grid.fromRows(map);
  const last = checkState(state);
  if (last.width !== grid.width || last.height !== grid.height) throw new InputError("its boards differ in size");
  for (const [index, part] of segments.entries()) checkSegment(grid, part, segments[index + 1]?.turn ?? state.turn);
  if (state.settings.weights !== undefined) state.settings.weights = checkWeights(state.settings.weights);
  checkUnits(grid, state.round.start);
  checkEdits(grid, state.round.edits ?? []);
  return recording;
}

function checkSegment(grid: Grid, part: Segment, end: number): void {
  const { turn, frames, edits, lanes } = part;
  checkLanes(grid, part);
  checkEdits(grid, edits);
  const inOrder =
    turn <= end &&
    frames.every((frame, at) => frame.turn > (frames[at - 1]?.turn ?? turn - 1) && frame.turn < end) &&
    edits.every((edit, at) => edit.turn >= (edits[at - 1]?.turn ?? turn) && edit.turn <= end);
  if (!inOrder) throw new InputError(`the turns from ${turn} on are out of order`);
  if (frames.some(({ moves }) => moves.length !== lanes.length)) {
    throw new InputError(`a turn from ${turn} on lacks a lane's moves`);
  }
}
