import { type DistanceField, UNREACHABLE } from "../search/distances.ts";
import type { Search } from "../search/search.ts";
import { turnsFor } from "../world/instance.ts";
import type { Attempt } from "./attempt.ts";

/**
 * Bounds an attempt by what its units would cost alone, or refutes it if one of them is walled off from its goal.
 * `onField` runs on the field of each unit that has to move, before the next unit's can evict it.
 */
export function* boundBySoloRoutes(attempt: Attempt, onField?: (unit: number, field: DistanceField) => Search): Search {
  const { distances, instance } = attempt;
  const { grid, units } = instance;
  let bound = 0;
  for (let unit = 0; unit < units.length; unit++) {
    const { start, goal, period, rested } = units[unit];
    if (start === goal) continue;
    const field = distances.to(goal, start);
    while (!field.prepare(start)) yield;
    const steps = field.from(start);
    if (steps === UNREACHABLE) {
      attempt.refute(`the goal ${grid.label(goal)} is walled off from the unit at ${grid.label(start)}`, [unit]);
      return;
    }
    bound += turnsFor(steps, period, rested);
    attempt.raiseBound(bound);
    if (onField) yield* onField(unit, field);
    if (distances.sliceSpent()) yield;
  }
}
