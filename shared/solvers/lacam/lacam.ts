// A first plan, fast, by LaCAM over PIBT (Okumura 2023). Complete: given the memory, it ends with a plan or with a
// proof that there is none. The plan need not be optimal.
// A search that stalls starts again with its stuck units first and twice the patience, so some run goes to the end.

import { goalDepths } from "../../search/goal-depths.ts";
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import type { Instance } from "../../world/instance.ts";
import { Random } from "../../world/random.ts";
import type { Attempt } from "../attempt.ts";
import { nameUnits, refuteCorridor } from "../od/refutation.ts";
import { pathsTo } from "./configurations.ts";
import { findGuides } from "./guides.ts";
import type { Guide } from "./pibt.ts";
import { LacamSearch } from "./search.ts";
import { LEAST_PATIENCE, MOST_SUSPECTS, PACKED_NEIGHBOURS, WORK_PER_SLICE } from "./settings.ts";

/** Offers the attempt a plan or refutes it, unless the search outgrows the attempt's memory. */
export function* findFirstPlan(attempt: Attempt): Search {
  const random = new Random(attempt.seed);
  const guides = yield* findGuides(attempt, random);
  if (attempt.refutation) return;
  const { grid, units } = attempt.instance;
  let order = yield* firstOrder(attempt.instance, guides);
  const steps = units.reduce((sum, { start, period }, unit) => sum + guides[unit].from(start) * period, 0);
  for (let patience = LEAST_PATIENCE + 2 * steps, round = 0; ; patience *= 2, round++) {
    yield;
    const failure = yield* tryOnce(attempt, new LacamSearch(grid, units, guides, order, random), patience, round);
    if (!failure) return;
    const { stuck, suspects, work, exhausted, outOfMemory } = failure;
    if (suspects.slice(1).some((other) => refuteCorridor(attempt, suspects[0], other))) return;
    const culprits = (yield* findUnsolvableSubset(attempt, guides, suspects, work)) ?? (exhausted ? order : undefined);
    if (culprits) return refute(attempt, culprits);
    if (outOfMemory) return;
    order = [...new Set([...stuck, ...order])];
  }
}

/** What is kept of a search that found no plan, so that its memory is free for the next. */
interface Failure {
  stuck: number[];
  /** One of the stuck units, a different one each round, and those around it. */
  suspects: number[];
  work: number;
  exhausted: boolean;
  outOfMemory: boolean;
}

function* tryOnce(attempt: Attempt, search: LacamSearch, patience: number, round: number): Search<Failure | undefined> {
  yield* run(attempt, search, () => search.work > 2 * search.workAtClosest + patience);
  if (search.solution) attempt.offer(yield* pathsTo(search.solution, attempt.instance.units));
  if (search.solution || attempt.settled) return undefined;
  const { work, exhausted, bytes } = search;
  const stuck = search.stuckUnits();
  const suspects = search.unitsAround(stuck[round % stuck.length], MOST_SUSPECTS);
  return { stuck, suspects, work, exhausted, outOfMemory: bytes >= attempt.memoryBytes };
}

/**
 * The first priorities. The longest routes go first, which ends the plan sooner and so disturbs fewer parked units.
 * But where goals are packed the deepest go first, or those units would have to plough through all the others.
 */
function* firstOrder({ grid, units }: Instance, guides: readonly Guide[]): Search<number[]> {
  const steps = units.map(({ start }, unit) => guides[unit].from(start));
  const order = [...units.keys()].sort((a, b) => steps[b] - steps[a]);
  const parking = units.filter(({ start, goal, vanishes }) => start !== goal && !vanishes);
  const goals = new Set(parking.map(({ goal }) => goal));
  let pairs = 0;
  for (const goal of goals) pairs += Number(goals.has(goal + 1)) + Number(goals.has(goal + grid.width));
  if (2 * pairs <= PACKED_NEIGHBOURS * goals.size) return order;
  const starts = parking.map(({ start }) => start);
  const depths = yield* goalDepths(grid, starts, goals);
  return order.sort((a, b) => (depths.get(units[b].goal) ?? 0) - (depths.get(units[a].goal) ?? 0));
}

function* run(attempt: Attempt, search: LacamSearch, stalled: () => boolean): Search {
  const slices = new Slices(WORK_PER_SLICE);
  while (!search.solution && !search.exhausted && search.bytes < attempt.memoryBytes && !stalled()) {
    search.expand();
    attempt.expansions++;
    if (slices.isSpent(search.work) || attempt.distances.sliceSpent()) yield;
  }
}

/**
 * A few of the suspects that have no plan even with the board to themselves, if a search of so much work finds any.
 * That refutes an instance whose other units have far too many configurations to exhaust.
 */
function* findUnsolvableSubset(
  attempt: Attempt,
  guides: readonly Guide[],
  suspects: readonly number[],
  work: number,
): Search<number[] | undefined> {
  const { grid, units } = attempt.instance;
  const random = new Random(attempt.seed);
  function* trial(group: readonly number[]): Search<LacamSearch> {
    const search = new LacamSearch(
      grid,
      group.map((unit) => units[unit]),
      group.map((unit) => guides[unit]),
      group.keys(),
      random,
    );
    yield* run(attempt, search, () => search.work > LEAST_PATIENCE + work / 2);
    return search;
  }

  for (let size = 2; size <= Math.min(suspects.length, units.length - 1); size++) {
    let group = suspects.slice(0, size);
    const { exhausted, solution } = yield* trial(group);
    if (solution) continue;
    if (!exhausted) return undefined;
    for (const unit of suspects.slice(0, size - 1)) {
      const others = group.filter((other) => other !== unit);
      if (others.length > 1 && (yield* trial(others)).exhausted) group = others;
    }
    return group;
  }
  return undefined;
}

function refute(attempt: Attempt, culprits: readonly number[]): void {
  const blamed = culprits.toSorted((a, b) => a - b);
  attempt.refute(`${nameUnits(attempt, blamed)} have no room to get past each other`, blamed);
}
