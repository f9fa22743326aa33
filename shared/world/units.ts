// The units of a match, and what a turn does to them.
import type { Grid } from "./grid.ts";
import { GONE, makeUnit, type Unit } from "./instance.ts";
import { mayStep, restedAfter, WAIT } from "./rules.ts";
import { settle } from "./settle.ts";

/** In a turn's moves, beside the directions and `WAIT`: the unit leaves the board. */
export const LEAVE = 9;

const UNDER_WAY = -1;

/** Lists are by unit id. */
export interface UnitsState {
  /** Turns since the round began. */
  age: number;
  cells: number[];
  periods: number[];
  rested: number[];
  /** The goals that each unit has yet to reach, in order. */
  goals: (readonly number[])[];
  /** Where each unit stays after its goals, or `GONE` if it vanishes. No two are the same. */
  homes: number[];
  /** The age of each unit's last arrival, or -1 while it is under way. */
  arrivedAt: number[];
  waits: number;
  deliveries: number;
  pool?: JobPool<number[]>;
}

/** In delivery mode: the jobs that are open, and the units that have one. */
export interface JobPool<Carriers = Set<number>> {
  /** The seed of the next job. */
  drawn: number;
  open: [pickUp: number, dropOff: number][];
  carriers: Carriers;
  /** The cells that one turn's deal may search. A replay deals as its match did, so without a bound if this is absent. */
  budget?: number;
}

/** What one turn did to the units. */
export interface Advance {
  /** For each unit a direction, `WAIT` or `LEAVE`. */
  moves: Uint8Array;
  /** Units whose moves broke a rule, and that stood still instead. */
  held: number[];
  /** Units that reached a goal, and have a further one. */
  retargeted: number[];
}

/** One lane's copy of the units: where they are, where they are going and what they have cost. Lists are by unit id. */
export class Units {
  age: number;
  readonly cells: number[];
  readonly periods: number[];
  readonly rested: number[];
  /** The lists themselves never change, so copies share them. */
  readonly goals: (readonly number[])[];
  readonly homes: number[];
  readonly arrivedAt: number[];
  waits: number;
  deliveries: number;
  pool: JobPool | undefined;

  constructor(state: UnitsState | Units) {
    this.age = state.age;
    this.cells = [...state.cells];
    this.periods = [...state.periods];
    this.rested = [...state.rested];
    this.goals = [...state.goals];
    this.homes = [...state.homes];
    this.arrivedAt = [...state.arrivedAt];
    this.waits = state.waits;
    this.deliveries = state.deliveries;
    this.pool = state.pool && { ...state.pool, open: [...state.pool.open], carriers: new Set(state.pool.carriers) };
  }

  static empty(): Units {
    const lists = { cells: [], periods: [], rested: [], goals: [], homes: [], arrivedAt: [] };
    return new Units({ age: 0, ...lists, waits: 0, deliveries: 0 });
  }

  save(): UnitsState {
    const copy = new Units(this);
    return { ...copy, pool: copy.pool && { ...copy.pool, carriers: [...copy.pool.carriers] } };
  }

  /** Whether a unit takes part in the next turn. One that vanishes shows on its goal for a turn, but does not. */
  isOnBoard(unit: number): boolean {
    return this.cells[unit] >= 0 && (this.homes[unit] !== GONE || this.goals[unit].length > 0);
  }

  ids(): number[] {
    const ids: number[] = [];
    for (let unit = 0; unit < this.cells.length; unit++) if (this.isOnBoard(unit)) ids.push(unit);
    return ids;
  }

  /** The cell that a unit is heading for, or standing on for good. */
  target(unit: number): number {
    return this.goals[unit].length > 0 ? this.goals[unit][0] : this.homes[unit];
  }

  hasArrived(unit: number): boolean {
    return this.arrivedAt[unit] !== UNDER_WAY;
  }

  get allArrived(): boolean {
    return !this.pool && !this.arrivedAt.includes(UNDER_WAY);
  }

  /** Whether some unit has a goal beyond its next. */
  get endless(): boolean {
    const goesOn = (goals: readonly number[], unit: number): boolean =>
      goals.length > 1 || (goals.length === 1 && this.homes[unit] !== GONE && this.homes[unit] !== goals[0]);
    return this.pool !== undefined || this.goals.some(goesOn);
  }

  /** The sum of last arrivals, with the present turn for each unit that is under way. */
  get cost(): number {
    let cost = 0;
    for (const turn of this.arrivedAt) cost += turn === UNDER_WAY ? this.age : turn;
    return cost;
  }

  get lastArrival(): number {
    return this.arrivedAt.reduce((last, turn) => Math.max(last, turn), 0);
  }

