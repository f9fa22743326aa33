// A* for one unit (Hart, Nilsson and Raphael 1968). It finds a shortest route, and knows nothing of other units.
import type { Grid } from "../world/grid.ts";

export interface Route {
  /** From the start to the goal, both included, or undefined if no route leads there. */
  cells: number[] | undefined;
  expansions: number;
}

export interface RouteOptions {
  /** Cells that the route may not enter. It is never asked about the start. */
  avoid?: (cell: number) => boolean;
}

const DIRECTION_BITS = 3;
const DIRECTION_MASK = 7;

/** For each closed cell, 1 + the direction by which it was entered. All zero between searches. */
let enteredBy = new Uint8Array(0);
let closed = new Int32Array(0);

/** A shortest route over the grid's walls as they are now. The start may be under a wall. */
export function findRoute(grid: Grid, start: number, goal: number, { avoid }: RouteOptions = {}): Route {
  if (start !== goal && (grid.walls[goal] || avoid?.(goal))) return { cells: undefined, expansions: 0 };
  if (enteredBy.length < grid.size) {
    enteredBy = new Uint8Array(grid.size);
    closed = new Int32Array(grid.size);
  }
  const { exits, offsets } = grid;
  // A step adds 0, 1 or 2 to a route's estimate, so three stacks make the open list. Stacks go deepest first.
  const open: number[][] = [[start << DIRECTION_BITS], [], []];
  let expansions = 0;
  try {
    while (!enteredBy[goal]) {
      const entry = open[0].pop();
      if (entry === undefined) {
        if (open[1].length + open[2].length === 0) return { cells: undefined, expansions };
        open.push(open.shift() as number[]);
        continue;
      }
      const cell = entry >> DIRECTION_BITS;
      if (enteredBy[cell]) continue;
      enteredBy[cell] = 1 + (entry & DIRECTION_MASK);
      closed[expansions++] = cell;
      const estimate = grid.openDistance(cell, goal);
      // Straight steps go on the stack last, so a route does not zigzag where a straight line is as short.
      for (let ways = exits[cell]; ways !== 0;) {
        const direction = 31 - Math.clz32(ways);
        ways ^= 1 << direction;
        const next = cell + offsets[direction];
        if (enteredBy[next] || avoid?.(next)) continue;
        open[1 + grid.openDistance(next, goal) - estimate].push((next << DIRECTION_BITS) | direction);
      }
    }
    const cells = [goal];
    for (let cell = goal; cell !== start; cells.push(cell)) cell -= offsets[enteredBy[cell] - 1];
    return { cells: cells.reverse(), expansions };
  } finally {
    for (let at = 0; at < expansions; at++) enteredBy[closed[at]] = 0;
  }
}
