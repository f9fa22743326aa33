// Reads a recording from outside. Whatever it lets through is safe to replay and to carry on from.
import * as z from "zod/mini";
import { parseJson } from "../../formats/json.ts";
import { checkWeights } from "../../strategies/learned/weights.ts";
import { Grid } from "../../world/grid.ts";
import { InputError } from "../../world/input-error.ts";
import { GONE } from "../../world/instance.ts";
import { LIMITS } from "../../world/limits.ts";
import { quoted } from "../../world/quoted.ts";
import { matchState, type Segment, segment, type UnitsState } from "../state.ts";
import { RECORDING_FORMAT, RECORDING_VERSION, type Recording } from "./recorder.ts";

const recordingFile = z.object({
  format: z.literal(RECORDING_FORMAT),
  version: z.literal(RECORDING_VERSION),
  map: z.array(z.string()),
  segments: z.array(segment).check(z.minLength(1)),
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
  const parsed = recordingFile.safeParse(value);
  if (!parsed.success)
    throw new InputError(`${quoted(parsed.error.issues[0].path.join("."))} is missing or out of range`);
  const { map, segments, state } = parsed.data;
  const grid = Grid.fromRows(map);
  const last = Grid.fromRows(state.map);
  demand(last.width === grid.width && last.height === grid.height, "its boards differ in size");
  for (const [index, part] of segments.entries()) checkSegment(grid, part, segments[index + 1]?.turn ?? state.turn);
  if (state.settings.weights !== undefined) state.settings.weights = checkWeights(state.settings.weights);
  checkLanes(grid, state);
  checkTroop(grid, state.round.start, state.round.start.cells.length);
  checkCells(
    grid,
    [...state.script, ...(state.round.edits ?? [])].flatMap(({ add, remove }) => [...add, ...remove]),
  );
  for (const { script = [], troop } of state.lanes) {
    for (const path of script) checkCells(grid, path);
    demand(script.length <= troop.cells.length, "an imported plan has more paths than there are units");
  }
  demand(
    state.past.every(({ lanes }) => lanes.length > 0),
    "a past round has no lanes",
  );
  return parsed.data;
}

function demand(holds: boolean, complaint: string): void {
  if (!holds) throw new InputError(complaint);
}

function checkCells(grid: Grid, cells: readonly number[]): void {
  demand(
    cells.every((cell) => cell < grid.size),
    "a cell is outside the map",
  );
}

function checkSegment(grid: Grid, part: Segment, end: number): void {
  const { turn, frames, edits, lanes } = part;
  checkLanes(grid, part);
  checkCells(
    grid,
    edits.flatMap(({ add, remove }) => [...add, ...remove]),
  );
  const inOrder =
    turn <= end &&
    frames.every((frame, at) => frame.turn > (frames[at - 1]?.turn ?? turn - 1) && frame.turn < end) &&
    edits.every((edit, at) => edit.turn >= (edits[at - 1]?.turn ?? turn) && edit.turn <= end);
  demand(inOrder, `the turns from ${turn} on are out of order`);
  demand(
    frames.every(({ moves }) => moves.length === lanes.length),
    `a turn from ${turn} on lacks a lane's moves`,
  );
  // The recorder cuts long before this. Without the check, a small file could ask for hours of replay.
  demand(frames.length <= 4096, `the segment at turn ${turn} is too long`);
}

function checkLanes(grid: Grid, { lanes, owners }: Pick<Segment, "lanes" | "owners">): void {
  demand(lanes[0].name === "live", "its first lane is not the live one");
  demand(new Set(lanes.map(({ name }) => name)).size === lanes.length, "two lanes have one name");
  for (const { troop } of lanes) checkTroop(grid, troop, owners.length);
}

function checkTroop(grid: Grid, troop: UnitsState, units: number): void {
  const { cells, periods, rested, goals, homes, arrivedAt, pool, age } = troop;
  const lists = [cells, periods, rested, goals, homes, arrivedAt];
  demand(
    lists.every(({ length }) => length === units),
    "its lists of units differ in length",
  );
  for (const list of [cells, homes, ...goals, ...(pool?.open ?? [])]) checkCells(grid, list);
  // Shared homes pass, since version 0.1.0 wrote some. They replay as they are, and a match parts them as it opens.
  const used = cells.filter((cell) => cell !== GONE);
  demand(new Set(used).size === used.length, "two units share a cell");
  const agrees = (cell: number, unit: number): boolean => {
    const arrived = goals[unit].length === 0 && (homes[unit] === GONE || homes[unit] === cell);
    const timely = rested[unit] < periods[unit] && arrivedAt[unit] <= age;
    return timely && arrived === arrivedAt[unit] >= 0 && (cell !== GONE || arrived);
  };
  demand(cells.every(agrees), "a unit's record contradicts itself");
  demand(pool?.carriers.every((unit) => unit < units) ?? true, "a delivery belongs to no unit");
}
