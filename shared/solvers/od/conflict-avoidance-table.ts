// Standley's conflict avoidance table and his illegal move table, as one: every unit's present path, by cell.
import { cellOn, type Instance, type Path } from "../../world/instance.ts";
import { diagonalSide, swapOrCross } from "../../world/rules.ts";

/** The weight of a conflict that the search must not have. It is more than any number of weights of 1. */
export const ILLEGAL = 1 << 16;

// A visit is a unit, a turn, and the next visit to the same cell.
const UNIT = 0;
const TURN = 1;
const NEXT = 2;

export class ConflictAvoidanceTable {
  readonly paths: Path[];
  /** What a conflict with each unit counts for: 0 while it is being planned, `ILLEGAL` while it is avoided, or 1. */
  readonly weights: Int32Array;
  /** The unit in the last conflict that was counted. */
  #lastMet = -1;
  readonly #instance: Instance;
  readonly #firstVisit: Int32Array;
  /** The index 0 ends a list. */
  readonly #visits: number[] = [0];
  readonly #spareVisits: number[] = [];

  constructor(instance: Instance) {
    this.#instance = instance;
    this.paths = instance.units.map(() => []);
    this.weights = new Int32Array(instance.units.length).fill(1);
    this.#firstVisit = new Int32Array(instance.grid.size);
  }

  set(unit: number, path: Path): void {
    const visits = this.#visits;
    for (const cell of this.paths[unit]) this.#forgetVisit(unit, cell);
    this.paths[unit] = path;
    for (let turn = 0; turn < path.length; turn++) {
      const visit = this.#spareVisits.pop() ?? visits.length;
      visits[visit + UNIT] = unit;
      visits[visit + TURN] = turn;
      visits[visit + NEXT] = this.#firstVisit[path[turn]];
      this.#firstVisit[path[turn]] = visit;
    }
  }

  /** The weighted conflicts of a move from `turn` to `turn + 1`. If it `parks`, later visitors count too. */
  count(from: number, to: number, turn: number, parks: boolean): number {
    const { grid, units } = this.#instance;
    const visits = this.#visits;
    let conflicts = 0;
    for (let visit = this.#firstVisit[to]; visit !== 0; visit = visits[visit + NEXT]) {
      const unit = visits[visit + UNIT];
      const when = visits[visit + TURN];
      const path = this.paths[unit];
      let hits: boolean;
      if (when > turn) hits = parks || when === turn + 1;
      else if (when === path.length - 1) hits = cellOn(path, turn + 1, units[unit].vanishes) === to;
      else hits = when === turn && swapOrCross(grid.width, from, to, to, path[turn + 1]);
      if (hits) conflicts += this.#weigh(unit);
    }
    const side = grid.moves === 4 ? 0 : diagonalSide(grid.width, from, to);
    if (side === 0) return conflicts;
    return (
      conflicts + this.#countCrossings(from + side, from, to, turn) + this.#countCrossings(to - side, from, to, turn)
    );
  }

  /** The first unit that a unit's path conflicts with, or -1. */
  firstConflict(unit: number): number {
    const path = this.paths[unit];
    const last = path.length - 1;
    this.weights[unit] = 0;
    this.#lastMet = -1;
    for (let turn = 0; turn < last && this.#lastMet < 0; turn++) this.count(path[turn], path[turn + 1], turn, false);
    if (this.#lastMet < 0 && !this.#instance.units[unit].vanishes) this.count(path[last], path[last], last, true);
    this.weights[unit] = 1;
    return this.#lastMet;
  }

  /** The weighted conflicts of a diagonal step with the units that leave a cell beside it. */
  #countCrossings(beside: number, from: number, to: number, turn: number): number {
    const visits = this.#visits;
    let conflicts = 0;
    for (let visit = this.#firstVisit[beside]; visit !== 0; visit = visits[visit + NEXT]) {
      const unit = visits[visit + UNIT];
      const path = this.paths[unit];
      if (visits[visit + TURN] !== turn || turn + 1 === path.length) continue;
      if (swapOrCross(this.#instance.grid.width, from, to, beside, path[turn + 1])) conflicts += this.#weigh(unit);
    }
    return conflicts;
  }

  #weigh(unit: number): number {
    if (this.weights[unit] > 0) this.#lastMet = unit;
    return this.weights[unit];
  }

  #forgetVisit(unit: number, cell: number): void {
    const visits = this.#visits;
    let previous = 0;
    let visit = this.#firstVisit[cell];
    while (visits[visit + UNIT] !== unit) {
      previous = visit;
      visit = visits[visit + NEXT];
    }
    if (previous === 0) this.#firstVisit[cell] = visits[visit + NEXT];
    else visits[previous + NEXT] = visits[visit + NEXT];
    this.#spareVisits.push(visit);
  }
}
