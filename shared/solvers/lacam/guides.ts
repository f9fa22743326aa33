// What steers each unit in LaCAM: its distance field, or a single route when the fields do not all fit in memory.
// PIBT reads every guide on every turn, so fields that evicted each other would be searched again on every turn.
import { type DistanceField, UNREACHABLE } from "../../search/distances.ts";
import { routeToNearest } from "../../search/nearest-cell.ts";
import type { Search } from "../../search/search.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import type { Random } from "../../world/random.ts";
import type { Attempt } from "../attempt.ts";
import { boundBySoloRoutes } from "../solo-bound.ts";
import type { Guide } from "./pibt.ts";
import { HELD_SHARE, REMEMBERED_CELLS } from "./settings.ts";

/** A cell and its steps share a number, which sorts by cell. */
const STEPS_RANGE = UNREACHABLE;

/** A guide for each unit. On the way it bounds the attempt, or refutes it, by `boundBySoloRoutes`. */
export function* findGuides(attempt: Attempt, random: Random): Search<Guide[]> {
  const { distances, instance } = attempt;
  const { grid, units } = instance;
  const held = Math.floor(distances.capacity * HELD_SHARE);
  const guides = new Array<Guide>(units.length);
  // The last units to be searched for keep their fields, as those are the last to be evicted.
  let surplus = units.filter(({ start, goal }) => start !== goal).length - held;
  yield* boundBySoloRoutes(attempt, function* (unit, field) {
    const { start } = units[unit];
    const isHeld = surplus-- <= 0;
    guides[unit] = isHeld ? field : new RouteGuide(grid, descend(grid, field, start, random));
    // The first turn would ask this of every field at once, with no chance to yield.
    for (const next of grid.neighbours(start)) {
      while (isHeld && !field.prepare(next)) yield;
      guides[unit].from(next);
    }
  });
  for (const [unit, { start, goal }] of units.entries()) {
    if (start === goal) guides[unit] = units.length > held ? new RouteGuide(grid, [goal]) : distances.to(goal, start);
  }
  return guides;
}

/** A shortest route, chosen at random so that units do not all take the same one. */
function descend({ exits, offsets }: Grid, field: DistanceField, start: number, random: Random): number[] {
  const route = [start];
  for (let cell = start, steps = field.from(start); steps > 0; steps--) {
    const here = cell;
    let choices = 0;
    for (let ways = exits[here]; ways !== 0; ways &= ways - 1) {
      const next = here + offsets[lowestBit(ways)];
      if (field.from(next) < steps && random.below(++choices) === 0) cell = next;
    }
    route.push(cell);
  }
  return route;
}

/** Leads along one route, and back to it. Its figure for a cell is the length of some walk to the goal. */
export class RouteGuide implements Guide {
  readonly #grid: Grid;
  readonly #goal: number;
  readonly #route: Float64Array;
  /** Recent answers. Each cell in it, but the goal, has a neighbour with a lower figure, in it or on the route. */
  readonly #recent = new Map<number, number>();

  constructor(grid: Grid, route: readonly number[]) {
    this.#grid = grid;
    this.#goal = route[route.length - 1];
    this.#route = new Float64Array(route.map((cell, at) => cell * STEPS_RANGE + route.length - 1 - at)).sort();
  }

  from(cell: number): number {
    let steps = this.#recent.get(cell);
    if (steps !== undefined) return steps;
    if (this.#recent.size >= REMEMBERED_CELLS) this.#recent.clear();
    steps = this.#onRoute(cell);
    if (steps === UNREACHABLE) steps = this.#byNeighbour(cell);
    if (steps === UNREACHABLE && !this.#grid.walls[this.#goal]) steps = this.#findWayBack(cell);
    this.#recent.set(cell, steps);
    return steps;
  }

  #onRoute(cell: number): number {
    const route = this.#route;
    const least = cell * STEPS_RANGE;
    let low = 0;
    for (let high = route.length - 1; low < high;) {
      const middle = (low + high) >> 1;
      if (route[middle] < least) low = middle + 1;
      else high = middle;
    }
    return route[low] >= least && route[low] < least + STEPS_RANGE ? (route[low] - least) | 0 : UNREACHABLE;
  }

  #byNeighbour(cell: number): number {
    const { exits, offsets } = this.#grid;
    let best = UNREACHABLE;
    for (let ways = exits[cell]; ways !== 0; ways &= ways - 1) {
      const next = cell + offsets[lowestBit(ways)];
      best = Math.min(best, (this.#recent.get(next) ?? this.#onRoute(next)) + 1);
    }
    return best;
  }

  /** Searches outwards for the route, and remembers the way there. */
  #findWayBack(start: number): number {
    const way = routeToNearest(this.#grid, start, (cell) => this.#onRoute(cell) !== UNREACHABLE)?.reverse();
    if (!way) return UNREACHABLE;
    let steps = this.#onRoute(way[0]);
    for (const cell of way) this.#recent.set(cell, steps++);
    return steps - 1;
  }
}
