// Paths for a squad whose goals are given and are not those of its flow, as after an edit. The unit with the deepest
// goal is planned first, so that none parks in the way of another. That often meets the flow's bound all the same.
import type { Search } from "../../search/search.ts";
import type { Path, Unit } from "../../world/instance.ts";
import { Attempt } from "../attempt.ts";
import { emptyTableFor, PartialPlan } from "../lns/partial-plan.ts";
import { planByPriority } from "../lns/prioritized-planning.ts";
import { DEEPEST_FIRST_LIMITS } from "./settings.ts";

/** A path for each unit, as if they had the board to themselves, or undefined if that is not found quickly. */
export function* planDeepestFirst(attempt: Attempt, units: readonly Unit[]): Search<readonly Path[] | undefined> {
  const { instance, distances, seed, memoryBytes } = attempt;
  const depths: number[] = [];
  for (const { start, goal } of units) {
    const field = distances.to(goal, start);
    for (const other of units) while (!field.prepare(other.start)) yield;
    depths.push(units.reduce((sum, other) => sum + field.from(other.start), 0));
    if (distances.sliceSpent()) yield;
  }
  const alone = new Attempt({ grid: instance.grid, units }, { distances, seed, memoryBytes });
  const plan = new PartialPlan(alone, emptyTableFor(instance.grid, []));
  const order = [...units.keys()].sort((a, b) => depths[b] - depths[a]);
  if (yield* planByPriority(plan, order, DEEPEST_FIRST_LIMITS)) plan.offer();
  return alone.paths;
}
