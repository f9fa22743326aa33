// Safe interval path planning (Phillips and Likhachev 2011): A* for one unit, whose states are the spans of turns for
// which a cell is free. It finds the earliest arrival that keeps clear of every reservation, or that there is none.
//
// Two options give up "earliest". With a `penalty`, other units are soft obstacles (as in SIPPS, Li et al. 2022): the
// path may collide with them at a price, which picks out the few that are worth replanning. With `epsilon` it is
// weighted A*, and searches far less in a crowd.
import { type Path, turnsFor, type Unit } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import { BucketQueue } from "./bucket-queue.ts";
import { type DistanceField, UNREACHABLE } from "./distances.ts";
import { grown } from "./grown.ts";
import {
  CLOSES,
  ENTRANT,
  FOREVER,
  LEAVER,
  NOBODY,
  OPENS,
  type Reservations,
  STRIDE,
  UNVISITED,
} from "./reservations.ts";
import type { Search } from "./search.ts";
import { EFFORT_GRAIN, EXPANSIONS_PER_PAUSE, KEYS_PER_TURN } from "./settings.ts";

export interface RouteOptions {
  /** The most that the arrival turn and the penalties may add up to. */
  latest?: number;
  /** The price, in turns, of colliding with a unit. At 0, the default, no collision is allowed. */
  penalty?: number;
  /** Whether a parked unit costs only the penalty, and not also the turns that it would lose by arriving again. */
  flatPenalty?: boolean;
  /** The path may take up to `1 + epsilon` times as long as the best. Default 0. */
  epsilon?: number;
  /** About the most expansions to try before giving up. */
  effort?: number;
}

/** The open list is an array, which bounds its keys. Past these limits paths are still legal, but may not be best. */
const HIGHEST_PENALTY = 1 << 12;
const HIGHEST_KEY = 1 << 20;

const CELL = 0;
const INTERVAL = 1;
const ARRIVAL = 2;
const PAID = 3;
const PARENT = 4;
const STATE = 5;
const NODE_SIZE = 6;
/** With its link in the open list, and room to grow. */
const BYTES_PER_NODE = 2 * 4 * (NODE_SIZE + 1);

const PAUSED = -1;
const FAILED = 0;

/** Searches around one table, a unit at a time. The table must not change while a search is under way. */
export class SafeIntervalSearch {
  expansions = 0;
  /** For each unit, what colliding with it costs on top of the penalty. */
  extraPenalties = new Int32Array(0);
  readonly table: Reservations;
  #units: readonly Unit[] = [];
  #mostNodes = 0;
  readonly #open = new BucketQueue();
  #nodes: Int32Array = new Int32Array(128 * NODE_SIZE);
  #count = 0;
  /**
   * For each state, its least arrival plus penalties, above `#base`. Older marks are lower, so nothing needs clearing.
   */
  #marks = new Int32Array(0);
  #base = 0;
  #highestMark = 0;
  #pauseAt = EXPANSIONS_PER_PAUSE;
  #shuffle = 0;

  #period = 1;
  #latest = 0;
  #penalty = 0;
  #flatPenalty = false;
  /** No route costs less. Keys count from it. */
  #leastCost = 0;
  /** What each step still to go adds to a key, and the most that they may add. */
  #keyPerStep = 0.5;
  #mostStepKeys = 0;

  constructor(table: Reservations) {
    this.table = table;
  }

  /** With the table's. */
  get bytes(): number {
    return this.table.bytes + this.#marks.byteLength + this.#nodes.byteLength;
  }

  /** Starts afresh, for the units that the table now numbers. A search that outgrows `memoryBytes` finds nothing. */
  reset(units: readonly Unit[], seed = 0, memoryBytes = 2 ** 26): void {
    this.#units = units;
    this.extraPenalties = new Int32Array(units.length);
    this.expansions = 0;
    this.#pauseAt = EXPANSIONS_PER_PAUSE;
    this.#shuffle = seed | 0;
    this.#mostNodes = Math.min(memoryBytes / BYTES_PER_NODE, FOREVER) | 0;
  }

  /** A path for a unit that is not in the table. */
  *find(unit: Unit, field: DistanceField, options: RouteOptions = {}): Search<Path | undefined> {
    const limit = this.expansions + (options.effort ?? FOREVER);
    this.#begin(unit, field, options);
    for (;;) {
      const node = this.#expand(unit, field);
      if (node !== PAUSED) return node === FAILED ? undefined : this.#pathTo(node);
      this.#pauseAt = this.expansions + EXPANSIONS_PER_PAUSE;
      if (this.expansions >= limit && this.expansions % EFFORT_GRAIN === 0) return undefined;
      yield;
    }
  }

