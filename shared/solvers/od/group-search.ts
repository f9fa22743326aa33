// Opens searches for groups of units, and runs each in slices of time within the attempt's memory.
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import type { Path } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { Agent } from "./agent.ts";
import { Effort } from "./effort.ts";
import { type GroupOptions, GroupProblem } from "./group-problem.ts";
import { JointMoves } from "./joint-moves.ts";
import { OperatorDecomposition } from "./operator-decomposition.ts";
import type { Settings } from "./options.ts";
import { PairDelays } from "./pair-delays.ts";
import { PairwiseHeuristic } from "./pairwise-heuristic.ts";
import { WORK_PER_SLICE } from "./settings.ts";
import type { Trace } from "./trace.ts";

/** `paused` has used its expansions, and can run again. `full` would need more memory than the attempt allows. */
export type Outcome = "solved" | "impossible" | "paused" | "full";

/** Opens searches for groups of one attempt's units. They share what they learn about each unit and each pair. */
export class Groups {
  readonly attempt: Attempt;
  readonly settings: Settings;
  readonly pairs: PairDelays | undefined;
  readonly trace: Trace | undefined;
  readonly slices = new Slices(WORK_PER_SLICE);
  /** Made on demand, so that a unit that nobody disturbs needs no distances. */
  readonly #agents = new Map<number, Agent>();

  constructor(attempt: Attempt, settings: Settings, trace?: Trace) {
    const paired = settings.heuristic === "pairs" && settings.heuristicWeight === 1;
    this.attempt = attempt;
    this.settings = settings;
    this.pairs = paired ? new PairDelays(attempt.instance.grid) : undefined;
    this.trace = trace;
  }

  open(units: readonly number[], options: GroupOptions = {}): GroupSearch {
    const makeAgent = (unit: number): Agent => new Agent(this.attempt, unit, this.settings);
    const members = units.map((unit) => this.#agents.getOrInsertComputed(unit, makeAgent));
    return new GroupSearch(this, members, options);
  }
}

export class GroupSearch {
  readonly #groups: Groups;
  readonly #members: readonly Agent[];
  readonly #problem: GroupProblem;
  readonly #effort = new Effort();
  readonly #aStar: OperatorDecomposition;
  #outcome: Outcome = "paused";

  constructor(groups: Groups, members: readonly Agent[], options: GroupOptions) {
    const { attempt, settings, pairs, trace } = groups;
    const problem = new GroupProblem(attempt.instance, members, settings, options);
    const pairwise = pairs && members.length > 1 ? new PairwiseHeuristic(pairs, problem.agents) : undefined;
    this.#groups = groups;
    this.#members = members;
    this.#problem = problem;
    this.#aStar = new (settings.jointMoves ? JointMoves : OperatorDecomposition)(
      problem,
      this.#effort,
      pairwise,
      trace,
    );
  }

  get expansions(): number {
    return this.#effort.expansions;
  }

  /** No plan for the group costs less. */
  get lowerBound(): number {
    return this.#problem.lowerBound;
  }

  /** Searches for up to so many more expansions. */
  *run(expansions = Number.POSITIVE_INFINITY): Search<Outcome> {
    const last = this.expansions + expansions;
    while (this.slice(last) === "paused" && this.expansions < last) yield;
    return this.#outcome;
  }

  /** Searches for one slice of time, or until `expansions` reaches `last`. */
  slice(last: number): Outcome {
    if (this.#outcome !== "paused") return this.#outcome;
    const { attempt, pairs, slices } = this.#groups;
    const { tree } = this.#aStar;
    const before = this.expansions;
    this.#effort.beginSlice(slices.end, last);
    slices.begin(0);
    // Any of the arrays may double in the next slice.
    this.#outcome = 2 * (tree.bytes + (pairs?.bytes ?? 0)) > attempt.memoryBytes ? "full" : this.#aStar.search();
    attempt.expansions += this.expansions - before;
    attempt.openPeak = Math.max(attempt.openPeak, tree.open.peak);
    return this.#outcome;
  }

  /** The plan of a solved search, in the order in which the group was given. */
  paths(): Path[] {
    return this.#members.map((agent) => this.#aStar.tree.pathOf(this.#problem.agents.indexOf(agent)));
  }
}
