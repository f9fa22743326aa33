// The sum of costs, searched from below by cores, as in Lazy CBS. The units fall into groups, each with a proven least
// delay, and the search assumes that no group is delayed further. A core is a set of those assumptions that no plan
// meets. Its groups merge, and their least delay together is one more. Units that never meet are never merged.
import { arrivalCost } from "../../world/instance.ts";
import type { Agent } from "./agent.ts";
import type { Clauses, Literal } from "./clauses.ts";

/** A number in unary: for any count from 1 up, a literal that holds if the number is at least that. */
type Counter = (count: number) => Literal;

export interface Group {
  readonly agents: readonly Agent[];
  /** What its units cost at least, in any plan. */
  cost: number;
  /** Counts what they cost above `base`. */
  readonly excess: Counter;
  readonly base: number;
}

export class Objective {
  /** No plan costs less, and a plan that meets the assumptions costs just this. */
  bound = 0;
  readonly #clauses: Clauses;
  /** By the assumption about each. */
  readonly #groups = new Map<Literal, Group>();

  constructor(clauses: Clauses) {
    this.#clauses = clauses;
  }

  get assumptions(): Literal[] {
    return [...this.#groups.keys()];
  }

  include(agent: Agent): void {
    const { unit, soonest } = agent;
    const base = arrivalCost(unit, soonest);
    // A parked unit pays for all its turns there as soon as it leaves.
    const parkedCost = arrivalCost(unit, soonest + 1) - base - 1;
    const excess: Counter = (count) => agent.after(soonest + Math.max(0, count - 1 - parkedCost));
    this.bound += base;
    this.#assume({ agents: [agent], cost: base, excess, base });
  }

  /** Takes assumptions that cannot all hold, and returns the group that replaces them. */
  relax(core: readonly Literal[]): Group {
    const parts = core.map((assumption) => this.#groups.get(assumption) as Group);
    let [group] = parts;
    if (parts.length > 1) {
      for (const assumption of core) this.#groups.delete(assumption);
      const counters = parts.map(
        ({ excess, cost, base }): Counter =>
          (count) =>
            excess(cost - base + count),
      );
      for (let at = 0; at + 1 < counters.length; at += 2) counters.push(this.#sum(counters[at], counters[at + 1]));
      const base = parts.reduce((sum, { cost }) => sum + cost, 0);
      const agents = parts.flatMap((part) => part.agents);
      group = { agents, cost: base, excess: counters[counters.length - 1], base };
    }
    this.#clauses.add(core.map((assumption) => assumption ^ 1));
    this.raise(group, group.cost + 1);
    return group;
  }

  /** Takes a proof that a group costs more than was known. */
  raise(group: Group, cost: number): void {
    this.#groups.delete(group.excess(group.cost - group.base + 1) ^ 1);
    this.#clauses.add([group.excess(cost - group.base)]);
    this.bound += cost - group.cost;
    group.cost = cost;
    this.#assume(group);
  }

  #assume(group: Group): void {
    this.#groups.set(group.excess(group.cost - group.base + 1) ^ 1, group);
  }

  /** A totalizer (Bailleux and Boufkhad 2003) that grows only as high as it is asked to count. */
  #sum(left: Counter, right: Counter): Counter {
    const clauses = this.#clauses;
    const outputs: Literal[] = [];
    return (count) => {
      while (outputs.length < count) {
        const output = clauses.create();
        const total = outputs.push(output);
        if (total > 1) clauses.add([output ^ 1, outputs[total - 2]]);
        for (let share = 0; share <= total; share++) {
          const clause = [output];
          if (share > 0) clause.push(left(share) ^ 1);
          if (share < total) clause.push(right(total - share) ^ 1);
          clauses.add(clause);
        }
      }
      return outputs[count - 1];
    };
  }
}
