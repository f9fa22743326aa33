// Independence detection (Standley 2010). Each unit is planned alone. When two groups' plans collide, one of them looks
// for another way at the same cost, and only if there is none do they become one group. Every group's plan is optimal
// for that group, so the whole is optimal once nothing collides.
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import { arrivalCost } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { ConflictAvoidanceTable, ILLEGAL } from "./conflict-avoidance-table.ts";
import type { GroupSearch, Groups, Outcome } from "./group-search.ts";
import { OpenList } from "./open-list.ts";
import { refuteCorridor, refuteGroup } from "./refutation.ts";
import { CHECKS_PER_SLICE, REPLAN_EXPANSIONS } from "./settings.ts";

interface Group {
  units: number[];
  /** No plan for these units costs less. */
  bound: number;
  /**
   * Groups that it has collided with. A second collision merges them, or they could replan around each other for ever.
   */
  met: Set<Group>;
}

export class IndependenceDetection {
  readonly #groups: Groups;
  readonly #attempt: Attempt;
  readonly #table: ConflictAvoidanceTable;
  readonly #groupOf: Group[] = [];
  /** Every collision involves one of these units. Those between the smallest groups come first. */
  readonly #unchecked = new OpenList();
  /** The sum of the groups' bounds. */
  #bound = 0;
  readonly #slices = new Slices(CHECKS_PER_SLICE);
  #work = 0;

  constructor(groups: Groups) {
    this.#groups = groups;
    this.#attempt = groups.attempt;
    this.#table = new ConflictAvoidanceTable(groups.attempt.instance);
  }

  *solve(): Search {
    if (!(yield* this.#planFirstGroups())) return;
    const unchecked = this.#unchecked;
    while (unchecked.size > 0) {
      const rank = unchecked.least;
      const unit = unchecked.pop();
      const other = this.#table.firstConflict(unit);
      if (this.#isSliceOver(this.#table.paths[unit].length)) yield;
      if (other < 0) continue;
      const size = this.#groupOf[unit].units.length + this.#groupOf[other].units.length;
      unchecked.push(unit, size, unit);
      if (size > rank) continue;
      if (!(yield* this.#replanEither(unit, other)) && !(yield* this.#merge(unit, other))) return;
    }
    this.#attempt.offer(this.#table.paths);
  }

  *#planFirstGroups(): Search<boolean> {
    const { units } = this.#attempt.instance;
    const all = units.map((_, unit) => unit);
    if (!this.#groups.settings.independenceDetection) return yield* this.#plan(all, 0);
    for (const unit of all) {
      if (units[unit].start !== units[unit].goal) continue;
      this.#groupOf[unit] = { units: [unit], bound: 0, met: new Set<Group>() };
      this.#table.set(unit, [units[unit].start]);
    }
    for (const unit of all) if (!this.#groupOf[unit] && !(yield* this.#plan([unit], 0))) return false;
    return true;
  }

  /** Looks for a way round at no extra cost: first for each of the two units by itself, then for its whole group. */
  *#replanEither(unit: number, other: number): Search<boolean> {
    const ours = this.#groupOf[unit];
    const theirs = this.#groupOf[other];
    if (ours.met.has(theirs)) return false;
    ours.met.add(theirs);
    theirs.met.add(ours);
    const both = [...ours.units, ...theirs.units];
    const tries = [[unit], [other], ...[ours.units, theirs.units].filter((units) => units.length > 1)];
    for (const units of tries) {
      const avoids = both.filter((avoided) => !units.includes(avoided));
      if (yield* this.#replan(units, avoids)) return true;
    }
    return false;
  }

  *#replan(units: number[], avoids: number[]): Search<boolean> {
    const table = this.#table;
    let costLimit = 0;
    for (const unit of units)
      costLimit += arrivalCost(this.#attempt.instance.units[unit], table.paths[unit].length - 1);
    if (costLimit === 0) return false;
    this.#setWeights(units, 0);
    this.#setWeights(avoids, ILLEGAL);
    const search = this.#groups.open(units, { others: table, avoids, costLimit });
    const outcome = yield* search.run(REPLAN_EXPANSIONS);
    this.#setWeights(units, 1);
    this.#setWeights(avoids, 1);
    if (outcome === "solved") this.#adopt(units, search);
    if (this.#isSliceOver(search.expansions)) yield;
    return outcome === "solved";
  }

  *#merge(unit: number, other: number): Search<boolean> {
    if (refuteCorridor(this.#attempt, unit, other)) return false;
    const ours = this.#groupOf[unit];
    const theirs = this.#groupOf[other];
    return yield* this.#plan([...ours.units, ...theirs.units], ours.bound + theirs.bound);
  }

  /** Makes a group of units whose bounds so far add up to `known`. Returns false if the attempt can go no further. */
  *#plan(units: number[], known: number): Search<boolean> {
    this.#setWeights(units, 0);
    const search = this.#groups.open(units, { others: this.#table, lowerBound: known });
    const others = this.#bound - known;
    let outcome: Outcome;
    for (;;) {
      outcome = search.slice(Number.POSITIVE_INFINITY);
      this.#bound = others + search.lowerBound;
      this.#attempt.raiseBound(this.#bound);
      if (outcome !== "paused") break;
      yield;
    }
    this.#setWeights(units, 1);
    if (outcome === "impossible") yield* refuteGroup(this.#attempt, units);
    if (outcome !== "solved") return false;
    const group = { units, bound: search.lowerBound, met: new Set<Group>() };
    for (const unit of units) this.#groupOf[unit] = group;
    this.#adopt(units, search);
    if (this.#isSliceOver(search.expansions)) yield;
    return true;
  }

  #adopt(units: readonly number[], search: GroupSearch): void {
    search.paths().forEach((path, at) => {
      this.#table.set(units[at], path);
      this.#unchecked.push(units[at], 0, units[at]);
    });
  }

  #setWeights(units: readonly number[], weight: number): void {
    for (const unit of units) this.#table.weights[unit] = weight;
  }

  #isSliceOver(work: number): boolean {
    this.#work += work + 10;
    return this.#slices.isSpent(this.#work);
  }
}
