// The least cost at which a squad can fill a set of goals if any unit may take any goal. That bounds its cost under
// every assignment, and sees queues at doors, which pairs of units do not. It is a branch and bound over the flow:
// where a route passes a parked unit, either that unit parks later, or no route passes from then on.

import { Flood } from "../../search/nearest-cell.ts";
import type { Search } from "../../search/search.ts";
import { FLOODED_CELLS_PER_SLICE } from "../../search/settings.ts";
import { Slices } from "../../search/slices.ts";
import type { Grid } from "../../world/grid.ts";
import { type Path, trimmed } from "../../world/instance.ts";
import { midpoint } from "../../world/rules.ts";
import { Flow, MOST_TURNS } from "./flow.ts";
import { CELLS_PER_WORK, DEEPEST_BRANCH, FIRST_SLACK, STEPS_PER_SLICE } from "./settings.ts";

/** Units of period 1 that stay. Each can walk to a goal of its own. */
export interface Squad {
  readonly starts: readonly number[];
  readonly goals: readonly number[];
  /** Units on their own goals. One that a route passes at turn t costs more than t, plus its `parkedFor`. */
  readonly idle: readonly { readonly goal: number; readonly parkedFor: number }[];
  /** Other cells to keep off, where that costs nothing. */
  readonly avoided: readonly number[];
}

/** A move out of a cell at a turn, or an arrival there. */
interface Violation {
  cell: number;
  turn: number;
  isForbidden: boolean;
}

export class SquadSearch {
  /** The squad and the idle units together cost at least this. */
  bound = 0;
  /** The best paths found, one from each start, in any order. Idle units may have to give way to them. */
  paths: Path[] | undefined = undefined;

  readonly #grid: Grid;
  readonly #squad: Squad;
  readonly #mostWork: number;
  /** In order of cell, so that the order of the units does not sway the result. */
  readonly #goals: number[];
  readonly #idle: Squad["idle"];
  /** By idle unit: the turn before which it is not back on its goal. */
  readonly #returns: number[];
  #flow: Flow | undefined = undefined;
  /** Only plans that cost this or less are sought. */
  #limit = 0;
  #cutShort = false;

  /** It gives up after `mostWork`, counted in vertices searched. The same input always gives the same paths. */
  constructor(grid: Grid, squad: Squad, mostWork: number) {
    this.#grid = grid;
    this.#squad = squad;
    this.#mostWork = mostWork;
    this.#goals = squad.goals.toSorted((a, b) => a - b);
    this.#idle = squad.idle;
    this.#returns = squad.idle.map(() => 0);
  }

  get work(): number {
    return this.#flow?.work ?? 0;
  }

