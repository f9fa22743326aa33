// The compact forms in which moves, walls, paths and lists travel.
import { Packr } from "msgpackr";
import type { Grid } from "../world/grid.ts";
import type { Path } from "../world/instance.ts";
import { WAIT } from "../world/rules.ts";

/** The directions, `WAIT` and `LEAVE`. */
const MOVE_KINDS = 10;
/** Opens a turn's moves if they are listed in full. As the first byte of a list of changes, it would be padding. */
const IN_FULL = Uint8Array.of(0x80, 0);

const packr = new Packr({ useRecords: false });

/** A copy, since a view would take the packer's whole buffer along to another thread. */
export const pack = (value: unknown): Uint8Array => new Uint8Array(packr.pack(value));
export const unpack = <Value>(bytes: Uint8Array): Value => packr.unpack(bytes);

/** Most units do as they did last turn, so this lists the others, unless four bits for every unit is shorter. */
export function packMoves(moves: Uint8Array, previous: Uint8Array): Uint8Array {
  const changes: number[] = [];
  for (let unit = 0, next = 0; unit < moves.length; unit++) {
    if (moves[unit] === previous[unit]) continue;
    writeNumber(changes, (unit - next) * MOVE_KINDS + moves[unit]);
    next = unit + 1;
  }
  const inFull = IN_FULL.length + Math.ceil(moves.length / 2);
  if (changes.length <= inFull) return Uint8Array.from(changes);
  const bytes = new Uint8Array(inFull);
  bytes.set(IN_FULL);
  for (let unit = 0; unit < moves.length; unit++) writeHalf(bytes, 2 * IN_FULL.length + unit, moves[unit]);
  return bytes;
}

export function unpackMoves(bytes: Uint8Array, previous: Uint8Array): Uint8Array {
  if (bytes[0] === IN_FULL[0] && bytes[1] === IN_FULL[1])
    return previous.map((_, unit) => readHalf(bytes, 2 * IN_FULL.length + unit));
  const moves = previous.slice();
  let unit = 0;
  for (const change of readNumbers(bytes)) {
    unit += Math.floor(change / MOVE_KINDS);
    moves[unit++] = change % MOVE_KINDS;
  }
  return moves;
}

/** A path's first cell, its number of turns, and four bits for each. */
export type PackedPath = [start: number, turns: number, moves: Uint8Array];

export function packPath(grid: Grid, path: Path, from = 0): PackedPath {
  const turns = path.length - 1 - from;
  const moves = new Uint8Array(Math.ceil(turns / 2));
  for (let turn = 0; turn < turns; turn++) {
    const offset = path[from + turn + 1] - path[from + turn];
    let direction = 0;
    while (direction < WAIT && grid.offsets[direction] !== offset) direction++;
    writeHalf(moves, turn, direction);
  }
  return [path[from], turns, moves];
}

export function unpackPath(grid: Grid, [start, turns, moves]: PackedPath): number[] {
  const path = [start];
  for (let turn = 0; turn < turns; turn++) path.push(path[turn] + grid.offsets[readHalf(moves, turn)]);
  return path;
}

/** Distinct whole numbers in rising order, as the lengths of their gaps and runs. */
export function packIds(ids: readonly number[]): Uint8Array {
  const bytes: number[] = [];
  for (let at = 0, next = 0; at < ids.length; next = ids[at - 1] + 1) {
    const first = at++;
    while (ids[at] === ids[at - 1] + 1) at++;
    writeNumber(bytes, ids[first] - next);
    writeNumber(bytes, at - first);
  }
  return Uint8Array.from(bytes);
}

export function unpackIds(bytes: Uint8Array): number[] {
  const ids: number[] = [];
  const lengths = readNumbers(bytes);
  for (let at = 0, id = 0; at < lengths.length; at += 2) {
    id += lengths[at];
    for (const end = id + lengths[at + 1]; id < end; id++) ids.push(id);
  }
  return ids;
}

export function packWalls(walls: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(Math.ceil(walls.length / 8));
  for (let cell = 0; cell < walls.length; cell++) bytes[cell >> 3] |= walls[cell] << (cell & 7);
  return bytes;
}

export function unpackWalls(bytes: Uint8Array, size: number): Uint8Array {
  const walls = new Uint8Array(size);
  for (let cell = 0; cell < size; cell++) walls[cell] = (bytes[cell >> 3] >> (cell & 7)) & 1;
  return walls;
}

function writeHalf(bytes: Uint8Array, index: number, value: number): void {
  bytes[index >> 1] |= value << (4 * (index & 1));
}

function readHalf(bytes: Uint8Array, index: number): number {
  return (bytes[index >> 1] >> (4 * (index & 1))) & 15;
}

/** Seven bits a byte, lowest first. The top bit says that more follow. */
function writeNumber(bytes: number[], value: number): void {
  for (; value >= 0x80; value >>= 7) bytes.push(value | 0x80);
  bytes.push(value);
}

function readNumbers(bytes: Uint8Array): number[] {
  const numbers: number[] = [];
  let value = 0;
  let shift = 0;
  for (const byte of bytes) {
    value |= (byte & 0x7f) << shift;
    shift += 7;
    if (byte >= 0x80) continue;
    numbers.push(value);
    value = shift = 0;
  }
  return numbers;
}
