import { WORK_PER_NODE } from "./settings.ts";

/** What a search has spent, and whether it may spend more before it pauses. */
export class Effort {
  /** Nodes expanded, with those of the searches for pair delays. */
  expansions = 0;
  /** The search pauses once `expansions` has come this far. */
  lastExpansion = 0;
  /** The time spent in the present slice, counted in agents looked at, and the count at which the slice ends. */
  work = 0;
  lastWork = 0;

  get mayGoOn(): boolean {
    return this.work < this.lastWork && this.expansions < this.lastExpansion;
  }

  beginSlice(lastWork: number, lastExpansion: number): void {
    this.lastWork = lastWork;
    this.work = 0;
    this.lastExpansion = lastExpansion;
  }

  countNode(agents: number): void {
    this.work += WORK_PER_NODE + agents;
  }
}
