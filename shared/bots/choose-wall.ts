// Where a saboteur drops its next wall. It tries the cells that the most routes cross, and measures each by A*.
// The greedy form takes the one that lengthens the routes most. The trained form also weighs what a wall does to traffic.
// No wall splits the floor, so whatever could reach a goal before still can.
import { findRoute } from "../search/a-star.ts";
import type { Search } from "../search/search.ts";
import { isNarrow } from "../strategies/learned/traffic.ts";
import type { Weights } from "../strategies/learned/weights.ts";
import type { Grid } from "../world/grid.ts";

const MOST_ROUTES = 48;
const MOST_CANDIDATES = 12;
/** A candidate's detour is measured for this many of its routes, and taken to be alike for the rest. */
const MOST_DETOURS = 4;
/** Finding the routes, and then trying walls, each stop after so many cells. */
const MOST_EXPANSIONS = 400_000;
/** A wall in a narrow place is far likelier to force a detour. */
const NARROW_FAVOUR = 4;
const CROWD_RADIUS = 3;

/** What a saboteur is told. */
export interface WallQuery {
  /** The cells and next goals of the units that are under way, in step. */
  starts: readonly number[];
  goals: readonly number[];
  /** Cells that must stay floor. */
  spared: readonly number[];
  /** Walls that must keep some floor beside them: those that units stand on, and those that will be taken down. */
  exposed: readonly number[];
  /** The wall that it takes down to build this one. It may choose the same cell again. */
  moving?: number;
}

/** The best cell for a wall, if any is worth one. With all weights zero, it is greedy. It works on a copy of the grid. */
export function* chooseWall(grid: Grid, query: WallQuery, weights: Weights["saboteur"]): Search<number | undefined> {
  const search = new WallSearch(grid.clone(), query);
  yield* search.findRoutes();
  let best: number | undefined;
  let highest = 0;
  let tried = 0;
  for (const cell of search.candidates()) {
    const effect = yield* search.tryWall(cell);
    if (!effect) continue;
    let score = Math.log1p(effect.delay);
    for (const [name, weight] of Object.entries(weights)) score += weight * effect[name as keyof typeof weights];
    if (score > highest) [best, highest] = [cell, score];
    if (++tried === MOST_CANDIDATES) break;
  }
  return best;
}

type Effect = Weights["saboteur"] & { delay: number };

class WallSearch {
  readonly #board: Grid;
  readonly #query: WallQuery;
  readonly #exposed: ReadonlySet<number>;
  /** The routes that enter each cell. */
  readonly #users = new Map<number, number[][]>();
  #expansions = 0;

  constructor(board: Grid, query: WallQuery) {
    if (query.moving !== undefined) board.edit({ add: [], remove: [query.moving] });
    this.#board = board;
    this.#query = query;
    this.#exposed = new Set(query.exposed);
  }

  *findRoutes(): Search {
    const { starts, goals } = this.#query;
    const count = Math.min(starts.length, MOST_ROUTES);
    for (let sample = 0; sample < count && this.#expansions < MOST_EXPANSIONS; sample++) {
      const unit = Math.floor((sample * starts.length) / count);
      const route = (yield* this.#route(starts[unit], goals[unit])) ?? [];
      for (const cell of route.slice(1)) this.#users.getOrInsert(cell, []).push(route);
    }
    this.#expansions = 0;
  }

  /** The busiest cells first. One cell of a corridor stands for those beside it. */
  *candidates(): Generator<number> {
    const { exits } = this.#board;
    const spared = new Set(this.#query.spared);
    const promise = (cell: number): number => this.#usersOf(cell) * (isNarrow(exits[cell]) ? NARROW_FAVOUR : 1);
    const passed = new Set<number>();
    const cells = [...this.#users.keys()].filter((cell) => !spared.has(cell));
    for (const cell of cells.sort((a, b) => promise(b) - promise(a))) {
      if (this.#expansions >= MOST_EXPANSIONS) return;
      if (!passed.has(cell)) yield cell;
      if (isNarrow(exits[cell])) for (const side of this.#floorBeside(cell)) passed.add(side);
    }
  }

  /** What a wall would do, or undefined if it would shut anything off. */
  *tryWall(cell: number): Search<Effect | undefined> {
    this.#board.edit({ add: [cell], remove: [] });
    const effect = (yield* this.#seals(cell)) ? undefined : yield* this.#measure(cell);
    this.#board.edit({ add: [], remove: [cell] });
    return effect;
  }

  /** A diagonal needs floor on both sides, so straight steps alone decide what is connected. */
  *#seals(wall: number): Search<boolean> {
    const board = this.#board;
    const [first, ...others] = this.#floorBeside(wall);
    if (first === undefined) return true;
    for (const offset of board.offsets.subarray(0, 4)) {
      if (this.#exposed.has(wall + offset) && board.walls[wall + offset] && board.exits[wall + offset] === 0)
        return true;
    }
    for (const other of others) if (!(yield* this.#route(first, other))) return true;
    return false;
  }

  *#measure(wall: number): Search<Effect> {
    const board = this.#board;
    const routes = this.#users.get(wall) as number[][];
    const sample = routes.slice(0, MOST_DETOURS);
    let [detour, close, funnel] = [0, 0, 0];
    for (const route of sample) {
      const around = (yield* this.#route(route[0], route[route.length - 1])) ?? route;
      const old = new Set(route);
      const gates = around.filter((cell) => !old.has(cell) && isNarrow(board.exits[cell]));
      detour += around.length - route.length;
      close += 8 / (8 + route.indexOf(wall));
      funnel += Math.log1p(gates.reduce((most, cell) => Math.max(most, this.#usersOf(cell)), 0));
    }
    const crowd = this.#query.starts.filter((cell) => board.openDistance(cell, wall) <= CROWD_RADIUS).length;
    return {
      delay: (detour / sample.length) * routes.length,
      users: Math.log(routes.length),
      narrow: isNarrow(board.exits[wall]) ? 1 : 0,
      close: (2 * close) / sample.length,
      crowd: Math.log1p(crowd),
      funnel: funnel / sample.length,
    };
  }

  *#route(start: number, goal: number): Search<number[] | undefined> {
    const { cells, expansions } = findRoute(this.#board, start, goal);
    this.#expansions += expansions;
    yield;
    return cells;
  }

  #usersOf(cell: number): number {
    return this.#users.get(cell)?.length ?? 0;
  }

  #floorBeside(cell: number): number[] {
    const { exits, offsets } = this.#board;
    return [0, 1, 2, 3].filter((way) => (exits[cell] >> way) & 1).map((way) => cell + offsets[way]);
  }
}
