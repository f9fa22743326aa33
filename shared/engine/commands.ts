// The commands that change a match's units. Each checks all of its input before it changes anything.
import type { Grid, Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import { checkUnitCount } from "../world/problem.ts";
import { quoted } from "../world/quoted.ts";
import type { Units } from "../world/units.ts";
import { wholeNumber } from "./checks.ts";
import { findHomes } from "./homes.ts";

/** The units named, once each. One that is just vanishing is left out, since players still see it on its goal. */
export function readUnits(troop: Units, units: readonly number[]): number[] {
  if (!Array.isArray(units) || units.length === 0) {
    throw new InputError('"units" must be a list of one or more unit ids');
  }
  for (const unit of units) {
    if (!Number.isInteger(unit) || !(troop.cells[unit] >= 0)) {
      throw new InputError(`there is no unit ${quoted(unit)} on the board`);
    }
  }
  const staying = [...new Set(units)].filter((unit) => troop.isOnBoard(unit));
  if (staying.length === 0) throw new InputError(`unit ${units[0]} has arrived and is leaving the board`);
  return staying;
}

/** The cells that units other than these stay on in the end. */
export function homesBesides(troop: Units, units: readonly number[]): number[] {
  const own = new Set(units);
  return troop.homes.filter((home, unit) => home !== GONE && !own.has(unit));
}

/** Puts new units on free cells, under the lowest ids that are not in use, and returns those. */
export function spawn(grid: Grid, troop: Units, points: readonly Point[], period: number): number[] {
  if (!Array.isArray(points) || points.length === 0)
    throw new InputError('"cells" must be a list of one or more [x, y]');
  checkUnitCount(troop.cells.filter((cell) => cell !== GONE).length + points.length);
  wholeNumber("the period", period, 1, LIMITS.period);
  const taken = new Set(troop.cells);
  const cells = points.map((point) => {
    const cell = grid.floorAt(point);
    if (taken.has(cell)) throw new InputError(`there is already a unit at ${grid.label(cell)}`);
    taken.add(cell);
    return cell;
  });
  const homes = findHomes(grid, cells, new Set(troop.homes));
  let unit = 0;
  return cells.map((cell, index) => {
    while (unit < troop.cells.length && troop.cells[unit] !== GONE) unit++;
    troop.place(unit, cell, period);
    troop.send(unit, [], homes[index]);
    return unit;
  });
}

export function remove(troop: Units, units: readonly number[]): void {
  for (const unit of units) {
    troop.place(unit, GONE, 1);
    troop.send(unit, [], GONE);
  }
}

/** Ends units' orders. Each stays where it is, or as near as it can if that cell is another's goal. */
export function stop(grid: Grid, troop: Units, units: readonly number[]): void {
  const cells = units.map((unit) => troop.cells[unit]);
  const homes = findHomes(grid, cells, new Set(homesBesides(troop, units)));
  for (const [index, unit] of units.entries()) troop.send(unit, [], homes[index]);
}

/** A goal is queued in every lane, and one that has fallen behind the live lane has more of them left. */
export function checkRoomInQueue(lanes: readonly { troop: Units }[], units: readonly number[]): void {
  const full = units.find((unit) => lanes.some(({ troop }) => troop.goals[unit].length > LIMITS.queuedGoals));
  if (full !== undefined)
    throw new InputError(`unit ${full} already has ${LIMITS.queuedGoals} goals queued, which is the limit`);
}

export function countOf(units: readonly unknown[]): string {
  return units.length === 1 ? "1 unit" : `${units.length} units`;
}
