import { cellOn, type Path } from "../world/instance.ts";
import { mayStep } from "../world/rules.ts";
import type { Units } from "../world/units.ts";

/** The paths that a lane's units are following, and how far along each one is. Lists are by unit id. */
export class Routes {
  #paths: (Path | undefined)[] = [];
  #cursors: number[] = [];

  clone(): Routes {
    const copy = new Routes();
    copy.#paths = [...this.#paths];
    copy.#cursors = [...this.#cursors];
    return copy;
  }

  set(unit: number, path: Path | undefined, cursor = 0): void {
    // Filled from the front, because lists with holes are slow.
    while (this.#paths.length < unit) this.set(this.#paths.length, undefined);
    this.#paths[unit] = path;
    this.#cursors[unit] = path ? Math.min(cursor, path.length - 1) : 0;
  }

  /** A unit's whole path, of which the last `turnsLeft` steps are still to come. */
  pathOf(unit: number): Path | undefined {
    return this.#paths[unit];
  }

  has(unit: number): boolean {
    return this.#paths[unit] !== undefined;
  }

  clear(): void {
    this.#paths = [];
    this.#cursors = [];
  }

  /** What is left of a unit's path, from its present cell on. */
  remaining(unit: number): Path | undefined {
    const path = this.#paths[unit];
    return path && this.#cursors[unit] > 0 ? path.slice(this.#cursors[unit]) : path;
  }

  turnsLeft(unit: number): number {
    const path = this.#paths[unit];
    return path ? path.length - 1 - this.#cursors[unit] : 0;
  }

  get finished(): boolean {
    return this.#paths.every((_, unit) => this.turnsLeft(unit) === 0);
  }

  /** Each unit's next cell. */
  next(troop: Units): Int32Array {
    const cells = new Int32Array(troop.cells);
    for (let unit = 0; unit < cells.length; unit++) {
      if (this.turnsLeft(unit) > 0) cells[unit] = (this.#paths[unit] as Path)[this.#cursors[unit] + 1];
    }
    return cells;
  }

  /** Moves every unit but the held ones a turn along its path. */
  advance(held: readonly number[]): void {
    for (const unit of held) this.#cursors[unit]--;
    for (let unit = 0; unit < this.#paths.length; unit++) if (this.turnsLeft(unit) > 0) this.#cursors[unit]++;
  }
}

/** Whether units that have played `turns` turns since some paths began are just where those paths have them. */
export function isOnCourse(troop: Units, ids: readonly number[], paths: readonly Path[], turns: number): boolean {
  return ids.every((unit, index) => {
    const path = paths[index];
    if (!troop.isOnBoard(unit)) return turns >= path.length - 1;
    const cell = troop.cells[unit];
    if (cellOn(path, turns, false) !== cell) return false;
    let waits = 0;
    while (path[turns + waits + 1] === cell) waits++;
    return turns + waits + 1 >= path.length || mayStep(troop.periods[unit], troop.rested[unit] + waits);
  });
}
