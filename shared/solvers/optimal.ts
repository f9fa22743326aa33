// The solver `optimal`: the searches that can prove a plan and those that can find one take turns on one attempt. It
// ends with an optimal plan or a refutation, given the time and the memory, and holds its best so far meanwhile.
import type { Search } from "../search/search.ts";
import { Attempt, type Solver } from "./attempt.ts";
import { boundByQueues } from "./flow/queues.ts";
import { findFirstPlan } from "./lacam/lacam.ts";
import { solveLazyCbs } from "./lazy-cbs/solver.ts";
import { refine } from "./lns/refine.ts";
import { solveOd } from "./od/solver.ts";
import { CROWD, CROWD_SHARES, FEW_UNITS, MOST_PROVABLE, SHARES, type Share, SLICES_PER_QUANTUM } from "./settings.ts";

interface Track extends Share {
  solver: Solver;
}

function tracksFor({ instance: { units, timeline }, distances }: Attempt): Track[] {
  const moving = units.filter(({ start, goal }) => start !== goal).length;
  const hasExit = units.some(({ vanishes }) => vanishes);
  const tracks: Track[] =
    moving > CROWD
      ? [
          { solver: findAndRefine, ...CROWD_SHARES.plans },
          { solver: boundByQueues, ...(hasExit ? CROWD_SHARES.queuesAtExit : CROWD_SHARES.queues) },
          { solver: solveLazyCbs, ...CROWD_SHARES.lazyCbs },
          { solver: solveOd, ...CROWD_SHARES.od },
        ]
      : [
          { solver: boundByQueues, ...SHARES.queues },
          { solver: findAndRefine, ...SHARES.plans },
          { solver: solveLazyCbs, ...SHARES.lazyCbs },
          { solver: solveOd, ...(moving <= FEW_UNITS ? SHARES.odForFew : SHARES.od) },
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
    const hadPlan = attempt.paths !== undefined;
    // A quantum that finds the first plan ends there and is charged in full, so that proofs get a start on refinement.
    for (let slice = 0; slice < SLICES_PER_QUANTUM && !attempt.settled && hadPlan === !!attempt.paths; slice++) {
      const { done } = track.search.next();
      if (done) running.splice(running.indexOf(track), 1);
      yield;
      if (done) break;
    }
    track.due += 1 / track.time[attempt.paths ? 1 : 0];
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
