import { cellOn, type Path } from "../world/instance.ts";
import { mayStep } from "../world/rules.ts";
import type { Units } from "../world/units.ts";

/** The paths that a lane's units are following, and how far along each one is. Lists are by unit id. */
export class Routes {
  readonly paths: (Path | undefined)[];
  readonly cursors: number[];

  constructor(paths: readonly (Path | undefined)[] = [], cursors: readonly number[] = paths.map(() => 0)) {
    this.paths = [...paths];
    this.cursors = [...cursors];
  }

  forget(unit: number): void {
    if (unit < this.paths.length) [this.paths[unit], this.cursors[unit]] = [undefined, 0];
  }

  /** What is left of a unit's path, from its present cell on. */
  remaining(unit: number): Path | undefined {
    const path = this.paths[unit];
    return path && this.cursors[unit] > 0 ? path.slice(this.cursors[unit]) : path;
  }

  turnsLeft(unit: number): number {
    const path = this.paths[unit];
    return path ? path.length - 1 - this.cursors[unit] : 0;
  }

  get finished(): boolean {
    return this.paths.every((_, unit) => this.turnsLeft(unit) === 0);
  }

  /** Each unit's next cell. */
  next(units: Units): Int32Array {
    const cells = new Int32Array(units.cells);
    for (let unit = 0; unit < cells.length; unit++) {
      if (this.turnsLeft(unit) > 0) cells[unit] = (this.paths[unit] as Path)[this.cursors[unit] + 1];
    }
    return cells;
  }

  /** Moves every unit but the held ones along its path. */
  advance(held: readonly number[], turns = 1): void {
    for (const unit of held) this.cursors[unit] -= turns;
    for (let unit = 0; unit < this.paths.length; unit++) this.cursors[unit] += Math.min(turns, this.turnsLeft(unit));
  }

  /** What the round will have cost at the end of these routes. */
  cost(units: Units): number {
    let cost = units.cost;
    for (let unit = 0; unit < units.cells.length; unit++) {
      const turns = this.turnsLeft(unit);
      if (turns > 0) cost += turns + (units.hasArrived(unit) ? units.age - units.arrivedAt[unit] : 0);
    }
    return cost;
  }

  /** For a plan that began some turns ago: its routes from here, if the units are where it has them or have not moved. */
  joinedBy(units: Units, turnsAgo: number): Routes | undefined {
    const turns = [turnsAgo, 0].find((turns) => this.paths.every((_, unit) => this.#isOnCourse(units, unit, turns)));
    if (turns === undefined) return undefined;
    const routes = new Routes(this.paths, this.cursors);
    routes.advance([], turns);
    return routes;
  }

  #isOnCourse(units: Units, unit: number, turns: number): boolean {
    const path = this.paths[unit];
    if (!path) return true;
    const at = this.cursors[unit] + turns;
    if (!units.isOnBoard(unit)) return at >= path.length - 1;
    const cell = units.cells[unit];
    if (cellOn(path, at, false) !== cell) return false;
    let waits = 0;
    while (path[at + waits + 1] === cell) waits++;
    return at + waits + 1 >= path.length || mayStep(units.periods[unit], units.rested[unit] + waits);
  }
}