  /** Seeks the cheapest paths that cost less than `ceiling`. Unless the work runs out, `bound` ends at their cost. */
  *run(ceiling = MOST_TURNS): Search {
    const flow = yield* this.#fill();
    if (!flow) return;
    this.bound = flow.turns;
    for (let slack = FIRST_SLACK; this.bound < ceiling && !this.paths && !this.#cutShort; slack *= 2) {
      const { changes } = flow;
      this.#limit = Math.min(this.bound + slack, ceiling - 1);
      yield* this.#branch(flow, 0, 0);
      if (!this.#cutShort) this.bound = this.#limit + 1;
      flow.rewind(changes);
    }
  }

  *#fill(): Search<Flow | undefined> {
    const grid = this.#grid;
    const { starts, avoided } = this.#squad;
    const nearest = new Uint16Array(grid.size);
    const homes = [...this.#goals, ...this.#idle.map(({ goal }) => goal), ...avoided];
    const flow = new Flow(grid, homes, starts.length, nearest);
    this.#flow = flow;
    yield;
    const flood = new Flood(grid).from(this.#goals);
    const rings: (readonly number[])[] = [];
    const slices = new Slices(FLOODED_CELLS_PER_SLICE);
    let cells = 0;
    const outside = starts.filter((start) => !grid.walls[start]);
    for (const ring of flood.rings()) {
      if (rings.length * starts.length >= MOST_TURNS) return undefined;
      rings.push(ring);
      while (outside.length > 0 && flood.hasReached(outside[outside.length - 1])) outside.pop();
      if (outside.length === 0) break;
      cells += ring.length;
      if (slices.isSpent(cells)) yield;
    }
    // The cells beyond the last ring are at least this far.
    nearest.fill(rings.length);
    let written = 0;
    for (const [distance, ring] of rings.entries()) {
      for (const cell of ring) nearest[cell] = distance;
      written += ring.length;
      if (slices.isSpent(cells + written)) yield;
    }
    // No ring reaches a unit under a wall, and no step leads there.
    for (const start of starts) if (grid.walls[start]) nearest[start] = 0;
    flow.work += Math.ceil((cells + homes.length + grid.size / CELLS_PER_WORK) / CELLS_PER_WORK);

    // Farthest first is the quickest order.
    const queue = starts.toSorted((a, b) => nearest[b] - nearest[a] || a - b);
    for (const [added, start] of queue.entries()) {
      const before = flow.work;
      if (!(yield* flow.add(start, this.#mostWork))) return undefined;
      // Later units take no less work than earlier ones, so a hopeless search shows early.
      if (flow.work + ((flow.work - before) * (queue.length - added - 1)) / 2 > this.#mostWork) return undefined;
      if (flow.sliceSpent()) yield;
    }
    return flow;
  }

  /**
   * Searches every way to clear the flow of routes that pass parked units. `idleCost` is the idle units' cost so far.
   */
  *#branch(flow: Flow, idleCost: number, depth: number): Search {
    while (this.#limit >= this.bound && flow.turns + idleCost <= this.#limit) {
      this.#cutShort ||= flow.work > this.#mostWork || depth > DEEPEST_BRANCH;
      if (this.#cutShort) return;
      if (flow.sliceSpent()) yield;
      const routes = this.#goals.map((_, goal) => flow.route(goal));
      const violation = this.#findViolation(flow, routes);
      if (!violation) {
        this.paths = yield* uncrossed(this.#grid, routes);
        this.#limit = flow.turns + idleCost - 1;
        return;
      }
      const { cell, turn, isForbidden } = violation;
      const home = flow.homeAt(cell);
      const idleUnit = home - routes.length;
      const { changes } = flow;
      if (isForbidden) {
        if (yield* flow.divert(cell, turn, this.#limit - idleCost, this.#mostWork)) continue;
        this.#cutShort ||= flow.work > this.#mostWork;
        return;
      }
      if (idleUnit < 0) {
        flow.limit(flow.closes, home, turn - 1);
        yield* this.#branch(flow, idleCost, depth + 1);
        flow.rewind(changes);
        flow.limit(flow.opens, home, turn);
        continue;
      }
      const back = this.#returns[idleUnit];
      const idleCostIfPassed = idleCost + turn + 1 - (back === 0 ? -this.#idle[idleUnit].parkedFor : back);
      flow.limit(flow.closes, home, turn);
      if (flow.turns + idleCostIfPassed > this.#limit) continue;
      yield* this.#branch(flow, idleCost, depth + 1);
      flow.rewind(changes);
      this.#returns[idleUnit] = turn + 1;
      yield* this.#branch(flow, idleCostIfPassed, depth + 1);
      this.#returns[idleUnit] = back;
      return;
    }
  }

  /** A move that breaks a limit of the flow, or else the one out of a cell where a unit has been parked longest. */
  #findViolation(flow: Flow, routes: readonly Path[]): Violation | undefined {
    let worst: Violation | undefined;
    let longest = -1;
    for (const [goal, route] of routes.entries()) {
      const arrival = route.length - 1;
      for (let turn = 0; turn < arrival; turn++) {
        const cell = route[turn];
        const home = flow.homeAt(cell);
        if (home < 0 || home >= routes.length + this.#idle.length) continue;
        if (turn >= flow.closes[home]) return { cell, turn, isForbidden: true };
        const takenFrom = home < routes.length ? routes[home].length : this.#returns[home - routes.length];
        if (turn - takenFrom <= longest) continue;
        longest = turn - takenFrom;
        worst = { cell, turn, isForbidden: false };
      }
      if (arrival < flow.opens[goal] || arrival > flow.closes[goal]) {
        return { cell: route[arrival], turn: arrival, isForbidden: true };
      }
    }
    return worst;
  }
}

/** Two units that would swap or cross trade the rest of their routes instead, which holds the same cells each turn. */
function* uncrossed(grid: Grid, routes: number[][]): Search<Path[]> {
  const slices = new Slices(STEPS_PER_SLICE);
  const crossing = new Map<number, number[]>();
  for (let turn = 1; routes.some((route) => turn < route.length); turn++) {
    if (slices.isSpent(turn * routes.length)) yield;
    crossing.clear();
    for (let at = 0; at < routes.length; at++) {
      const route = routes[at];
      if (turn >= route.length) continue;
      const halfway = midpoint(grid.width, route[turn - 1], route[turn]);
      const other = crossing.get(halfway);
      crossing.set(halfway, route);
      if (!other) continue;
      const rest = route.splice(turn);
      route.push(...other.splice(turn, other.length, ...rest));
      // The two new steps may cross others.
      crossing.clear();
      at = -1;
    }
  }
  return routes.map(trimmed);
}
