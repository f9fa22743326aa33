import type { Attempt } from "../attempt.ts";
import type { Context, GroupSearch, Terms } from "./group-search.ts";
import { JointMoves } from "./joint-moves.ts";
import { Mover } from "./mover.ts";
import { OperatorDecomposition } from "./operator-decomposition.ts";
import type { Settings } from "./options.ts";
import { PairDelays } from "./pair-delays.ts";
import type { Trace } from "./trace.ts";

/** Opens searches for groups of one attempt's units. They share what they learn about each unit and each pair. */
export class Groups implements Context {
  readonly attempt: Attempt;
  readonly settings: Settings;
  readonly pairs: PairDelays | undefined;
  readonly trace: Trace | undefined;
  /** Made on demand, so that a unit that nobody disturbs needs no distances. */
  readonly #movers = new Map<number, Mover>();

  constructor(attempt: Attempt, settings: Settings, trace?: Trace) {
    const paired = settings.heuristic === "pairs" && settings.heuristicWeight === 1;
    this.attempt = attempt;
    this.settings = settings;
    this.pairs = paired ? new PairDelays(attempt.instance.grid) : undefined;
    this.trace = trace;
  }

  open(units: readonly number[], terms: Terms = {}): GroupSearch {
    const movers = units.map((unit) => this.#mover(unit));
    return new (this.settings.jointMoves ? JointMoves : OperatorDecomposition)(this, movers, terms);
  }

  #mover(unit: number): Mover {
    return this.#movers.getOrInsertComputed(unit, () => new Mover(this.attempt, unit, this.settings));
  }
}
