import type { Grid } from "./grid.ts";
import { GONE } from "./instance.ts";
import { diagonalSide, swapOrCross } from "./rules.ts";

// For each cell, one more than the unit that stands on it, and than the unit that will. All zero between calls.
let standing = new Int32Array(0);
let entering = new Int32Array(0);

/**
 * Makes one turn's moves legal, in place. A unit whose move meets a wall or another unit holds its cell, and so do those
 * behind it. Of two units that want one cell, the first in the list gets it. Returns the units that were held.
 */
export function settle(grid: Grid, from: ArrayLike<number>, to: Int32Array): number[] {
  if (standing.length < grid.size) [standing, entering] = [new Int32Array(grid.size), new Int32Array(grid.size)];
  const held: number[] = [];
  for (let unit = 0; unit < to.length; unit++) {
    if (to[unit] !== GONE) standing[from[unit]] = unit + 1;
  }
  for (let unit = 0; unit < to.length; unit++) {
    if (to[unit] === GONE || to[unit] === from[unit]) continue;
    if (grid.allows(from[unit], to[unit]) && !meetsHalfway(grid, from, to, unit)) continue;
    to[unit] = from[unit];
    held.push(unit);
  }
  for (let first = 0; first < to.length; first++) {
    let unit = to[first] === GONE ? -1 : first;
    while (unit >= 0) {
      const rival = entering[to[unit]] - 1;
      const loser = rival < 0 || to[unit] === from[unit] ? rival : unit;
      if (loser !== unit) entering[to[unit]] = unit + 1;
      if (loser >= 0) {
        to[loser] = from[loser];
        held.push(loser);
      }
      unit = loser;
    }
  }
  for (let unit = 0; unit < to.length; unit++) {
    if (to[unit] !== GONE) standing[from[unit]] = entering[to[unit]] = 0;
  }
  return held;
}

/** Whether a step swaps with another or crosses one. Such a step starts from a corner of the square that it spans. */
function meetsHalfway(grid: Grid, from: ArrayLike<number>, to: Int32Array, unit: number): boolean {
  const start = from[unit];
  const end = to[unit];
  const meets = (corner: number): boolean => {
    const other = standing[corner] - 1;
    return other >= 0 && swapOrCross(grid.width, start, end, corner, to[other]);
  };
  const side = grid.moves === 4 ? 0 : diagonalSide(grid.width, start, end);
  return meets(end) || (side !== 0 && (meets(start + side) || meets(end - side)));
}
