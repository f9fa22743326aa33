// What a lane has learned of its traffic, as a toll on each step. Tolls for going against the planned flow and through
// crowded cells follow Chen, Harabor, Li and Stuckey, "Traffic Flow Optimisation for Lifelong Multi-Agent Path
// Finding". Training their weights follows Zang et al., "Online Guidance Graph Optimization for Lifelong Multi-Agent
// Path Finding".

import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { DISCOUNT, FADE_TURNS, FADED, LEARNING_RATE, LIGHT, MOST_FADED_CELLS } from "./settings.ts";
import type { Weights } from "./weights.ts";

/** What a step costs without a toll. Costs are whole numbers, so that A* can use buckets. */
export const STEP_COST = 8;
const HIGHEST_TOLL = 255;

/** For each straight direction, the one to its left. */
const LEFT_OF = [3, 2, 0, 1];

/** Whether a cell has at most two ways out. */
export function isNarrow(exits: number): boolean {
  const others = exits & (exits - 1);
  return (others & (others - 1)) === 0;
}

/** Steps are numbered by the cell that they enter: `cell * moves + direction`. With no traffic, there are no tolls. */
export class Traffic {
  readonly tolls: Uint8Array;
  /** For each cell, the longest delay on a step into it: 0 for none, 128 for a turn, and never past 255. */
  readonly heat: Uint8Array;
  readonly #grid: Grid;
  readonly #weights: Weights["toll"];
  /** The turns that a unit loses, on average, between meaning to take a step and taking it. */
  readonly #delays: Float32Array;
  /** How many units a turn have taken each step lately. */
  readonly #seen: Float32Array;
  /** How many units a turn will take each step, if all keep to their routes. */
  readonly #flows: Float32Array;
  #nextToFade = 0;

  static bytesFor({ size, moves }: Grid): number {
    return size * (1 + moves * (1 + 3 * Float32Array.BYTES_PER_ELEMENT));
  }

  constructor(grid: Grid, weights: Weights["toll"]) {
    const steps = grid.size * grid.moves;
    this.tolls = new Uint8Array(steps);
    this.heat = new Uint8Array(grid.size);
    this.#grid = grid;
    this.#weights = weights;
    this.#delays = new Float32Array(steps);
    this.#seen = new Float32Array(steps);
    this.#flows = new Float32Array(steps);
  }

  /** TD(0): a unit that meant to take a step either took it, or lost turns and has the step still ahead of it. */
  learn(step: number, turnsLost: number): void {
    const estimate = this.#delays[step];
    const target = turnsLost === 0 ? 0 : turnsLost + DISCOUNT * estimate;
    this.#delays[step] += LEARNING_RATE * (target - estimate);
    if (turnsLost === 0) this.#seen[step] += (1 - FADED) / FADE_TURNS;
  }

  /** Adds to the planned flow on a step, or takes from it. */
  addFlow(step: number, flow: number): void {
    this.#flows[step] += flow;
    this.#price((step / this.#grid.moves) | 0);
  }

  /** The planned flow into a cell, from all sides. */
  flowInto(cell: number): number {
    const { moves } = this.#grid;
    let flow = 0;
    for (let step = cell * moves; step < (cell + 1) * moves; step++) flow += this.#flows[step];
    return flow;
  }

  /** Lets a turn pass. Estimates fade, or else a step that once was slow would never be tried again. */
  fade(): void {
    const { size, moves } = this.#grid;
    const delays = this.#delays;
    let cell = this.#nextToFade;
    for (let left = Math.min(Math.ceil(size / FADE_TURNS), MOST_FADED_CELLS); left > 0; left--) {
      let longest = 0;
      for (let step = cell * moves; step < (cell + 1) * moves; step++) {
        delays[step] *= FADED;
        this.#seen[step] *= FADED;
        if (delays[step] > longest) longest = delays[step];
      }
      this.heat[cell] = (256 * longest) / (longest + 1);
      this.#price(cell);
      if (++cell === size) cell = 0;
    }
    this.#nextToFade = cell;
  }

  /** Sets the tolls on the steps into a cell. */
  #price(cell: number): void {
    const { moves, exits, offsets, width } = this.#grid;
    const weights = this.#weights;
    const flows = this.#flows;
    const sides = exits[cell];
    const crowd = this.flowInto(cell) / LIGHT;
    const inUse = crowd / (crowd + 0.5);
    const y = (cell / width) | 0;
    const x = cell - y * width;
    for (let ways = sides; ways !== 0; ways &= ways - 1) {
      const back = lowestBit(ways);
      const direction = back ^ 1;
      const from = cell + offsets[back];
      const step = cell * moves + direction;
      const against = flows[from * moves + back] / LIGHT;
      let toll =
        0.5 * weights.delay * this.#delays[step] +
        (0.5 * weights.seenAgainst * this.#seen[from * moves + back]) / LIGHT +
        0.5 * weights.against * Math.sqrt(against) +
        0.3 * weights.crossing * (crowd - flows[step] / LIGHT) +
        0.05 * weights.crowd * crowd * crowd;
      if (isNarrow(sides) || isNarrow(exits[from])) toll += weights.againstNarrow * against;
      if (direction < 4) {
        // Two conventions that give lanes a head start: rows and columns alternate in direction, and units keep to one
        // side.
        const left = LEFT_OF[direction];
        if (((direction < 2 ? y : x) & 1) !== (direction & 1)) toll += 0.5 * weights.grain * inUse;
        if (!((sides >> left) & 1) && (sides >> (left ^ 1)) & 1) toll += 0.5 * weights.keepRight * inUse;
      }
      this.tolls[step] = Math.max(0, Math.min(HIGHEST_TOLL, STEP_COST * toll + 0.5));
    }
  }
}
