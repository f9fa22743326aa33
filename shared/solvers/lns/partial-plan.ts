// A plan in which some units may be unplanned, with a reservation table of the paths that the others have.
import { Reservations } from "../../search/reservations.ts";
import { type RouteOptions, SafeIntervalSearch } from "../../search/safe-intervals.ts";
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import type { Grid } from "../../world/grid.ts";
import { arrivalCost, type Path, turnsFor, type Unit } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { SEARCH_SHARE, WORK_PER_SLICE } from "./settings.ts";

const UNKNOWN = -1;

/** A search around a table, and the paths that the table holds, by unit. */
export interface Reserved {
  search: SafeIntervalSearch;
  paths: readonly (Path | undefined)[];
}

/** An empty table with room for paths like these. */
export function emptyTableFor(grid: Grid, paths: readonly (Path | undefined)[]): Reserved {
  return { search: new SafeIntervalSearch(new Reservations(grid, countTurns(paths))), paths: [] };
}

export function countTurns(paths: readonly (Path | undefined)[]): number {
  let turns = 0;
  for (const path of paths) turns += path ? path.length : 0;
  return turns;
}

export class PartialPlan {
  readonly attempt: Attempt;
  readonly units: readonly Unit[];
  readonly table: Reservations;
  readonly search: SafeIntervalSearch;
  /** Undefined for a unit that is unplanned. The paths that are there never collide. */
  readonly paths: (Path | undefined)[];
  /** Of the paths that are there. */
  cost = 0;
  readonly #soloCosts: Int32Array;
  /** Small tasks done, such as reserving one turn of a path. */
  #smallTasks = 0;
  readonly #slices = new Slices(WORK_PER_SLICE);

  /** Whether a partial plan for paths like these fits in the attempt's memory. */
  static fits(attempt: Attempt, paths: readonly (Path | undefined)[]): boolean {
    // A search keeps a mark for each interval, which takes as much again as half the table.
    const bytes = 1.5 * Reservations.bytesFor(attempt.instance.grid, countTurns(paths));
    return bytes <= (1 - SEARCH_SHARE) * attempt.memoryBytes;
  }

  /** Units that have no path in the table begin unplanned. */
  constructor(attempt: Attempt, { search, paths }: Reserved) {
    const { units } = attempt.instance;
    this.attempt = attempt;
    this.units = units;
    this.table = search.table;
    this.search = search;
    search.reset(units, attempt.seed, SEARCH_SHARE * attempt.memoryBytes);
    this.paths = [];
    this.#soloCosts = new Int32Array(units.length).fill(UNKNOWN);
    const unplanned: number[] = [];
    for (let unit = 0; unit < units.length; unit++) {
      const path = paths[unit];
      this.paths.push(path);
      if (path) this.cost += arrivalCost(units[unit], path.length - 1);
      else if (stuckTurns(units[unit]) > 0) unplanned.push(unit);
    }
    for (const unit of unplanned) {
      for (const other of this.table.blockers(waitOnStart(units[unit]), true)) this.unplan(other);
      this.#holdStart(unit);
    }
  }

  /** A count of the effort spent so far, in about the time of one expansion. */
  get work(): number {
    return this.search.expansions + Math.floor(this.#smallTasks / 4);
  }

  /** Whether it is time to yield. */
  sliceSpent(): boolean {
    return this.#slices.isSpent(this.work) || this.attempt.distances.sliceSpent();
  }

  /** What a unit would cost alone. */
  soloCost(unit: number): number {
    if (this.#soloCosts[unit] === UNKNOWN) {
      const { start, goal, period, rested } = this.units[unit];
      const steps = start === goal ? 0 : this.attempt.distances.to(goal, start).from(start);
      this.#soloCosts[unit] = turnsFor(steps, period, rested);
    }
    return this.#soloCosts[unit];
  }

  /** What a unit's path costs more than it would alone. */
  delay(unit: number): number {
    this.#smallTasks++;
    return arrivalCost(this.units[unit], (this.paths[unit] as Path).length - 1) - this.soloCost(unit);
  }

  /** Gives an unplanned unit a path, unless it collides. */
  setPath(unit: number, path: Path): boolean {
    this.#smallTasks += path.length;
    this.#freeStart(unit);
    if (!this.table.add(unit, path, this.units[unit].vanishes)) {
      this.#holdStart(unit);
      return false;
    }
    this.paths[unit] = path;
    this.cost += arrivalCost(this.units[unit], path.length - 1);
    return true;
  }

  /** Takes a unit's path off the board, if it has one. */
  unplan(unit: number): void {
    const path = this.paths[unit];
    if (!path) return;
    this.#smallTasks += path.length;
    this.table.remove(path);
    this.#holdStart(unit);
    this.paths[unit] = undefined;
    this.cost -= arrivalCost(this.units[unit], path.length - 1);
  }

  /** The other units that a path for an unplanned unit would collide with. */
  blockers(unit: number, path: Path): number[] {
    this.#smallTasks += path.length;
    return this.table.blockers(path, this.units[unit].vanishes).filter((other) => other !== unit);
  }

  /** A path for an unplanned unit. */
  *route(unit: number, options: RouteOptions): Search<Path | undefined> {
    const { search, attempt } = this;
    const { start, goal } = this.units[unit];
    const before = search.expansions;
    const field = attempt.distances.to(goal, start);
    while (start !== goal && !field.prepare(start)) yield;
    this.#freeStart(unit);
    const finding = search.find(this.units[unit], field, options);
    let step = finding.next();
    for (; !step.done; step = finding.next()) if (this.sliceSpent()) yield;
    this.#holdStart(unit);
    attempt.expansions += search.expansions - before;
    return step.value;
  }

  /** Unplans whoever is in the way of a path for an unplanned unit, and returns them. */
  evictBlockers(unit: number, path: Path): number[] {
    const evicted = this.blockers(unit, path).filter((other) => this.paths[other]);
    for (const other of evicted) this.unplan(other);
    return evicted;
  }

  /** Replaces every path with that of a whole plan. */
  *adopt(paths: readonly Path[]): Search {
    for (let unit = 0; unit < paths.length; unit++) {
      if (this.paths[unit] !== paths[unit]) this.unplan(unit);
      if (this.sliceSpent()) yield;
    }
    for (let unit = 0; unit < paths.length; unit++) {
      if (!this.paths[unit]) this.setPath(unit, paths[unit]);
      if (this.sliceSpent()) yield;
    }
  }

  /** Offers the plan to the attempt. No unit may be unplanned. */
  offer(): void {
    if (this.cost < this.attempt.cost) this.attempt.offer(this.paths.slice() as Path[]);
  }

  /** Keeps others off an unplanned unit's start for as long as it cannot step. */
  #holdStart(unit: number): void {
    if (stuckTurns(this.units[unit]) > 0) this.table.add(unit, waitOnStart(this.units[unit]), true);
  }

  #freeStart(unit: number): void {
    if (stuckTurns(this.units[unit]) > 0) this.table.remove([this.units[unit].start]);
  }
}

/** The turns that a unit spends on its start in any plan. */
function stuckTurns({ start, goal, period, rested, vanishes }: Unit): number {
  return vanishes && start === goal ? 0 : period - rested - 1;
}

function waitOnStart(unit: Unit): Path {
  return new Array<number>(stuckTurns(unit) + 1).fill(unit.start);
}
