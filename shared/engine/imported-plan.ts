// Another solver's plan, as the lane `imported` takes it.
import { findIllegalMove } from "../world/check.ts";
import type { Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { type Instance, trimmed } from "../world/instance.ts";
import { type TimedEdit, Timeline } from "../world/timeline.ts";

/**
 * A plan must be legal on the board as it changes, or else on the first board. One of the second kind was made without
 * knowing of the edits, and its units are held where a new wall meets them.
 */
export function readImportedPlan(
  instance: Instance,
  events: readonly TimedEdit[],
  plan: readonly Point[][],
): number[][] {
  const { grid } = instance;
  const paths = plan.map((path, unit) => trimmed(path.map((point) => grid.cellAt(point, `a cell of path ${unit}`))));
  const fault =
    findIllegalMove(instance, paths) && findIllegalMove({ ...instance, timeline: new Timeline(grid, events) }, paths);
  if (fault) throw new InputError(`the plan breaks a rule: ${fault}`);
  return paths;
}
