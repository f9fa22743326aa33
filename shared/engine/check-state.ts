// What a stored state must satisfy beyond its shape, so that it is safe to replay and to carry on from.
import { Grid } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE } from "../world/instance.ts";
import type { TimedEdit } from "../world/timeline.ts";
import type { UnitsState } from "../world/units.ts";
import type { LaneState, SimulationState } from "./state.ts";

/** Throws an `InputError` that names the first thing wrong. Returns the state's board. */
export function checkState(state: SimulationState): Grid {
  const grid = Grid.fromRows(state.map);
  checkLanes(grid, state);
  checkEdits(grid, state.script);
  checkCells(grid, state.saboteur?.walls ?? []);
  for (const { script = [], blocked = [], troop } of state.lanes) {
    for (const path of script) checkCells(grid, path);
    if (script.length > troop.cells.length) throw new InputError("a lane has more paths than units");
    if (blocked.some((unit) => unit >= troop.cells.length)) throw new InputError("a blocked unit does not exist");
  }
  return grid;
}

export function checkLanes(
  grid: Grid,
  { lanes, owners }: { lanes: Pick<LaneState, "name" | "troop">[]; owners: unknown[] },
): void {
  if (lanes[0]?.name !== "live") throw new InputError("its first lane is not the live one");
  if (new Set(lanes.map(({ name }) => name)).size < lanes.length) throw new InputError("two lanes have one name");
  for (const { troop } of lanes) checkUnits(grid, troop, owners.length);
}

export function checkEdits(grid: Grid, edits: readonly TimedEdit[]): void {
  for (const { add, remove } of edits) for (const cells of [add, remove]) checkCells(grid, cells);
}

export function checkUnits(grid: Grid, units: UnitsState, count = units.cells.length): void {
  const { cells, periods, rested, goals, homes, arrivedAt, pool, age } = units;
  if ([cells, periods, rested, goals, homes, arrivedAt].some(({ length }) => length !== count)) {
    throw new InputError("its lists of units differ in length");
  }
  for (const list of [cells, homes, ...goals, ...(pool?.open ?? [])]) checkCells(grid, list);
  // Shared homes pass, since version 0.1.0 wrote some. They replay as they are, and a match parts them as it opens.
  if (hasTwice(cells)) throw new InputError("two units share a cell");
  const agrees = (cell: number, unit: number): boolean => {
    const arrived = goals[unit].length === 0 && (homes[unit] === GONE || homes[unit] === cell);
    const timely = rested[unit] < periods[unit] && arrivedAt[unit] <= age;
    return timely && arrived === arrivedAt[unit] >= 0 && (cell !== GONE || arrived);
  };
  if (!cells.every(agrees)) throw new InputError("a unit's record contradicts itself");
  if (pool?.carriers.some((unit) => unit >= count)) throw new InputError("a delivery belongs to no unit");
}

export function hasTwice(cells: readonly number[]): boolean {
  const used = cells.filter((cell) => cell !== GONE);
  return new Set(used).size < used.length;
}

function checkCells(grid: Grid, cells: readonly number[]): void {
  if (cells.some((cell) => cell >= grid.size)) throw new InputError("a cell is outside the map");
}
