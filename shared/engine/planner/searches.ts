// The search behind each kind of job.
import { type Distances, UNREACHABLE } from "../../search/distances.ts";
import type { Search } from "../../search/search.ts";
import { planOrder } from "../../strategies/order.ts";
import type {
  Cause,
  Effort,
  LaneContext,
  Plan,
  Planning,
  Situation,
  Step,
  Strategy,
  Wait,
} from "../../strategies/strategy.ts";
import { type Path, turnsFor } from "../../world/instance.ts";
import type { Units } from "../../world/units.ts";
import { homesBesides } from "../homes.ts";
import type { Settings } from "../state.ts";
import { SESSION } from "../tuning.ts";
import { type Answer, type DistanceLeft, type Job, type JobKind, type PlanAnswer, PRIORITY } from "./jobs.ts";
import type { LaneSnapshot, ListChanges } from "./lane-sync.ts";

/** Answers are made only if they are sent, since a search may improve its plan thousands of times. */
type JobSearch<Kind extends JobKind = JobKind> = Planning<(() => Answer<Kind>) | Wait>;

/** A job under way, as its search and the scheduler both see it. */
export interface Work {
  search: JobSearch;
  /** Counts up while the search runs. The lane's other jobs count in it too, between slices. */
  effort: Effort;
  /** Whether the time spent now is the lane's planning, rather than bookkeeping. */
  billed: boolean;
  /** The time that it has had, and the time at which it ends. */
  ms: number;
  limitMs: number;
  /** Set once its answers are of use before it ends: the priority at which it goes on once it has one. */
  streamsAt?: number;
  release(): void;
}

export interface Workspace {
  context: LaneContext;
  strategy(): ReturnType<Strategy["start"]>;
}

interface Scope extends Workspace {
  work: Work;
  lane: LaneSnapshot;
  settings: Settings;
  /** On the planner's present board. */
  scoreDistances: Distances;
}

export type Searches = { [Kind in JobKind]: (job: Job<Kind>, scope: Scope) => JobSearch<Kind> };

/** The rest are in ../extras.ts. */
export const SEARCHES: Omit<Searches, "sabotage" | "optimum"> = {
  plan: ({ cause, lead, opened }, scope) => planPaths(scope, cause, lead, opened),

  fromHere: (_, scope) => planPaths(scope, "refine", 0, []),

  *step({ cause }, { lane, strategy, work, scoreDistances }) {
    const situation = situationOf(lane, cause, []);
    for (const step of strategy()(situation) as Planning<Step | Wait>) {
      if (!step || step instanceof Promise) {
        yield step;
        continue;
      }
      work.billed = false;
      yield;
      const left = yield* measure(lane.units, step.distances ?? scoreDistances);
      const cells = new Int32Array(lane.units.cells);
      for (const [at, unit] of situation.ids.entries()) cells[unit] = step.cells[at];
      yield () => ({ cells, overlay: step.overlay, left });
      return;
    }
  },

  *order({ units: ids, target, queued }, { lane, context, work, settings }) {
    const { units } = lane;
    // The order begins a round, in which nobody has been parked yet.
    units.restart();
    const situation = situationOf(lane, "order", []);
    const places = new Map(situation.ids.map((unit, at) => [unit, at]));
    const order = {
      units: ids.map((unit) => places.get(unit) as number),
      target,
      claimed: homesBesides(units, ids),
      queuedFrom: queued ? ids.map((unit) => units.goals[unit].at(-1) ?? units.cells[unit]) : undefined,
    };
    const write = planWriter(lane, situation);
    let headStartEnds = Infinity;
    for (const progress of planOrder(context, situation, order)) {
      if (work.ms > headStartEnds) work.streamsAt = PRIORITY.PROOF;
      if (!progress) {
        yield;
        continue;
      }
      const { goals, provisional, plan } = progress;
      if (!plan) work.limitMs = work.ms + SESSION.orderLimitMs;
      else if (work.streamsAt === undefined) work.limitMs = work.ms + settings.timeLimitMs;
      // Better goals are of use only until the first move.
      if (plan && provisional) work.streamsAt = PRIORITY.LANE;
      else if (plan && headStartEnds === Infinity) {
        [work.streamsAt, headStartEnds] = [PRIORITY.LIVE, work.ms + SESSION.proofHeadStartMs];
      }
      yield () => ({ goals, provisional, plan: plan && write(plan) });
    }
  },

  *measure(_, { lane, scoreDistances }) {
    const left = yield* measure(lane.units, scoreDistances);
    yield () => left;
  },
};

function* planPaths(
  { lane, context, strategy, work }: Scope,
  cause: Cause,
  lead: number,
  opened: number[],
): JobSearch<"plan"> {
  const { units, routes } = lane;
  work.billed = false;
  for (let turn = 0; turn < lead; turn++) {
    routes.advance(units.advance(context.grid, routes.next(units)).held);
    yield;
  }
  const situation = situationOf(lane, cause, opened);
  const write = planWriter(lane, situation);
  [work.billed, work.streamsAt] = [true, PRIORITY.PROOF];
  yield;
  for (const plan of strategy()(situation) as Planning<Plan>) yield plan && (() => ({ plan: write(plan) }));
}

function situationOf({ round, units, routes, blocked }: LaneSnapshot, cause: Cause, opened: number[]): Situation {
  const ids = units.ids();
  return {
    cause,
    round,
    turn: units.age,
    ids,
    units: ids.map((unit) => units.unit(unit)),
    remaining: ids.map((unit) => routes.remaining(unit)),
    blocked: blocked.size === 0 ? [] : [...ids.keys()].filter((at) => blocked.has(ids[at])),
    opened,
  };
}

/** Turns a job's plans into answers, each of which lists only the paths that differ from the last. */
function planWriter({ units, routes }: LaneSnapshot, { ids, remaining }: Situation): (plan: Plan) => PlanAnswer {
  const sent = [...remaining];
  const cursors = [...routes.cursors];
  const base = units.cost;
  return ({ paths, blocked, lowerBound }) => {
    const changes: ListChanges = { units: [], lists: [] };
    for (const [at, path] of paths.entries()) {
      const isNew = !isSamePath(path, sent[at]);
      sent[at] = path;
      if (!isNew) continue;
      changes.units.push(ids[at]);
      changes.lists.push(path);
      cursors[ids[at]] = 0;
    }
    return {
      paths: changes,
      cursors: [...cursors],
      blocked: blocked.map((at) => ids[at]),
      lowerBound: base + lowerBound,
    };
  };
}

function isSamePath(a: Path, b: Path | undefined): boolean {
  return a === b || (a.length === b?.length && a.every((cell, turn) => cell === b[turn]));
}

function* measure(units: Units, distances: Distances): Search<DistanceLeft> {
  const left: DistanceLeft = { turns: 0, blocked: [] };
  for (const unit of units.ids()) {
    const [start, goal] = [units.cells[unit], units.target(unit)];
    if (start === goal) continue;
    while (!distances.to(goal, start).prepare(start)) yield;
    const found = distances.to(goal, start).from(start);
    if (found === UNREACHABLE) left.blocked.push(unit);
    const steps = found === UNREACHABLE ? distances.grid.openDistance(start, goal) : found;
    left.turns += turnsFor(steps, units.periods[unit], units.rested[unit]);
    if (distances.sliceSpent()) yield;
  }
  return left;
}
