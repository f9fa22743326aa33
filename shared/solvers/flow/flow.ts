// A minimum-cost flow over time (Yu and LaValle 2013): units of period 1 that may take each other's goals, one unit a
// cell and turn, at the least sum of arrival turns. A unit leaves the flow when it arrives, so by itself the flow lets
// others walk through parked units. It is solved by successive shortest paths, on vertices that are made as the search
// meets them, under potentials that start from the distance to the nearest goal.
import FlatQueue from "flatqueue";
import { grownInSlices } from "../../search/grown.ts";
import { finish, type Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { WAIT } from "../../world/rules.ts";
import { indexOf, LOCATION, SpaceTime, TURN } from "../lazy-cbs/space-time.ts";
import { POTENTIALS_PER_SLICE, WORK_PER_SLICE } from "./settings.ts";

/** The largest sum of turns. Up to it, weights are exact, and all the tie-breaks together weigh less than one turn. */
export const MOST_TURNS = 2 ** 16;
const TURN_WEIGHT = 2 ** 33;
/** The first tie-break keeps routes off the cells where units outside the flow stay. */
const AVOIDED_WEIGHT = 2 ** 14;

/** The square is the second tie-break. It evens out the arrivals, which sends the front units deepest. */
const arrivalWeight = (turn: number): number => turn * TURN_WEIGHT + turn * turn;

export class Flow {
  /** By goal: the first turn at which its unit may arrive. */
  readonly opens: Int32Array;
  /** By home: the turn by which its unit has arrived. From then on, no move leads out of its cell. */
  readonly closes: Int32Array;
  /** Vertices searched so far. */
  work = 0;

  readonly #grid: Grid;
  readonly #space: SpaceTime;
  readonly #nearest: Uint16Array;
  /** By cell: one more than its index among the homes, or 0. */
  readonly #homes: Uint16Array;
  /** By goal: the vertex at which its unit arrives, or 0. */
  readonly #arrivals: Int32Array;
  // These are by vertex, through `indexOf`.
  /** The vertex from which a unit comes to it, or 0. */
  #before = new Int32Array(1024);
  /** A lower bound on the weight from there to a goal. Each search raises it where it has been. */
  #potentials = new Float64Array(1024);
  #keys = new Float64Array(1024);
  /** `stamp` if the present search has reached it, and one more once it has settled it. */
  #marks = new Int32Array(1024);
  #parents = new Int32Array(1024);
  /** How the search left the parent: for a vertex, for the complement of a goal, or 0 for back along its route. */
  #vias = new Int32Array(1024);

  readonly #slices = new Slices(WORK_PER_SLICE);
  #stamp = 0;
  #source = 0;
  #key = 0;
  #end = { key: 0, parent: 0, via: 0 };
  readonly #open = new FlatQueue<number>();
  /** Open vertices whose key is the present one. Most are, and a stack is cheaper than a heap. */
  readonly #level: number[] = [];
  /** What undoes each change so far. */
  readonly #undoLog: (() => void)[] = [];

  /**
   * `homes` are the cells on which some unit ends: the flow's goals, then those of other units. `nearest` is a lower
   * bound on each cell's steps to a goal, which falls by at most one with a step.
   */
  constructor(grid: Grid, homes: readonly number[], goalCount: number, nearest: Uint16Array) {
    this.#grid = grid;
    this.#space = new SpaceTime(grid);
    this.#nearest = nearest;
    this.#homes = new Uint16Array(grid.size);
    for (const [home, cell] of homes.entries()) this.#homes[cell] = home + 1;
    this.#arrivals = new Int32Array(goalCount);
    this.opens = new Int32Array(goalCount);
    this.closes = new Int32Array(homes.length).fill(MOST_TURNS);
  }

  /** The sum of the arrival turns. */
  get turns(): number {
    return this.#arrivals.reduce((sum, vertex) => sum + this.#space.fields[vertex + TURN], 0);
  }

  /** Whether it is time to yield. */
  sliceSpent(): boolean {
    return this.#slices.isSpent(this.work);
  }

  /** A mark to `rewind` to. */
  get changes(): number {
    return this.#undoLog.length;
  }

  rewind(changes: number): void {
    while (this.#undoLog.length > changes) this.#undoLog.pop()?.();
  }

  /** Changes a value in `opens` or `closes`. Routes that break the new limit stay until they are diverted. */
  limit(limits: Int32Array, home: number, turn: number): void {
    const old = limits[home];
    limits[home] = turn;
    this.#undoLog.push(() => {
      limits[home] = old;
    });
  }

  /** The index of the home on a cell, or -1. */
  homeAt(cell: number): number {
    return this.#homes[cell] - 1;
  }

  /** The cells of the unit that arrives at a goal, by turn. Two such routes may swap or cross. */
  route(goal: number): number[] {
    const cells: number[] = [];
    for (let vertex = this.#arrivals[goal]; vertex !== 0; vertex = this.#before[indexOf(vertex)]) {
      cells.push(this.#space.fields[vertex + LOCATION]);
    }
    this.work += cells.length >> 3;
    return cells.reverse();
  }

  /** Adds a unit, and moves the others as that needs. False if the sum or the work would pass its limit. */
  add(start: number, mostWork: number): Search<boolean> {
    const source = this.#vertexAt(start, 0);
    return this.#augment(source, (MOST_TURNS - this.turns) * TURN_WEIGHT - this.#potentials[indexOf(source)], mostWork);
  }

  /** Finds another way on for the unit on a cell at a turn, whose next move breaks a limit. False as for `add`. */
  divert(cell: number, turn: number, mostTurns: number, mostWork: number): Search<boolean> {
    return this.#augment(this.#vertexAt(cell, turn), (mostTurns + 1 - this.turns) * TURN_WEIGHT, mostWork);
  }

  *#augment(source: number, mostKey: number, mostWork: number): Search<boolean> {
    this.#stamp += 2;
    this.#source = source;
    this.#key = 0;
    this.#end = { key: mostKey, parent: 0, via: 0 };
    this.#open.clear();
    this.#level.length = 0;
    this.#level.push(source);
    this.#keys[indexOf(source)] = 0;
    this.#marks[indexOf(source)] = this.#stamp;
    const settled: number[] = [];
    while (!this.#settle(settled)) {
      if (this.work > mostWork) return false;
      yield;
      if (!this.#space.isNearlyFull) continue;
      yield* this.#space.grow();
      yield* this.#grow();
    }
    let { parent, via } = this.#end;
    if (parent === 0) return false;

    const rises: number[] = [];
    for (let first = 0; first < settled.length; first += POTENTIALS_PER_SLICE) {
      if (first > 0) yield;
      this.#raise(settled, rises, first, Math.min(first + POTENTIALS_PER_SLICE, settled.length));
    }
    this.#undoLog.push(() => this.#lower(settled, rises));
    for (; parent !== source; [parent, via] = [this.#parents[indexOf(parent)], this.#vias[indexOf(parent)]]) {
      this.#follow(parent, via);
    }
    this.#follow(source, via);
    return true;
  }

  /** Raises the potentials of some settled vertices after a search, and notes by how much. */
  #raise(indexes: readonly number[], rises: number[], first: number, end: number): void {
    for (let at = first; at < end; at++) {
      rises[at] = this.#end.key - this.#keys[indexes[at]];
      this.#potentials[indexes[at]] += rises[at];
    }
  }

  #lower(indexes: readonly number[], rises: readonly number[]): void {
    for (let at = 0; at < indexes.length; at++) this.#potentials[indexes[at]] -= rises[at];
  }

  #follow(vertex: number, via: number): void {
    const index = via < 0 ? ~via : indexOf(via || vertex);
    const links = (): Int32Array => (via < 0 ? this.#arrivals : this.#before);
    const old = links()[index];
    links()[index] = via === 0 ? 0 : vertex;
    this.#undoLog.push(() => {
      links()[index] = old;
    });
  }

  /** Runs Dijkstra's search for a slice of time. True once it is over. */
  #settle(settled: number[]): boolean {
    while (!this.sliceSpent()) {
      if (this.#level.length === 0) {
        if (this.#open.length === 0) return true;
        this.#key = this.#open.peekValue() as number;
        this.#level.push(this.#open.pop() as number);
      }
      if (this.#key >= this.#end.key) return true;
      const vertex = this.#level.pop() as number;
      if (this.#marks[indexOf(vertex)] > this.#stamp) continue;
      this.#marks[indexOf(vertex)]++;
      settled.push(indexOf(vertex));
      this.#expand(vertex);
      this.work++;
    }
    return false;
  }

  /** The search stands where a unit leaves a vertex. Entering a held vertex follows the residual edge back from it. */
  #expand(vertex: number): void {
    const cell = this.#space.fields[vertex + LOCATION];
    const turn = this.#space.fields[vertex + TURN];
    const spent = this.#key - this.#potentials[indexOf(vertex)];
    const before = this.#before[indexOf(vertex)];
    if (before !== 0) this.#reach(before, spent - this.#penalty(cell), vertex, 0);
    const home = this.homeAt(cell);
    if (home >= 0) {
      const isOpen = home < this.opens.length && turn >= this.opens[home] && turn <= this.closes[home];
      const holder = isOpen ? this.#arrivals[home] : vertex;
      const refund = arrivalWeight(this.#space.fields[holder + TURN]);
      if (holder !== vertex) this.#reach(holder, spent + arrivalWeight(turn) - refund, vertex, ~home);
      if (turn >= this.closes[home]) return;
    }
    const { exits, offsets } = this.#grid;
    for (let ways = exits[cell] | (1 << WAIT); ways !== 0; ways &= ways - 1) {
      const nextCell = cell + offsets[lowestBit(ways)];
      const next = this.#vertexAt(nextCell, turn + 1);
      const holder = this.#before[indexOf(next)];
      if (holder === 0) this.#reach(next, spent + this.#penalty(nextCell), vertex, next);
      else if (holder !== vertex) this.#reach(holder, spent, vertex, next);
    }
  }

  /**
   * The search ends at a free goal, whose holder is vertex 0, or by making up for the move that the source gives up.
   */
  #reach(vertex: number, spent: number, parent: number, via: number): void {
    const key = vertex === 0 ? spent : spent + this.#potentials[indexOf(vertex)];
    if (key >= this.#end.key) return;
    if (vertex === 0 || vertex === this.#source) {
      this.#end = { key, parent, via };
      return;
    }
    const index = indexOf(vertex);
    if (this.#marks[index] >= this.#stamp && this.#keys[index] <= key) return;
    this.#marks[index] = this.#stamp;
    this.#keys[index] = key;
    this.#parents[index] = parent;
    this.#vias[index] = via;
    if (key === this.#key) this.#level.push(vertex);
    else this.#open.push(vertex, key);
  }

  #penalty(cell: number): number {
    return this.#homes[cell] > this.#arrivals.length ? AVOIDED_WEIGHT : 0;
  }

  #vertexAt(cell: number, turn: number): number {
    return this.#space.find(cell, turn) || this.#create(cell, turn);
  }

  *#grow(): Search {
    this.#before = yield* grownInSlices(this.#before);
    this.#potentials = yield* grownInSlices(this.#potentials);
    this.#keys = yield* grownInSlices(this.#keys);
    this.#marks = yield* grownInSlices(this.#marks);
    this.#parents = yield* grownInSlices(this.#parents);
    this.#vias = yield* grownInSlices(this.#vias);
  }

  #create(cell: number, turn: number): number {
    const vertex = this.#space.at(cell, turn);
    if (indexOf(vertex) === this.#before.length) finish(this.#grow());
    this.#potentials[indexOf(vertex)] = arrivalWeight(turn + this.#nearest[cell]);
    return vertex;
  }
}
