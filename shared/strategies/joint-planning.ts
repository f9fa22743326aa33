// From a situation to a joint plan, when some units may be unable to arrive.
import { UNREACHABLE } from "../search/distances.ts";
import { claimNearest } from "../search/nearest-cell.ts";
import type { Search } from "../search/search.ts";
import { Attempt, type Refutation } from "../solvers/attempt.ts";
import type { Grid } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { makeUnit, type Unit } from "../world/instance.ts";
import type { LaneContext, Plan, Planning, Situation } from "./strategy.ts";

export interface JointOptions {
  solver: (attempt: Attempt) => Search;
  /** Units that are never set aside. If no plan can bring them to their goals, an `InputError` says why. */
  insistOn?: ReadonlySet<number>;
}

/**
 * Runs a solver, and yields each better plan or bound. A unit that is walled off, or that is proven to have no room to
 * pass, is set aside as blocked: it gets a cell to stand on for a goal, so it gives way like any parked unit.
 */
export function* planJointly(context: LaneContext, situation: Situation, options: JointOptions): Planning<Plan> {
  const { grid, effort } = context;
  const { solver, insistOn } = options;
  const blocked =
    situation.cause === "refine" ? [...situation.blocked] : yield* findWalledOff(context, situation, options);
  for (;;) {
    const units = withStandIns(grid, situation, blocked);
    if (typeof units === "number") {
      const reason = `the unit at ${grid.label(units)} is blocked, and has nowhere else to stand`;
      const rivals = [...situation.units.keys()].filter((unit) => situation.units[unit].goal === units);
      blocked.push(chooseBlocked(situation, { reason, units: rivals }, blocked, insistOn));
      continue;
    }
    const attempt = new Attempt({ grid, units }, context);
    const search = solver(attempt);
    let counted = 0;
    let told: Plan | undefined;
    for (let done = false; !done;) {
      done = search.next().done || attempt.settled;
      effort.expansions += attempt.expansions - counted;
      counted = attempt.expansions;
      const { paths, lowerBound } = attempt;
      if (paths && (paths !== told?.paths || lowerBound !== told.lowerBound)) {
        told = { paths, lowerBound, blocked };
        yield told;
      } else if (!done) yield;
    }
    search.return();
    if (!attempt.refutation) return;
    blocked.push(chooseBlocked(situation, attempt.refutation, blocked, insistOn));
    yield;
  }
}

function* findWalledOff(
  { distances }: LaneContext,
  { units, remaining }: Situation,
  { insistOn }: JointOptions,
): Search<number[]> {
  const walledOff: number[] = [];
  for (let unit = 0; unit < units.length; unit++) {
    const { start, goal } = units[unit];
    const path = remaining[unit];
    // An open path shows the way without touching the distances, which an edit would make us mend.
    if (start === goal || insistOn?.has(unit) || (path?.at(-1) === goal && distances.grid.allowsAll(path))) continue;
    if (distances.to(goal, start).from(start) === UNREACHABLE) walledOff.push(unit);
    if (distances.sliceSpent()) yield;
  }
  return walledOff;
}

/** The situation's units, with a place to stand as the goal of each blocked one, or the cell of one that has none. */
function withStandIns(grid: Grid, situation: Situation, blocked: readonly number[]): readonly Unit[] | number {
  if (blocked.length === 0) return situation.units;
  const units = [...situation.units];
  const [aside, wereAside] = [new Set(blocked), new Set(situation.blocked)];
  const claimed = new Set(units.filter(({ vanishes }, unit) => !vanishes && !aside.has(unit)).map(({ goal }) => goal));
  const standOn = (unit: number, cell: number): void => {
    const { start, period, rested } = units[unit];
    units[unit] = makeUnit(start, cell, period, rested);
    claimed.add(cell);
  };
  const displaced: number[] = [];
  const everyone = blocked.length === units.length;
  for (const unit of blocked) {
    const path = situation.remaining[unit];
    const returning = !everyone && path && wereAside.has(unit) && grid.allowsAll(path);
    const cell = returning ? path[path.length - 1] : units[unit].start;
    if (claimed.has(cell)) displaced.push(unit);
    else standOn(unit, cell);
  }
  for (const unit of displaced) {
    const { start } = units[unit];
    const cell = claimNearest(grid, start, claimed);
    if (cell === undefined) return start;
    standOn(unit, cell);
  }
  return units;
}

function chooseBlocked(
  { units, blocked: wereBlocked }: Situation,
  { reason, units: named }: Refutation,
  blocked: readonly number[],
  insistOn?: ReadonlySet<number>,
): number {
  const aside = new Set(blocked);
  const suspects = named.filter((unit) => !aside.has(unit));
  const old = suspects.find((unit) => wereBlocked.includes(unit) && !insistOn?.has(unit));
  if (old !== undefined) return old;
  if (suspects.some((unit) => insistOn?.has(unit))) throw new InputError(reason);
  const walking = suspects.findLast((unit) => units[unit].start !== units[unit].goal);
  // Once every unit is set aside, all stand still, so this ends.
  return walking ?? suspects.at(-1) ?? units.findIndex((_, unit) => !aside.has(unit));
}
