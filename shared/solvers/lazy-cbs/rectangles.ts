// Rectangle reasoning (after Li et al. 2021), with a barrier on each of the four sides. With 4 moves, if one unit
// crosses a rectangle from left to right and another from top to bottom, neither losing a turn and both due at its
// corner at the same turn, they collide, whichever routes they take. One clause rules out all those pairs of routes.
import type { Grid } from "../../world/grid.ts";
import type { Agent } from "./agent.ts";
import type { Barrier } from "./constraints.ts";
import type { Collision } from "./path-table.ts";

/** The box that a stretch of a route spans, in steps from the collision along the two directions of travel. */
interface Span {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The longest stretch around a turn in which a route takes only the steps `across` and `down`. */
function spanOf(path: readonly number[], turn: number, across: number, down: number): Span {
  const span = { left: 0, top: 0, right: 0, bottom: 0 };
  for (let at = turn; at > 0; at--) {
    const step = path[at] - path[at - 1];
    if (step === across) span.left--;
    else if (step === down) span.top--;
    else break;
  }
  for (let at = turn + 1; at < path.length; at++) {
    const step = path[at] - path[at - 1];
    if (step === across) span.right++;
    else if (step === down) span.bottom++;
    else break;
  }
  return span;
}

/** If two routes cross rectangles around a cell they share: the sides of the largest, which cannot all be passed. */
export function rectangleBarriers(grid: Grid, { first, second, turn }: Collision): Barrier[] | undefined {
  const origin = first.path[turn];
  // On a board one cell wide, a step down is the same number as a step across.
  if (grid.moves !== 4 || grid.width === 1 || second.path[turn] !== origin) return undefined;
  let barriers: Barrier[] | undefined;
  let largest = 1;
  for (const across of [1, -1]) {
    for (const down of [grid.width, -grid.width]) {
      const one = spanOf(first.path, turn, across, down);
      const other = spanOf(second.path, turn, across, down);
      const [left, top] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
      const [right, bottom] = [Math.min(one.right, other.right), Math.min(one.bottom, other.bottom)];
      const [width, height] = [right - left + 1, bottom - top + 1];
      if (width * height <= largest) continue;
      const side = (agent: Agent, x: number, y: number, step: number, count: number): Barrier => {
        return { agent, cell: origin + x * across + y * down, turn: turn + x + y, step, count };
      };
      const sides = (wide: Agent, tall: Agent): Barrier[] => [
        side(wide, right, top, down, height),
        side(tall, left, bottom, across, width),
        side(wide, left, top, down, height),
        side(tall, left, top, across, width),
      ];
      const crossed = [sides(first, second), sides(second, first)].find((all) => all.every(isPassed));
      if (crossed) [barriers, largest] = [crossed, width * height];
    }
  }
  return barriers;
}

function isPassed({ agent: { path }, cell, turn, step, count }: Barrier): boolean {
  for (let at = 0; at < count; at++) if (path[turn + at] === cell + at * step) return true;
  return false;
}
