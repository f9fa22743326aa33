// The solver `optimal`: the searches that can prove a plan and those that can find one take turns on one attempt. It
// ends with an optimal plan or a refutation, given the time and the memory, and holds its best so far meanwhile.
import type { Search } from "../search/search.ts";
import { Attempt, type Solver } from "./attempt.ts";
import { boundByQueues } from "./flow/queues.ts";
import { findFirstPlan } from "./lacam/lacam.ts";
import { solveLazyCbs } from "./lazy-cbs/solver.ts";
import { refine } from "./lns/refine.ts";
import { solveOd } from "./od/solver.ts";

/** Up to this many moving units, operator decomposition goes first and keeps a full share of the time. */
const FEW_UNITS = 4;
/** Past this many, a proof is so unlikely that most of the time goes into the plan. */
const CROWD = 300;
/** Past this many, Lazy CBS is not worth its memory. */
const MOST_PROVABLE = 1000;

interface Track {
  solver: Solver;
  /** Its share of the memory. */
  memory: number;
  /** Its weights in the sharing of time, before there is a plan and after. */
  time: readonly [number, number];
  /** The track with the least runs next, or the first listed. A slice adds the inverse of its weight. */
  due: number;
}

function tracksFor({ instance: { units, timeline }, distances }: Attempt): Track[] {
  const moving = units.filter(({ start, goal }) => start !== goal).length;
  // A crowd has no use for a bound before it has a plan, unless it queues for an exit, where the bound brings one.
  const queuesFirst = units.some(({ vanishes }) => vanishes) ? 16 : 0.25;
  const isFew = moving <= FEW_UNITS;
  const tracks: Track[] =
    moving > CROWD
      ? [
          { solver: findAndRefine, memory: 0.7, time: [24, 24], due: 0 },
          { solver: boundByQueues, memory: 0.1, time: [queuesFirst, 16], due: 0 },
          { solver: solveLazyCbs, memory: 0.15, time: [0.25, 2], due: 2 },
          { solver: solveOd, memory: 0.05, time: [0.25, 0.25], due: 2 },
        ]
      : [
          { solver: boundByQueues, memory: 0.2, time: [16, 16], due: 0 },
          { solver: findAndRefine, memory: 0.25, time: [24, 2], due: 0 },
          { solver: solveLazyCbs, memory: 0.3, time: [8, 8], due: 0 },
          { solver: solveOd, memory: 0.25, time: isFew ? [8, 8] : [2, 0.25], due: isFew ? -1 : 2 },
        ];
  // Lazy CBS holds on to every moving unit's distances.
  const isProvable = moving <= Math.min(MOST_PROVABLE, distances.capacity);
  return tracks.filter(
    ({ solver }) => (solver !== findAndRefine || !timeline) && (solver !== solveLazyCbs || isProvable),
  );
}

export function* solveOptimal(attempt: Attempt): Search {
  const running = tracksFor(attempt).map((track) => ({ ...track, search: runOnShare(attempt, track) }));
  while (running.length > 0 && !attempt.settled) {
    const track = running.reduce((first, other) => (other.due < first.due ? other : first));
    if (track.search.next().done) running.splice(running.indexOf(track), 1);
    track.due += 1 / track.time[attempt.paths ? 1 : 0];
    yield;
  }
}

function* findAndRefine(attempt: Attempt): Search {
  for (const _ of attempt.paths ? [] : findFirstPlan(attempt)) {
    yield;
    if (attempt.paths) break;
  }
  yield;
  yield* refine(attempt);
}

/** Runs a solver on a share of an attempt's memory. Each learns at every yield what the other knows. */
function* runOnShare(attempt: Attempt, { solver, memory }: Track): Search {
  const part = new Attempt(attempt.instance, { ...attempt, memoryBytes: memory * attempt.memoryBytes });
  const search = solver(part);
  for (;;) {
    copyFindings(attempt, part);
    const before = part.expansions;
    const { done } = search.next();
    copyFindings(part, attempt);
    attempt.expansions += part.expansions - before;
    attempt.openPeak = Math.max(attempt.openPeak, part.openPeak);
    if (done) return;
    yield;
  }
}

function copyFindings({ paths, cost, lowerBound, refutation }: Attempt, to: Attempt): void {
  if (paths && cost < to.cost) to.offer(paths);
  if (refutation) to.refute(refutation.reason, refutation.units);
  to.raiseBound(lowerBound);
}
