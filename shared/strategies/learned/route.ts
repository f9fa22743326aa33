import type { Search } from "../../search/search.ts";
import type { Guide } from "../../solvers/lacam/pibt.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { PADDING } from "./settings.ts";
import type { TollSearch } from "./toll-search.ts";
import { STEP_COST, type Traffic } from "./traffic.ts";

export const NO_STEP = -1;

/** The cost from a cell that the search did not reach. No real cost comes near it. */
const UNKNOWN = 1e9;
/** Flows are multiples of this, so adding and taking them away leaves no rounding error behind. */
const FLOW_GRAIN = 2 ** -14;

/** One unit's costs to its goal under the tolls, and its cheapest way there, which counts in the traffic's flows. */
export class Route implements Guide {
  /** The turn on which it was found. */
  foundAt = 0;
  readonly #grid: Grid;
  readonly #traffic: Traffic;
  readonly #table: Int32Array;
  /** The steps still to take, last first. */
  readonly #steps: number[] = [];
  #flow = 0;
  #origin = 0;
  #exactBelow = 0;

  constructor(grid: Grid, traffic: Traffic) {
    this.#grid = grid;
    this.#traffic = traffic;
    this.#table = new Int32Array(grid.size);
  }

  from(cell: number): number {
    const entry = this.#table[cell];
    return entry === 0 ? UNKNOWN : entry - 1;
  }

  /** Whether the costs around a cell are known. */
  covers(cell: number): boolean {
    const entry = this.#table[cell];
    return entry !== 0 && entry - 1 + STEP_COST * this.#grid.openDistance(cell, this.#origin) < this.#exactBelow;
  }

  /** Searches afresh, from floor that has a way to the goal. If it is dropped half way, it covers nothing. */
  *find(search: TollSearch, start: number, goal: number): Search {
    this.clear();
    this.#exactBelow = yield* search.run(this.#table, goal, start);
    this.#origin = start;
    const { offsets, moves } = this.#grid;
    const steps = this.#steps;
    for (let cell = start; cell !== goal;) {
      const direction = this.bestDirection(cell);
      cell += offsets[direction];
      steps.push(cell * moves + direction);
    }
    steps.reverse();
    this.#flow = FLOW_GRAIN * Math.ceil(1 / (steps.length + PADDING) / FLOW_GRAIN);
    for (const step of steps) this.#traffic.addFlow(step, this.#flow);
  }

  /** The cost to the goal by way of one step, at that step's present toll. */
  through(to: number, direction: number): number {
    return this.from(to) + STEP_COST + this.#traffic.tolls[to * this.#grid.moves + direction];
  }

  /** The cheapest step that brings the goal nearer, or `NO_STEP` if new walls have left none. */
  bestDirection(cell: number): number {
    const { exits, offsets } = this.#grid;
    const here = this.from(cell);
    let best = NO_STEP;
    let least = UNKNOWN;
    for (let ways = exits[cell]; ways !== 0; ways &= ways - 1) {
      const direction = lowestBit(ways);
      const to = cell + offsets[direction];
      const cost = this.through(to, direction);
      if (cost >= least || this.from(to) >= here) continue;
      least = cost;
      best = direction;
    }
    return best;
  }

  /** Takes the steps that a unit has left behind out of the flows. */
  advance(cell: number): void {
    const steps = this.#steps;
    const { moves } = this.#grid;
    const here = this.#table[cell];
    while (steps.length > 0 && this.#table[(steps[steps.length - 1] / moves) | 0] >= here) {
      this.#traffic.addFlow(steps.pop() as number, -this.#flow);
    }
  }

  /** Whether a wall has fallen on the way. */
  get barred(): boolean {
    const { exits, offsets, moves } = this.#grid;
    return this.#steps.some((step) => !((exits[((step / moves) | 0) - offsets[step % moves]] >> (step % moves)) & 1));
  }

  clear(): void {
    for (const step of this.#steps) this.#traffic.addFlow(step, -this.#flow);
    this.#steps.length = 0;
    this.#exactBelow = 0;
  }
}
