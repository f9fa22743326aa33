// Which units an edit concerns.
import type { Distances } from "../../search/distances.ts";
import { downhill } from "../../search/downhill.ts";
import type { Grid } from "../../world/grid.ts";
import { type Path, turnsFor, type Unit } from "../../world/instance.ts";
import { keepsPace, STEP_X } from "../../world/rules.ts";
import type { PartialPlan } from "../lns/partial-plan.ts";
import { SETBACK_SHARE, SETBACK_TURNS } from "./settings.ts";

/** Whether a path takes a unit to its goal, with no thought for the other units. */
export function isWalkable(grid: Grid, { start, goal, period, rested, vanishes }: Unit, path: Path): boolean {
  const last = path.length - 1;
  if (path[0] !== start || path[last] !== goal || (last > 0 && path[last - 1] === goal)) return false;
  if (vanishes && path.indexOf(goal) < last) return false;
  return grid.allowsAll(path) && keepsPace(period, rested, path);
}

/** The replanned units that arrive well after they used to, and well after they would alone. The worst come first. */
export function unitsSetBack(plan: PartialPlan, previous: readonly (Path | undefined)[]): number[] {
  const least = Math.min(SETBACK_TURNS, Math.ceil(SETBACK_SHARE * plan.cost));
  const units: number[] = [];
  for (let unit = 0; unit < plan.paths.length; unit++) {
    const path = plan.paths[unit] as Path;
    const old = previous[unit];
    if (path === old) continue;
    const lost = old?.at(-1) === path.at(-1) ? path.length - (old as Path).length : Number.POSITIVE_INFINITY;
    if (lost + plan.units[unit].parkedFor >= least && plan.delay(unit) >= least) units.push(unit);
  }
  return units.sort((a, b) => plan.delay(b) - plan.delay(a));
}

/** The units that could arrive sooner by way of some opened cells, if no other wall stood in their way. */
export function unitsNear({ attempt, units, paths }: PartialPlan, opened: readonly number[]): number[] {
  if (opened.length === 0) return [];
  const { grid } = attempt.instance;
  let [left, top, right, bottom] = [grid.width, grid.height, 0, 0];
  for (const cell of opened) {
    left = Math.min(left, grid.x(cell));
    top = Math.min(top, grid.y(cell));
    right = Math.max(right, grid.x(cell));
    bottom = Math.max(bottom, grid.y(cell));
  }
  const stepsToBox = (cell: number): number => {
    const x = Math.min(Math.max(grid.x(cell), left), right);
    const y = Math.min(Math.max(grid.y(cell), top), bottom);
    return grid.openDistance(cell, y * grid.width + x);
  };
  // An opened cell also frees the diagonals beside it, which are a step shorter than going through it.
  const shortcut = grid.moves === 8 ? 1 : 0;
  return units.flatMap(({ start, goal, period, rested }, unit) => {
    const steps = Math.max(stepsToBox(start) + stepsToBox(goal) - shortcut, grid.openDistance(start, goal));
    return turnsFor(steps, period, rested) < (paths[unit] as Path).length - 1 ? unit : [];
  });
}

/** Whether one of a unit's shortest routes uses a door. If the doors have shortened its way, all of them do. */
export function leadsThrough(grid: Grid, distances: Distances, { start, goal }: Unit, doors: Set<number>): boolean {
  const field = distances.to(goal, start);
  for (let cell = start, steps = field.from(start); steps > 0; steps--) {
    const direction = downhill(grid, field, cell);
    const next = cell + grid.offsets[direction];
    // A diagonal needs the two cells beside it as well.
    if (doors.has(next) || doors.has(cell + STEP_X[direction]) || doors.has(next - STEP_X[direction])) return true;
    cell = next;
  }
  return false;
}
