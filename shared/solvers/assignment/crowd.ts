// A greedy assignment for crowds: the deepest goal takes the nearest unit that is left, so the front units go deepest.
// Neighbouring goals are served together, as a patch, by one distance field. That bounds the searching for any crowd.
import type { Distances } from "../../search/distances.ts";
import { goalDepths } from "../../search/goal-depths.ts";
import type { Search } from "../../search/search.ts";
import { MOST_PATCHES } from "./settings.ts";

/**
 * A goal for the unit on each cell. Cells may repeat. There are as many goals, and each can be reached from every cell.
 */
export function* matchCrowd(
  distances: Distances,
  cells: readonly number[],
  goals: readonly number[],
): Search<number[]> {
  const isGoal = new Set(goals);
  const outsider = cells.find((cell) => !isGoal.has(cell));
  if (outsider === undefined) {
    // Everyone is on a goal already. The first on each keeps it, and any others share out the goals that are left.
    const left = new Set(goals);
    const crowdedOut = [...cells.keys()].filter((unit) => !left.delete(cells[unit]));
    if (crowdedOut.length === 0) return [...cells];
    const others = yield* matchCrowd(
      distances,
      crowdedOut.map((unit) => cells[unit]),
      [...left],
    );
    const assigned = [...cells];
    for (const [at, unit] of crowdedOut.entries()) assigned[unit] = others[at];
    return assigned;
  }
  const patchSize = Math.ceil(goals.length / MOST_PATCHES);
  const assigned = new Array<number>(cells.length);
  const freeGoals = [...(yield* goalDepths(distances.grid, cells, isGoal)).keys()].reverse();
  const freeUnits = [...cells.keys()];
  while (freeGoals.length > 0) {
    const field = distances.to(freeGoals[0], outsider);
    for (const unit of freeUnits) while (!field.prepare(cells[unit])) yield;
    const patch = takeLowest(freeGoals, patchSize, (goal) => field.from(goal));
    const takers = takeLowest(freeUnits, patchSize, (unit) => field.from(cells[unit]));
    for (let at = 0; at < patch.length; at++) assigned[takers[at]] = patch[at];
    yield;
  }
  return assigned;
}

/** Removes the items with the lowest scores, and returns them from the lowest up. The rest keep their order. */
function takeLowest(items: number[], count: number, score: (item: number) => number): number[] {
  const lowest: { item: number; score: number }[] = [];
  for (const item of items) {
    const own = score(item);
    if (lowest.length === count && own >= lowest[count - 1].score) continue;
    lowest.splice(lowest.findLastIndex((other) => other.score <= own) + 1, 0, { item, score: own });
    if (lowest.length > count) lowest.pop();
  }
  const taken = new Set(lowest.map(({ item }) => item));
  let kept = 0;
  for (const item of items) if (!taken.has(item)) items[kept++] = item;
  items.length = kept;
  return [...taken];
}