  #begin(
    unit: Unit,
    field: DistanceField,
    { latest = FOREVER, penalty = 0, flatPenalty = false, epsilon = 0 }: RouteOptions,
  ): void {
    const table = this.table;
    const states = table.grid.size + (table.pool.length >> 1) + 1;
    if (this.#marks.length < states || this.#highestMark > FOREVER) {
      this.#marks = new Int32Array(states);
      this.#highestMark = 0;
    }
    this.#base = ++this.#highestMark;
    this.#count = 0;
    this.#open.clear();
    this.#period = unit.period;
    this.#latest = Math.min(table.now + latest, FOREVER - 1);
    this.#penalty = penalty;
    this.#flatPenalty = flatPenalty;
    const steps = field.from(unit.start);
    if (steps === UNREACHABLE) return;
    this.#leastCost = this.#soonestAtGoal(unit, table.now + turnsFor(steps, unit.period, unit.rested));
    if (this.#leastCost > this.#latest) return;
    const slope = Math.min(KEYS_PER_TURN * epsilon * unit.period, HIGHEST_KEY / 4 / (steps + 1));
    this.#keyPerStep = Math.max(slope, KEYS_PER_TURN / (steps + 1));
    this.#mostStepKeys = epsilon > 0 ? HIGHEST_KEY : KEYS_PER_TURN - 1;
    // A unit that has rested is as ready as one that arrived that many turns ago.
    this.#reach(unit.start, table.intervalAt(unit.start, table.now), table.now - unit.rested, 0, 0, steps);
  }

  /** A lower bound on arrival plus penalties, from the other units that visit the goal. */
  #soonestAtGoal({ goal, vanishes }: Unit, alone: number): number {
    const { pool } = this.table;
    const penalty = this.#penalty || FOREVER;
    let interval = this.table.intervalAt(goal, alone);
    if (vanishes) {
      while (pool[interval + OPENS] > pool[interval + CLOSES] && pool[interval + CLOSES] < FOREVER) interval += STRIDE;
      return Math.max(alone, Math.min(pool[interval + OPENS], alone + penalty));
    }
    let soonest = Math.max(alone, Math.min(pool[interval + OPENS], alone + penalty));
    while (pool[interval + CLOSES] < FOREVER) {
      interval += STRIDE;
      soonest = Math.min(soonest + penalty, pool[interval + OPENS]);
    }
    return soonest;
  }

  #expand({ goal, vanishes, period }: Unit, field: DistanceField): number {
    const table = this.table;
    const { pool, grid } = table;
    const { exits, offsets, moves } = grid;
    const latest = this.#latest;
    const penalty = this.#penalty;
    while (this.expansions < this.#pauseAt) {
      const node = this.#open.pop();
      if (node === 0 || this.#count > this.#mostNodes) return FAILED;
      const nodes = this.#nodes;
      const at = node * NODE_SIZE;
      const paid = nodes[at + PAID];
      if (this.#marks[nodes[at + STATE]] !== this.#base + spent(nodes[at + ARRIVAL], paid)) continue;
      this.expansions++;
      const cell = nodes[at + CELL];
      const here = nodes[at + INTERVAL];
      /** The turns at which a step from here may land. */
      const soonest = nodes[at + ARRIVAL] + period;
      const forced = pool[here + CLOSES] + 1;
      if (cell === goal) {
        if (vanishes || forced > FOREVER) return node;
        if (penalty > 0) this.#holdGoal(node);
      }
      const left = field.from(cell);
      // Out of a wall, a step may lead to the wrong side of it.
      if (soonest > forced || left === UNREACHABLE) continue;

      this.#shuffle = (Math.imul(this.#shuffle, 1664525) + 1013904223) | 0;
      const mirror = (this.#shuffle >>> 29) & (moves - 1);
      const open = exits[cell];
      for (let index = 0; index < moves; index++) {
        const direction = index ^ mirror;
        if (((open >> direction) & 1) === 0) continue;
        const next = cell + offsets[direction];
        const steps = field.fromNeighbour(next, left);
        const last = Math.min(forced, latest - paid - steps * period);
        if (soonest > last || steps === UNREACHABLE) continue;
        let there = table.intervalAt(next, soonest);
        if (penalty > 0 && (pool[there + OPENS] > soonest || pool[there + CLOSES] < soonest + period - 1)) {
          this.#collide(node, next, there, soonest, last, steps);
        }
        for (; pool[there + OPENS] <= last; there += STRIDE) {
          const opens = pool[there + OPENS];
          const closes = pool[there + CLOSES];
          const end = Math.min(closes, last);
          let arrival = Math.max(soonest, opens);
          if (direction >= 4) while (arrival <= end && table.crosser(cell, next, arrival) !== NOBODY) arrival++;
          if (arrival <= end) {
            const swaps = opens === forced && pool[there + LEAVER] === pool[here + ENTRANT];
            if (!swaps) this.#reach(next, there, arrival, paid, node, steps);
            else if (penalty > 0)
              this.#reach(next, there, arrival, paid + this.#penaltyBefore(there, arrival), node, steps);
          }
          if (closes >= last) break;
        }
      }
    }
    return PAUSED;
  }

  /** Steps onto a cell that another unit holds, and pays the penalty for colliding with it. */
  #collide(node: number, next: number, interval: number, soonest: number, last: number, steps: number): void {
    const { pool, now } = this.table;
    let arrival = soonest;
    if (pool[interval + OPENS] > arrival && pool[interval - STRIDE + CLOSES] < now) {
      // A slow unit cannot be pushed off its start before it is able to step.
      const { period, rested } = this.#units[pool[interval + LEAVER]];
      arrival = Math.max(arrival, now + period - rested);
    }
    let there = interval;
    while (pool[there + CLOSES] < arrival + this.#period - 1) there += STRIDE;
    if (arrival > last) return;
    this.#reach(
      next,
      there,
      arrival,
      this.#nodes[node * NODE_SIZE + PAID] + this.#penaltyBefore(there, arrival),
      node,
      steps,
    );
  }

  /** Stays on the goal for good, and pays for everyone who was to pass over it later. */
  #holdGoal(node: number): void {
    const { pool, now } = this.table;
    const nodes = this.#nodes;
    const at = node * NODE_SIZE;
    const arrival = Math.max(nodes[at + ARRIVAL], now);
    let interval = nodes[at + INTERVAL];
    let paid = nodes[at + PAID];
    while (pool[interval + CLOSES] < FOREVER) {
      interval += STRIDE;
      paid += this.#penaltyBefore(interval, arrival);
    }
    this.#reach(nodes[at + CELL], interval, arrival, paid, nodes[at + PARENT], 0);
  }

  /** The price of meeting, at a turn, the visit before an interval. A parked unit must arrive all over again. */
  #penaltyBefore(interval: number, turn: number): number {
    const { pool, now } = this.table;
    const unit = pool[interval + LEAVER];
    let penalty = this.#penalty + this.extraPenalties[unit];
    if (pool[interval + OPENS] > FOREVER && !this.#flatPenalty) {
      const parked = Math.max(pool[interval - STRIDE + CLOSES] + 1, now);
      penalty += Math.max(turn - parked, 0) + (parked === now ? this.#units[unit].parkedFor : 0);
    }
    return Math.min(penalty, HIGHEST_PENALTY);
  }

  #reach(cell: number, interval: number, arrival: number, paid: number, parent: number, steps: number): void {
    const total = paid + arrival + steps * this.#period;
    if (total > this.#latest) return;
    const state = interval === UNVISITED ? cell : this.table.grid.size + (interval >> 1);
    // Read as unsigned, the mark of an older search is larger than any.
    if ((this.#marks[state] - this.#base) >>> 0 <= spent(arrival, paid)) return;
    const mark = this.#base + spent(arrival, paid);
    this.#marks[state] = mark;
    if (mark > this.#highestMark) this.#highestMark = mark;
    const node = ++this.#count;
    const at = node * NODE_SIZE;
    if (at + NODE_SIZE > this.#nodes.length) this.#nodes = grown(this.#nodes);
    const nodes = this.#nodes;
    nodes[at + CELL] = cell;
    nodes[at + INTERVAL] = interval;
    nodes[at + ARRIVAL] = arrival;
    nodes[at + PAID] = paid;
    nodes[at + PARENT] = parent;
    nodes[at + STATE] = state;
    const late = Math.min(Math.max(total - this.#leastCost, 0), HIGHEST_KEY / KEYS_PER_TURN);
    this.#open.push(node, KEYS_PER_TURN * late + Math.min((steps * this.#keyPerStep) | 0, this.#mostStepKeys));
  }

  #pathTo(end: number): Path {
    const nodes = this.#nodes;
    const { now } = this.table;
    let turn = Math.max(nodes[end * NODE_SIZE + ARRIVAL], now);
    const path: number[] = [];
    for (let node = end; node !== 0; node = nodes[node * NODE_SIZE + PARENT]) {
      const arrival = Math.max(nodes[node * NODE_SIZE + ARRIVAL], now);
      for (; turn >= arrival; turn--) path.push(nodes[node * NODE_SIZE + CELL]);
    }
    return path.reverse();
  }
}

/** Never negative, though a unit that has rested arrives on its start before turn 0. */
function spent(arrival: number, paid: number): number {
  return arrival + paid + LIMITS.period;
}
