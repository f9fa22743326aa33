import { chooseWall } from "../../bots/choose-wall.ts";
import type { Settings } from "../../compare/state.ts";
import { Distances, UNREACHABLE } from "../../search/distances.ts";
import type { Search } from "../../search/search.ts";
import { assignGoals, checkReach, countsQueueing } from "../../solvers/assignment/assign-goals.ts";
import type { Attempt } from "../../solvers/attempt.ts";
import { findFirstPlan } from "../../solvers/lacam/lacam.ts";
import { LANES, type LaneName } from "../../strategies/built-in.ts";
import { planJointly } from "../../strategies/joint-planning.ts";
import { NO_WEIGHTS, readWeights } from "../../strategies/learned/weights.ts";
import { mend, withProof } from "../../strategies/live.ts";
import type { Effort, LaneContext, Plan, Planning, Situation, Step } from "../../strategies/strategy.ts";
import type { Grid } from "../../world/grid.ts";
import { makeUnit, turnsFor, type Unit } from "../../world/instance.ts";
import type { Answer, DistanceLeft, Job, PlanChanges } from "./jobs.ts";
import { findOptimum } from "./optimum.ts";

/** What one search may hold, however small or large its match's share of the memory is. */
const SEARCH_BYTES = { least: 32 * 2 ** 20, most: 256 * 2 ** 20 };

/** A job under way. */
export interface Work {
  /** Answers are made only if they are sent, since a search may improve its plan thousands of times. */
  search: Planning<() => Answer>;
  /** Counts up while the search runs. Other jobs may count in it too, between slices. */
  effort: Effort;
  /** Whether the time spent now is planning, which is counted and limited, rather than bookkeeping. */
  billed: boolean;
}

interface Mind {
  context: LaneContext;
  plan: (situation: Situation) => Planning<Plan | Step>;
}

/** What a planner keeps for one match: the board, its warm distances and each strategy's memory. */
export class Desk {
  readonly grid: Grid;
  readonly #distances: Distances;
  readonly #minds = new Map<LaneName, Mind>();
  #settings: Settings;

  constructor(grid: Grid, settings: Settings) {
    this.grid = grid;
    this.#distances = new Distances(grid);
    this.#settings = settings;
  }

  /** Strategies start afresh under a new sight or new weights. */
  configure(settings: Settings): void {
    const theirs = ({ sight, weights }: Settings): string => JSON.stringify([sight, weights]);
    if (theirs(settings) !== theirs(this.#settings)) this.#minds.clear();
    this.#settings = settings;
  }

  /** `shareBytes` is the match's share of its planner's memory. It may keep more, if its units need it. */
  begin(job: Job, shareBytes: number): Work {
    const context = "lane" in job ? this.#mind(job.lane).context : this.#newContext();
    context.memoryBytes = Math.min(Math.max(shareBytes, SEARCH_BYTES.least), SEARCH_BYTES.most);
    if ("situation" in job) this.#distances.trim(job.situation.units.length, shareBytes / 2);
    const work = { effort: context.effort, billed: true } as Work;
    work.search = this.#search(job, work, context);
    return work;
  }

  #newContext(): LaneContext {
    const { seed, sight, weights } = this.#settings;
    const effort = { expansions: 0, replans: 0 };
    return {
      grid: this.grid,
      distances: this.#distances,
      seed,
      memoryBytes: SEARCH_BYTES.most,
      sight,
      weights,
      effort,
    };
  }

  #mind(lane: LaneName): Mind {
    return this.#minds.getOrInsertComputed(lane, () => {
      const context = this.#newContext();
      return { context, plan: LANES[lane].start(context) };
    });
  }

  *#search(job: Job, work: Work, context: LaneContext): Planning<() => Answer> {
    switch (job.kind) {
      case "plan":
        for (const plan of this.#mind(job.lane).plan(job.situation) as Planning<Plan>) {
          yield plan && ((): PlanChanges => changesOf(plan, job.situation));
        }
        return;
      case "step":
        return yield* this.#step(job, work);
      case "order":
        return yield* this.#order(job, work, context);
      case "optimum": {
        const first = this.grid.clone();
        for (const { add, remove } of job.edits.toReversed()) first.edit({ add: remove, remove: add });
        for (const optimum of findOptimum(first, job.units, job.foreseen ? job.edits : [], context))
          yield () => optimum;
        return;
      }
      case "sabotage": {
        work.billed = false;
        const weights = this.#settings.saboteur?.form === "trained" ? readWeights(context.weights) : NO_WEIGHTS;
        const wall = yield* chooseWall(this.grid, job, weights.saboteur);
        yield () => ({ wall });
        return;
      }
      case "measure": {
        work.billed = false;
        const turns: number[] = [];
        for (const units of job.lanes) turns.push((yield* this.#measure(units)).turns);
        yield () => turns;
      }
    }
  }

  *#step({ lane, situation }: Job<"step">, work: Work): Planning<() => Answer<"step">> {
    for (const step of this.#mind(lane).plan(situation) as Planning<Step>) {
      if (step) {
        work.billed = false;
        yield;
        const left = yield* this.#measure(situation.units);
        yield () => ({ ...step, left });
        return;
      }
      yield;
    }
  }

  *#order(job: Job<"order">, work: Work, context: LaneContext): Planning<() => Answer<"order">> {
    const { situation, ordered, target, homes, queuedFrom, hasty } = job;
    const distances = this.#distances;
    const vanishes = this.#settings.arrival === "vanish";
    const units = [...situation.units];
    const movers = ordered.map((unit, at) => ({
      cell: queuedFrom?.[at] ?? units[unit].start,
      period: units[unit].period,
    }));
    work.billed = false;
    if (vanishes) yield* checkReach(distances, movers, target);
    const goals = vanishes ? movers.map(() => target) : yield* assignGoals(distances, movers, target, homes, { hasty });
    const improvable = hasty && !vanishes && countsQueueing(movers);
    if (!queuedFrom) {
      for (const [at, unit] of ordered.entries()) {
        units[unit] = makeUnit(units[unit].start, goals[at], units[unit].period, units[unit].rested, vanishes);
      }
    }
    work.billed = true;
    yield () => ({ goals, improvable });
    if (queuedFrom) return;
    const next = { ...situation, units };
    const given = new Set(ordered);
    // With no route worth keeping, a rough plan for everyone comes several times sooner. The live lane then refines it.
    const afresh = hasty && situation.remaining.every((path, unit) => given.has(unit) || (path?.length ?? 1) === 1);
    const solver = (attempt: Attempt): Search =>
      afresh ? withProof(attempt, findFirstPlan(attempt)) : mend(attempt, next);
    for (const plan of planJointly(context, next, { distances, solver, insistOn: given })) {
      yield plan && ((): Answer<"order"> => ({ goals, improvable, plan: changesOf(plan, situation) }));
    }
  }

  *#measure(units: readonly Unit[]): Search<DistanceLeft> {
    const left: DistanceLeft = { turns: 0, blocked: [] };
    for (let unit = 0; unit < units.length; unit++) {
      const { start, goal, period, rested } = units[unit];
      if (start === goal) continue;
      const steps = this.#distances.to(goal, start).from(start);
      if (steps === UNREACHABLE) left.blocked.push(unit);
      left.turns += turnsFor(steps === UNREACHABLE ? this.grid.openDistance(start, goal) : steps, period, rested);
      if (this.#distances.sliceSpent()) yield;
    }
    return left;
  }
}

function changesOf(plan: Plan, { remaining }: Situation): PlanChanges {
  return { ...plan, paths: plan.paths.map((path, unit) => (path === remaining[unit] ? undefined : path)) };
}
