// How a room is cut into the parts of a save, and put together again. Most parts never change once they are written, so
// saving a large room costs little more than its units' present state.
import * as v from "valibot";
import { toRecording } from "../../shared/compare/recording/read-recording.ts";
import { RECORDING_FORMAT, type Recording } from "../../shared/compare/recording/recorder.ts";
import { type MatchState, matchState, type Segment } from "../../shared/compare/state.ts";
import { PLAYER_COLORS, TURN_MS } from "../../shared/protocol/commands.ts";
import { Grid } from "../../shared/world/grid.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { flag, listOf, read, someFields, wholeNumber } from "../../shared/world/schema.ts";
import { BLOCK_ITEMS } from "./tuning.ts";

const SAVE_VERSION = 1;

const anyText = v.string("text");
const player = someFields({ id: anyText, name: anyText, color: wholeNumber(0, PLAYER_COLORS - 1), spectator: flag });

const roomData = someFields({
  title: anyText,
  public: flag,
  scene: anyText,
  paused: flag,
  turnMs: wholeNumber(TURN_MS.least, TURN_MS.most),
  host: anyText,
  players: listOf(player, "players"),
  /** The ids of the players whom the host has removed. */
  removed: listOf(anyText, "players' ids"),
});

export type RoomData = v.InferOutput<typeof roomData>;

export interface RoomSave {
  room: RoomData;
  /** What a reset goes back to. */
  origin: MatchState;
  recording: Recording;
}

/** A part need not be written again while its `dependencies` are the same, by identity. */
export interface Part {
  value: unknown;
  dependencies: readonly unknown[];
}

const segmentNames = new WeakMap<Segment, string>();
let lastSegment = 0;

export function toParts({ room, origin, recording }: RoomSave): Map<string, Part> {
  const parts = new Map<string, Part>();
  const add = (name: string, value: unknown, dependencies: readonly unknown[] = [value]): string => {
    parts.set(name, { value, dependencies });
    return name;
  };
  const addBlocks = (name: string, items: readonly unknown[]): string[] =>
    Array.from({ length: Math.ceil(items.length / BLOCK_ITEMS) }, (_, at) => {
      const block = items.slice(at * BLOCK_ITEMS, (at + 1) * BLOCK_ITEMS);
      return add(`${name}/${at}`, block, block);
    });
  // The last board is left out, since the first and the edits give it.
  const { map: _, past, script, settings, round: whole, ...state } = recording.state;
  const { start, ...round } = whole;
  const { frames, edits, ...open } = recording.segments[recording.segments.length - 1];
  add("origin", origin);
  add("map", recording.map);
  add("past", past, past);
  add("script", script, script);
  add("settings", settings);
  add("start", start);
  add("open", open, [open.lanes]);
  const segments = recording.segments.slice(0, -1).map((segment) => {
    if (!segmentNames.has(segment)) segmentNames.set(segment, `segment/${++lastSegment}`);
    return add(segmentNames.get(segment) as string, segment);
  });
  const lists = { segments, frames: addBlocks("frames", frames), edits: addBlocks("edits", edits) };
  add("head", { version: SAVE_VERSION, recordingVersion: recording.version, room, state, round, ...lists }, [{}]);
  return parts;
}

/** Throws an `InputError` that says why the parts are not a save. */
export function fromParts(parts: Record<string, string>): RoomSave {
  try {
    return assemble((name) => {
      if (parts[name] === undefined) throw new InputError(`its part "${name}" is missing`);
      return JSON.parse(parts[name]);
    });
  } catch (error) {
    throw error instanceof InputError ? error : new InputError("it is damaged", { cause: error });
  }
}

function assemble(part: (name: string) => ReturnType<typeof JSON.parse>): RoomSave {
  const head = part("head");
  if (head.version !== SAVE_VERSION) {
    throw new InputError(`it has version ${head.version}; this Muster reads up to version ${SAVE_VERSION}`);
  }
  const open = { ...part("open"), frames: head.frames.flatMap(part), edits: head.edits.flatMap(part) };
  const segments: Segment[] = [...head.segments.map(part), open];
  const map = part("map");
  const grid = Grid.fromRows(map);
  for (const { edits } of segments) for (const edit of edits) grid.edit(edit);
  const state = {
    ...head.state,
    map: grid.toRows(),
    past: part("past"),
    script: part("script"),
    settings: part("settings"),
    round: { ...head.round, start: part("start") },
  };
  const origin = read(matchState, part("origin"), "its origin");
  return {
    room: read(roomData, head.room, "its room"),
    origin,
    recording: toRecording({ format: RECORDING_FORMAT, version: head.recordingVersion, map, segments, state }),
  };
}
