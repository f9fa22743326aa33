// Corridor reasoning (after Li et al. 2021). Two units that walk a corridor of length k in opposite directions come out
// more than k turns apart, or they collide. One clause rules out all the ways of waiting a little and meeting anyway.

import { Flood } from "../../search/nearest-cell.ts";
import type { Grid } from "../../world/grid.ts";
import type { Agent } from "./agent.ts";
import type { Barrier } from "./constraints.ts";
import type { Collision } from "./path-table.ts";
import { CORRIDOR_REACH } from "./settings.ts";

/** A row of distinct cells through one, in which all but the two ends have no other neighbours. */
function corridorThrough(grid: Grid, origin: number): number[] | undefined {
  const firsts = grid.neighbours(origin);
  if (firsts.length !== 2 || grid.walls[origin]) return undefined;
  const cells = [origin];
  for (const first of firsts) {
    cells.reverse();
    for (let onward = [first], reach = 0; onward.length === 1 && reach < CORRIDOR_REACH; reach++) {
      const [cell] = onward;
      if (cells.includes(cell)) break;
      onward = grid.neighbours(cell).filter((next) => next !== cells[cells.length - 1]);
      cells.push(cell);
    }
  }
  return cells;
}

/** The steps from one end of a corridor to the other by any other way, or `most` if that is fewer. */
function stepsAround(grid: Grid, corridor: readonly number[], most: number): number {
  const inside = new Set(corridor.slice(1, -1));
  const flood = new Flood(grid).from(corridor[0]);
  let steps = 0;
  for (const _ of flood.rings((cell) => !inside.has(cell))) {
    if (flood.hasReached(corridor[corridor.length - 1]) || ++steps === most) return steps;
  }
  return most;
}

/**
 * The unbroken stay of a route in a corridor around a turn: its first turn, and its position in the corridor at each.
 */
function stayIn(corridor: readonly number[], agent: Agent, turn: number) {
  const { path } = agent;
  let from = turn;
  while (from > 0 && corridor.includes(path[from - 1])) from--;
  const positions: number[] = [];
  for (let at = from; corridor.includes(path[at]); at++) positions.push(corridor.indexOf(path[at]));
  return { agent, from, positions, first: positions[0], last: positions[positions.length - 1] };
}

export class Corridors {
  readonly #grid: Grid;
  /** By a corridor's first two cells and its length: how many steps longer the way around it is. */
  readonly #detours = new Map<string, number>();

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  /** If two routes meet head on in a corridor: the vertices at its ends that they pass, and cannot all pass. */
  barriers({ first, second, turn }: Collision): Barrier[] | undefined {
    const whole = corridorThrough(this.#grid, first.path[turn]) ?? corridorThrough(this.#grid, second.path[turn]);
    if (!whole) return undefined;
    const [up, down] = [stayIn(whole, first, turn), stayIn(whole, second, turn)].sort((a, b) => a.first - b.first);
    const low = Math.max(up.first, down.last);
    const high = Math.min(up.last, down.first);
    const length = high - low;
    // A route may skip the corridor, if its two ends are neighbours.
    if (!(length >= 2 && up.positions.includes(low) && down.positions.includes(high))) return undefined;
    const corridor = whole.slice(low, high + 1);
    const name = `${corridor[0]} ${corridor[1]} ${length}`;
    const detour = this.#detours.getOrInsertComputed(
      name,
      () => stepsAround(this.#grid, corridor, 3 * length) - length,
    );

    const walks = [
      { ...up, entrance: low, exit: high },
      { ...down, entrance: high, exit: low },
    ].map(({ agent, from, positions, entrance, exit }) => ({
      agent,
      entrance: whole[entrance],
      exit: whole[exit],
      enters: from + positions.indexOf(entrance),
      leaves: from + positions.indexOf(exit),
    }));
    const barriers: Barrier[] = [];
    for (const [at, { agent, entrance, exit, enters, leaves }] of walks.entries()) {
      // Held up by no more than this, it is too soon to have gone around, and too soon to have let the other through.
      const delay = Math.min(detour - 1, walks[1 - at].enters + length - enters);
      if (leaves < enters + length || leaves > enters + length + delay) return undefined;
      barriers.push({ agent, cell: exit, turn: enters + length, step: 0, count: delay + 1 });
      barriers.push({ agent, cell: entrance, turn: enters, step: 0, count: delay + 1 });
    }
    return barriers;
  }
}
