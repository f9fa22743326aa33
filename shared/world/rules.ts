// What is legal in one turn. Cells are integers: y * width + x.

export type Moves = 4 | 8;
export type Arrival = "stay" | "vanish";

/** Directions 0 to 3 are right, left, down and up; 4 to 7 are diagonal; 8 waits. `direction ^ 1` reverses a step. */
export const STEP_X: readonly number[] = [1, -1, 0, 0, 1, -1, 1, -1, 0];
export const STEP_Y: readonly number[] = [0, 0, 1, -1, 1, -1, -1, 1, 0];
export const WAIT = 8;

/**
 * The directions in which a unit may leave (x, y), as bits. A step needs floor to land on, and a diagonal needs floor
 * on both sides as well. The cell itself may be a wall: a unit caught under a new wall can walk out.
 */
export function exitsAt(walls: Uint8Array, width: number, height: number, moves: Moves, x: number, y: number): number {
  const cell = y * width + x;
  const right = x + 1 < width ? walls[cell + 1] ^ 1 : 0;
  const left = x > 0 ? walls[cell - 1] ^ 1 : 0;
  const down = y + 1 < height ? walls[cell + width] ^ 1 : 0;
  const up = y > 0 ? walls[cell - width] ^ 1 : 0;
  let exits = right | (left << 1) | (down << 2) | (up << 3);
  if (moves === 4) return exits;
  if (right & down && !walls[cell + width + 1]) exits |= 16;
  if (left & up && !walls[cell - width - 1]) exits |= 32;
  if (right & up && !walls[cell - width + 1]) exits |= 64;
  if (left & down && !walls[cell + width - 1]) exits |= 128;
  return exits;
}

/** Whether a unit that has waited `rested` turns since its last step may step now. */
export function mayStep(period: number, rested: number): boolean {
  return rested >= period - 1;
}

/** A unit's count of waits after one more turn. It stops at `period - 1`, past which waits make no difference. */
export function restedAfter(period: number, rested: number, stepped: boolean): number {
  return stepped ? 0 : Math.min(rested + 1, period - 1);
}

/** Whether a unit that stands on these cells, one a turn, waits long enough before each step. */
export function keepsPace(period: number, rested: number, cells: readonly number[]): boolean {
  for (let turn = 1; period > 1 && turn < cells.length; turn++) {
    const steps = cells[turn] !== cells[turn - 1];
    if (steps && !mayStep(period, rested)) return false;
    rested = restedAfter(period, rested, steps);
  }
  return true;
}

/**
 * The point halfway along a step, numbered on a grid of half cells. Two steps swap cells or cross diagonally exactly
 * when they share it.
 */
export function midpoint(width: number, from: number, to: number): number {
  return from + to + width * (((from / width) | 0) + ((to / width) | 0));
}

/** Whether two units' moves in one turn swap cells or cross diagonally. */
export function swapOrCross(width: number, fromA: number, toA: number, fromB: number, toB: number): boolean {
  return fromA + toA === fromB + toB && toA !== toB && midpoint(width, fromA, toA) === midpoint(width, fromB, toB);
}

/** Whether two units' moves in one turn share a cell, swap or cross. Following and rotating in a ring are legal. */
export function collide(width: number, fromA: number, toA: number, fromB: number, toB: number): boolean {
  return toA === toB || swapOrCross(width, fromA, toA, fromB, toB);
}

/**
 * For a diagonal step, the offset `side` such that `from + side` and `to - side` are the two cells beside it. Only a
 * step between those two can cross it. For any other move it is 0.
 */
export function diagonalSide(width: number, from: number, to: number): number {
  const across = (to % width) - (from % width);
  return across === to - from ? 0 : across;
}
