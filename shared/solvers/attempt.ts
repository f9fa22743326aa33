import { Distances } from "../search/distances.ts";
import type { Search } from "../search/search.ts";
import { type Instance, type Path, planCost } from "../world/instance.ts";
import { DEFAULT_MEMORY_BYTES } from "./settings.ts";

/** A proof that no plan exists. */
export interface Refutation {
  reason: string;
  /** Units that cannot all arrive: as few as the solver can name. */
  units: readonly number[];
}

export type Status = "optimal" | "feasible" | "unsolvable" | "timeout";

/** Paths for a squad in which any unit may take any goal, as flow/ finds them. */
export interface SquadPlan {
  /** No assignment of these goals costs less. */
  readonly bound: number;
  /** By start. Empty if the work ran out. The units on claimed cells may have to give way. */
  readonly paths: ReadonlyMap<number, Path>;
  readonly cost: number;
  readonly work: number;
}

/** The last squad plan on one board. An order's assignment and its proof need the same one, so the second reuses it. */
export interface SquadMemo {
  last?: { key: string; plan: SquadPlan };
}

export interface AttemptOptions {
  /** Warm distances for the instance's grid. */
  distances?: Distances;
  /** From the assignment that chose the goals, on the same grid. */
  squadMemo?: SquadMemo;
  seed?: number;
  memoryBytes?: number;
}

/**
 * A solver works on an attempt until the attempt is settled or the solver has nothing left to try, and reports as it
 * goes, since it may be stopped at any yield. The attempt may already hold a plan and a bound.
 */
export type Solver = (attempt: Attempt) => Search;

/** One instance, and all that is known about it so far. Several solvers may take turns on the same attempt. */
export class Attempt {
  readonly instance: Instance;
  readonly distances: Distances;
  readonly squadMemo: SquadMemo;
  readonly seed: number;
  /** What the searches may hold between them. One that would need more gives up. */
  readonly memoryBytes: number;

  /** The best plan so far. */
  paths: readonly Path[] | undefined = undefined;
  cost = Number.POSITIVE_INFINITY;
  /** No plan costs less. */
  lowerBound = 0;
  refutation: Refutation | undefined = undefined;
  expansions = 0;
  /** The most nodes that an open list held. */
  openPeak = 0;

  constructor(instance: Instance, options: AttemptOptions = {}) {
    const { distances, squadMemo = {}, seed = 0, memoryBytes = DEFAULT_MEMORY_BYTES } = options;
    this.squadMemo = squadMemo;
    this.instance = instance;
    this.distances = distances ?? new Distances(instance.grid);
    this.seed = seed;
    this.memoryBytes = memoryBytes;
  }

  /** Takes a valid plan, if it is the best so far. The list must not change afterwards. */
  offer(paths: readonly Path[]): void {
    const cost = planCost(this.instance.units, paths);
    if (cost >= this.cost) return;
    this.paths = paths;
    this.cost = cost;
  }

  /** Takes a proven lower bound. This is the only way for a plan to become "optimal". */
  raiseBound(lowerBound: number): void {
    if (lowerBound > this.lowerBound) this.lowerBound = lowerBound;
  }

  refute(reason: string, units: readonly number[]): void {
    this.refutation ??= { reason, units };
  }

  /** Whether there is nothing left to find out. */
  get settled(): boolean {
    return this.refutation !== undefined || this.lowerBound >= this.cost;
  }

  get status(): Status {
    if (this.refutation) return "unsolvable";
    if (!this.paths) return "timeout";
    return this.settled ? "optimal" : "feasible";
  }
}