  /** A unit as solvers see it. A plan's cost for all of them, added to `cost`, is the round's cost. */
  unit(unit: number): Unit {
    const goal = this.target(unit);
    const passes = this.goals[unit].length > 1 || goal !== this.homes[unit];
    const parkedFor = this.hasArrived(unit) ? this.age - this.arrivedAt[unit] : 0;
    return makeUnit(this.cells[unit], goal, this.periods[unit], this.rested[unit], passes, parkedFor);
  }

  /** Puts a unit on the board, or takes one off it with `GONE`. Follow it with `send`. */
  place(unit: number, cell: number, period: number): void {
    this.cells[unit] = cell;
    this.periods[unit] = period;
    this.rested[unit] = 0;
    this.arrivedAt[unit] = 0;
  }

  /** Gives a unit its goals, and the cell that it stays on after them, or `GONE` if it vanishes. */
  send(unit: number, goals: readonly number[], home: number): void {
    this.goals[unit] = goals;
    this.homes[unit] = home;
    this.pool?.carriers.delete(unit);
    this.#noteArrival(unit);
  }

  /** Adds a goal behind a unit's others. A delivery among them becomes part of the order, which is never dropped. */
  queue(unit: number, goal: number, home: number): void {
    if (this.goals[unit].length === 0) this.send(unit, [goal], home);
    else [this.goals[unit], this.homes[unit]] = [[...this.goals[unit], goal], home];
    this.pool?.carriers.delete(unit);
  }

  /** Starts counting afresh, for a new round. */
  restart(): void {
    this.age = this.waits = this.deliveries = 0;
    for (let unit = 0; unit < this.cells.length; unit++) if (this.hasArrived(unit)) this.arrivedAt[unit] = 0;
  }

  /** Plays one turn under the rules. `wanted` holds each unit's next cell, and is left holding the cells reached. */
  advance(grid: Grid, wanted: Int32Array): Advance {
    const { cells, periods, rested } = this;
    const early: number[] = [];
    for (let unit = 0; unit < cells.length; unit++) {
      if (!this.isOnBoard(unit)) wanted[unit] = GONE;
      else if (wanted[unit] !== cells[unit] && (wanted[unit] === GONE || !mayStep(periods[unit], rested[unit]))) {
        wanted[unit] = cells[unit];
        early.push(unit);
      }
    }
    const held = [...early, ...settle(grid, cells, wanted)];
    const moves = new Uint8Array(cells.length).fill(WAIT);
    const retargeted: number[] = [];
    this.age++;
    for (let unit = 0; unit < cells.length; unit++) {
      const stepped = wanted[unit] !== cells[unit];
      if (stepped) moves[unit] = wanted[unit] === GONE ? LEAVE : grid.direction(cells[unit], wanted[unit]);
      else if (!this.hasArrived(unit) && mayStep(periods[unit], rested[unit])) this.waits++;
      cells[unit] = wanted[unit];
      if (cells[unit] === GONE) continue;
      rested[unit] = restedAfter(periods[unit], rested[unit], stepped);
      if (this.#noteArrival(unit) && !this.hasArrived(unit)) retargeted.push(unit);
    }
    return { moves, held, retargeted };
  }

  /** Whether a turn of waits would change nothing that `rest` does not. */
  get canRest(): boolean {
    const settled = (cell: number, unit: number): boolean =>
      cell === GONE || (this.isOnBoard(unit) && this.goals[unit][0] !== cell);
    return !this.pool && this.cells.every(settled);
  }

  /** Whether some unit has yet to wait out its period. */
  get resting(): boolean {
    return this.rested.some((rested, unit) => this.cells[unit] !== GONE && !mayStep(this.periods[unit], rested));
  }

  /** Lets turns pass in which nothing happens. */
  rest(turns: number): void {
    this.age += turns;
    for (let unit = 0; unit < this.cells.length; unit++) {
      this.rested[unit] = Math.min(this.rested[unit] + turns, this.periods[unit] - 1);
    }
  }

  /** Notes a unit's arrival or departure. Returns whether it has just reached a goal. */
  #noteArrival(unit: number): boolean {
    const cell = this.cells[unit];
    const reached = this.goals[unit].length > 0 && this.goals[unit][0] === cell;
    if (reached) {
      this.goals[unit] = this.goals[unit].slice(1);
      if (!this.pool) this.deliveries++;
    }
    const arrived = this.goals[unit].length === 0 && (this.homes[unit] === GONE || this.homes[unit] === cell);
    if (!arrived) this.arrivedAt[unit] = UNDER_WAY;
    else if (!this.hasArrived(unit)) this.arrivedAt[unit] = this.age;
    return reached;
  }
}
