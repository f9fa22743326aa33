// D* Lite (Koenig and Likhachev 2002): mends a reverse search after walls change, working only on the cells whose
// distance changes. Afterwards the search is as if it had been run on the new walls.
// Its keys stay aimed at the first origin, so they never need the paper's correction for a start that has moved.

import { lowestBit } from "../world/bits.ts";
import { STEP_X, STEP_Y } from "../world/rules.ts";
import type { RraStar, Table } from "./rra-star.ts";
import { MENDED_CELLS_PER_PIECE } from "./settings.ts";

/** 1 for each cell of the list being made. Shared, as making a list never pauses, and left all zero. */
let listed = new Uint8Array(0);

/**
 * Mends a search for the cells that have flipped since it last ran. It yields how many cells each piece of the work
 * took. Until it ends, the search's table must not be read, and the walls must not change.
 */
export function* mend(search: RraStar, flips: readonly number[]): Generator<number, void, undefined> {
  const { grid, goal, origin, table, level, open } = search;
  if (listed.length < grid.size) listed = new Uint8Array(grid.size);
  if (!grid.walls[goal]) table[goal] = 1;
  const touched = closedAround(search, flips, []);
  if (touched.length === 0) return;
  const lost: number[] = [];
  for (const suspects = [...touched]; suspects.length > 0;) yield forgetUnsupported(search, suspects, lost);
  const border = closedAround(search, lost, touched);

  // Readers trust every closed cell, so the search catches up now. The old open list has nothing for those levels.
  search.open = border;
  for (const cell of border) search.level = Math.min(search.level, table[cell] - 1 + grid.openDistance(cell, origin));
  while (search.open.length > 0 && search.level < level) yield search.resume(undefined, level, MENDED_CELLS_PER_PIECE);
  search.level = level;
  search.open = closedAround(search, [], open.concat(search.open));
}

/**
 * The closed cells among some centres, their neighbours and some others, each once. Every step that a flip of a cell
 * opens or bars is between two of that cell and its neighbours.
 */
function closedAround({ grid, table }: RraStar, centres: readonly number[], others: readonly number[]): number[] {
  const { width, height, moves, offsets } = grid;
  const cells: number[] = [];
  for (let at = 0; at < others.length; at++) listIfClosed(table, others[at], cells);
  for (let at = 0; at < centres.length; at++) {
    const centre = centres[at];
    listIfClosed(table, centre, cells);
    const row = (centre / width) | 0;
    for (let direction = 0; direction < moves; direction++) {
      const x = centre - row * width + STEP_X[direction];
      const y = row + STEP_Y[direction];
      if (x >= 0 && y >= 0 && x < width && y < height) listIfClosed(table, centre + offsets[direction], cells);
    }
  }
  for (let at = 0; at < cells.length; at++) listed[cells[at]] = 0;
  return cells;
}

function listIfClosed(table: Table, cell: number, cells: number[]): void {
  if (table[cell] === 0 || listed[cell]) return;
  listed[cell] = 1;
  cells.push(cell);
}

/**
 * Empties some of the paper's underconsistent cells, which have no neighbour left that is a step closer, and moves on
 * to their dependants. Returns how many it added to `lost`.
 */
function forgetUnsupported(search: RraStar, suspects: number[], lost: number[]): number {
  const { table } = search;
  const { exits, offsets } = search.grid;
  const before = lost.length;
  while (suspects.length > 0 && lost.length < before + MENDED_CELLS_PER_PIECE) {
    const cell = suspects.pop() as number;
    const entry = table[cell];
    if (entry === 0 || isSupported(search, cell)) continue;
    table[cell] = 0;
    lost.push(cell);
    for (let ways = exits[cell]; ways !== 0; ways &= ways - 1) {
      const next = cell + offsets[lowestBit(ways)];
      if (table[next] === entry + 1) suspects.push(next);
    }
  }
  return lost.length - before;
}

function isSupported({ grid, goal, table }: RraStar, cell: number): boolean {
  if (grid.walls[cell]) return false;
  if (cell === goal) return true;
  for (let ways = grid.exits[cell]; ways !== 0; ways &= ways - 1) {
    if (table[cell + grid.offsets[lowestBit(ways)]] === table[cell] - 1) return true;
  }
  return false;
}
