// Seeded map generators, for the gallery, the benchmarks and training.

import * as v from "valibot";
import { Grid } from "../world/grid.ts";
import { LIMITS } from "../world/limits.ts";
import { Random } from "../world/random.ts";
import { STEP_X, STEP_Y } from "../world/rules.ts";
import { anySeed, fields, number, oneOf, read, wholeNumber } from "../world/schema.ts";
import { mainRegion } from "./floor.ts";

export interface MapOptions {
  width: number;
  height: number;
  seed?: number;
  /** For `random`: the share of cells that are walls. Default 0.2. */
  density?: number;
  /** The side of a room (default 7), the width of a maze's passages (2) or of a warehouse's aisles (1). */
  span?: number;
}

/** Says whether each cell is a wall. */
type Painter = (x: number, y: number) => boolean;

const PAINTERS = { open, random: rubble, rooms, maze, warehouse, caves };

export type MapKind = keyof typeof PAINTERS;
export const MAP_KINDS = Object.keys(PAINTERS) as MapKind[];

const side = wholeNumber(1, LIMITS.side);
const mapRequest = fields({
  kind: oneOf(MAP_KINDS),
  width: side,
  height: side,
  seed: anySeed,
  density: v.optional(number(0, 1)),
  span: v.optional(side),
});

/** Rows of `.` and `@` in which all floor is connected. The same arguments give the same map. */
export function generateMap(kind: MapKind, options: MapOptions): string[] {
  const { width, height, seed } = read(mapRequest, { ...options, kind }, "the options argument");
  const isWall = PAINTERS[kind](options, new Random(seed));
  const walls = new Uint8Array(width * height).map((_, cell) => Number(isWall(cell % width, (cell / width) | 0)));
  const region = mainRegion(new Grid(width, height, walls, 4));
  walls.fill(1);
  for (const cell of region) walls[cell] = 0;
  return new Grid(width, height, walls, 4).toRows();
}

function open(): Painter {
  return () => false;
}

function rubble({ density = 0.2 }: MapOptions, random: Random): Painter {
  return () => random.float() < density;
}

/** Square rooms with doors one cell wide: enough to join them all, and more than half of the others. */
function rooms({ width, height, span = 7 }: MapOptions, random: Random): Painter {
  const pitch = span + 1;
  const [columns, rows] = [Math.ceil(width / pitch), Math.ceil(height / pitch)];
  const passages = spanningTree(columns, rows, random, 0.6);
  const doors = new Set<number>();
  for (let room = 0; room < passages.length; room++) {
    const left = (room % columns) * pitch;
    const top = Math.floor(room / columns) * pitch;
    if (passages[room] & EAST) doors.add((top + random.below(Math.min(span, height - top))) * width + left + span);
    if (passages[room] & SOUTH) doors.add((top + span) * width + left + random.below(Math.min(span, width - left)));
  }
  return (x, y) => (x % pitch === span || y % pitch === span) && !doors.has(y * width + x);
}

/** Winding passages, with a few loops so that a closed one can leave a way round. */
function maze({ width, height, span = 2 }: MapOptions, random: Random): Painter {
  const pitch = span + 1;
  const columns = Math.ceil(width / pitch);
  const passages = spanningTree(columns, Math.ceil(height / pitch), random, 0.05);
  return (x, y) => {
    const ways = passages[Math.floor(y / pitch) * columns + Math.floor(x / pitch)];
    if (x % pitch === span) return y % pitch === span || !(ways & EAST);
    return y % pitch === span && !(ways & SOUTH);
  };
}

/** Shelves two cells deep, centred between aisles, with an open dock at either end. */
function warehouse({ width, height, span = 1 }: MapOptions, random: Random): Painter {
  const shelvesAlong = (length: number, shelf: number, margin: number): ((at: number) => boolean) => {
    const pitch = shelf + span;
    const extent = Math.floor((length - 2 * margin + span) / pitch) * pitch - span;
    const first = (length - extent) >> 1;
    return (at) => at >= first && at < first + extent && (at - first) % pitch < shelf;
  };
  const across = shelvesAlong(width, (width < 48 ? 4 : 7) + random.below(3), Math.max(2, Math.round(width / 10)));
  const down = shelvesAlong(height, 2, span);
  return (x, y) => across(x) && down(y);
}

/** A game's caverns: noise at two scales, smoothed by letting each cell follow the majority around it. */
function caves({ width, height }: MapOptions, random: Random): Painter {
  const grain = Math.max(1, Math.round(Math.sqrt(Math.min(width, height)) / 3));
  const columns = Math.ceil(width / grain);
  const coarse = Float32Array.from({ length: columns * Math.ceil(height / grain) }, () => random.float());
  let walls = new Uint8Array(width * height).map((_, cell) => {
    const noise = coarse[Math.floor(cell / width / grain) * columns + Math.floor((cell % width) / grain)];
    return Number(0.7 * noise + 0.3 * random.float() < 0.43);
  });
  // Rock closes in from the edges, except on a map so small that it would leave no floor.
  const beyondEdge = Math.min(width, height) < 16 ? 0 : 1;
  for (let pass = 0; pass < 4; pass++) {
    walls = walls.map((wall, cell, before) => {
      let around = wall;
      for (let direction = 0; direction < 8; direction++) {
        const x = (cell % width) + STEP_X[direction];
        const y = ((cell / width) | 0) + STEP_Y[direction];
        around += x < 0 || y < 0 || x >= width || y >= height ? beyondEdge : before[y * width + x];
      }
      return Number(around >= 5);
    });
  }
  return (x, y) => walls[y * width + x] === 1;
}

const EAST = 1;
const SOUTH = 2;

/** For each block of a lattice, its passages `EAST` and `SOUTH`: a random depth-first tree, and a share of the rest. */
function spanningTree(columns: number, rows: number, random: Random, loops: number): Uint8Array {
  const lattice = new Grid(columns, rows, new Uint8Array(columns * rows), 4);
  const passages = new Uint8Array(lattice.size);
  const visited = new Uint8Array(lattice.size);
  const trail = [0];
  while (trail.length > 0) {
    const block = trail[trail.length - 1];
    visited[block] = 1;
    const direction = random
      .shuffle([0, 1, 2, 3])
      .find((way) => (lattice.exits[block] >> way) & 1 && !visited[block + lattice.offsets[way]]);
    if (direction === undefined) {
      trail.pop();
      continue;
    }
    const next = block + lattice.offsets[direction];
    passages[Math.min(block, next)] |= STEP_Y[direction] === 0 ? EAST : SOUTH;
    trail.push(next);
  }
  return passages.map((ways, block) => {
    const east = lattice.x(block) + 1 < columns && random.float() < loops ? EAST : 0;
    const south = lattice.y(block) + 1 < rows && random.float() < loops ? SOUTH : 0;
    return ways | east | south;
  });
}
