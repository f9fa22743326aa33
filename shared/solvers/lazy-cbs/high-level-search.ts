// The high level of Lazy CBS. It looks for a plan in which some literals hold. Each unit holds one route that obeys the
// literals in force. Where two routes collide, a clause says that one of them must give way, and the search chooses
// which. Where a unit has no route, a clause says why. Conflicts teach clauses that hold in every branch and under
// every later assumption.
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import type { Path, Unit } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { Agent } from "./agent.ts";
import { Clauses, FALSE, type Literal, UNASSIGNED } from "./clauses.ts";
import { Constraints } from "./constraints.ts";
import { Corridors } from "./corridors.ts";
import { LowLevelSearch } from "./low-level-search.ts";
import { type Collision, PathTable } from "./path-table.ts";
import { rectangleBarriers } from "./rectangles.ts";
import {
  CLAUSE_WORK_PER_NODE,
  CONFLICTS_PER_RESTART,
  DELAYS_AHEAD,
  MISSES_BEFORE_LEAP,
  WORK_PER_COLLISION,
  WORK_PER_SLICE,
} from "./settings.ts";
import { SpaceTime } from "./space-time.ts";

/** The level that holds all the assumptions. */
const ASSUMED = 1;

/** A plan, or assumptions that no plan meets together, or neither if memory ran out. */
export interface Outcome {
  paths?: Path[];
  core?: Literal[];
}

export class HighLevelSearch {
  readonly clauses = new Clauses();
  readonly #attempt: Attempt;
  /** By variable: the agent that it speaks of, if any. */
  readonly #owners: Agent[] = [];
  readonly #space: SpaceTime;
  readonly #constraints: Constraints;
  readonly #paths: PathTable;
  readonly #lowLevel: LowLevelSearch;
  readonly #corridors: Corridors;
  /** The agents whose routes may break a literal in force. */
  readonly #dirty: Agent[] = [];
  #work = 0;
  readonly #slices = new Slices(WORK_PER_SLICE);

  constructor(attempt: Attempt) {
    const { grid } = attempt.instance;
    this.#attempt = attempt;
    this.#space = new SpaceTime(grid);
    this.#constraints = new Constraints(this.clauses, this.#space, this.#owners);
    this.#paths = new PathTable(grid, this.#space);
    this.#lowLevel = new LowLevelSearch(attempt.instance, this.clauses, this.#space, this.#constraints, this.#paths);
    this.#corridors = new Corridors(grid);
  }

  include(unit: Unit): Agent {
    const field = this.#attempt.distances.to(unit.goal, unit.start);
    const agent = new Agent(this.#paths.agents.length, unit, field, this.clauses, this.#owners);
    this.#paths.include(agent);
    this.#markDirty(agent);
    return agent;
  }

  /** Gives an agent a legal route to try first. */
  suggest(agent: Agent, path: Path): void {
    this.#paths.count(agent, -1);
    this.#paths.setPath(agent, path);
    // Otherwise decisions on the variables of recent conflicts would replace the route at once.
    this.clauses.activityHeap.fadeAll();
    this.#markDirty(agent);
  }

  /** The assumptions must give every unit a deadline. It leaves the clauses on level 0. */
  *run(assumptions: readonly Literal[]): Search<Outcome> {
    for (;;) {
      const outcome = this.#advance(assumptions);
      if (outcome) {
        this.clauses.backtrack(0);
        return outcome;
      }
      if (this.#bytes > this.#attempt.memoryBytes) return {};
      yield;
      if (this.#space.isNearlyFull) yield* this.#space.grow();
      this.#slices.begin(this.#spent);
    }
  }

  get #spent(): number {
    return this.#work + this.#lowLevel.work + this.#paths.work + this.clauses.work / CLAUSE_WORK_PER_NODE;
  }

  get #bytes(): number {
    return this.clauses.bytes + this.#space.bytes + this.#constraints.bytes + this.#lowLevel.bytes + this.#paths.bytes;
  }

  /** Searches for a slice of time. */
  #advance(assumptions: readonly Literal[]): Outcome | undefined {
    const { clauses } = this;
    while (this.#spent < this.#slices.end && !this.#attempt.distances.sliceSpent()) {
      if (this.#lowLevel.agent) this.#reroute(this.#lowLevel.agent);
      else if (!clauses.propagate()) {
        if (clauses.level <= ASSUMED) return { core: clauses.analyzeFinal() };
        clauses.learn(ASSUMED);
        if (clauses.conflicts % CONFLICTS_PER_RESTART === 0) clauses.backtrack(0);
      } else if (clauses.level === 0) {
        const refuted = assumptions.find((literal) => clauses.values[literal] === FALSE);
        if (refuted) return { core: [refuted] };
        clauses.reduceLearned();
        clauses.newLevel();
        for (const literal of assumptions) if (clauses.values[literal] === UNASSIGNED) clauses.decide(literal);
      } else if (!clauses.decideByActivity() && !this.#checkDirty() && !this.#branch()) {
        return { paths: this.#paths.agents.map(({ path }) => path) };
      }
    }
    return undefined;
  }

  #markDirty(agent: Agent): void {
    if (agent.dirty) return;
    agent.dirty = true;
    this.#dirty.push(agent);
  }

  /** Checks one dirty agent, and starts a search for it if its route breaks a literal. False if none is dirty. */
  #checkDirty(): boolean {
    const { clauses } = this;
    while (clauses.read < clauses.trailLength) {
      const literal = clauses.trail[clauses.read++];
      const owner = this.#owners[literal >> 1];
      if (owner === undefined || owner.dirty) continue;
      if (literal & 1 ? owner.isLate : this.#constraints.isBroken(literal)) this.#markDirty(owner);
    }
    if (this.#dirty.length === 0) {
      for (const { first, second, turn } of this.#paths.collisions) {
        if (turn > first.arrival && first.dueBy(turn) !== 0) this.#markDirty(second);
      }
    }
    const agent = this.#dirty.at(-1);
    if (!agent) return false;
    this.#work += 1 + (agent.path.length >> 3);
    if (agent.path.length > 0 && !agent.isLate && this.#constraints.allow(agent) && this.#paths.allow(agent)) {
      this.#markClean(agent);
    } else {
      this.#paths.count(agent, -1);
      const { earliest } = agent;
      if (earliest <= agent.missed) agent.misses = 0;
      const leap = agent.misses >= MISSES_BEFORE_LEAP ? earliest - agent.soonest : 0;
      this.#lowLevel.begin(agent, earliest + leap);
    }
    return true;
  }

  #markClean(agent: Agent): void {
    this.#dirty.pop();
    agent.dirty = false;
  }

  #reroute(agent: Agent): void {
    const lowLevel = this.#lowLevel;
    if (!lowLevel.advance(this.#slices.end - this.#spent)) return;
    this.#attempt.expansions++;
    const { path, deadline, explanation } = lowLevel;
    agent.misses = path ? 0 : agent.misses + 1;
    if (path && path.length - 1 <= agent.earliest) {
      this.#paths.setPath(agent, path);
      this.#markClean(agent);
      return;
    }
    this.#paths.count(agent, 1);
    // A route that meets only a deadline that leapt ahead says nothing about the earlier deadlines.
    if (path) return;
    agent.missed = deadline;
    this.clauses.add([agent.after(deadline), ...explanation.map((literal) => this.#negation(literal))], true);
  }

  /** The literal that cancels one of an explanation. A parked unit must arrive after it was first in the way. */
  #negation(literal: Literal): Literal {
    const turn = this.#lowLevel.firstBarred.get(literal);
    if (turn === undefined) return literal ^ 1;
    const parked = this.#owners[literal >> 1];
    return parked.after(Math.min(turn, 2 * parked.latest - parked.soonest + DELAYS_AHEAD));
  }

  /** Branches on a delay whose literal is unassigned, or on a collision. False if neither is left: that is a plan. */
  #branch(): boolean {
    const { clauses } = this;
    const { agents, collisions } = this.#paths;
    let best = 0;
    const consider = (literal: Literal): void => {
      if (clauses.values[literal] !== UNASSIGNED) return;
      if (best === 0 || clauses.activityHeap.activity[literal >> 1] > clauses.activityHeap.activity[best >> 1])
        best = literal;
    };
    for (const agent of agents) {
      if (agent.arrival > agent.soonest) consider(agent.after(agent.arrival - 1));
    }
    for (const collision of collisions) {
      if (collision.choices) continue;
      collision.choices = this.#choicesAt(collision);
      if (this.#spent >= this.#slices.end) return true;
    }
    if (!clauses.isPropagated) return true;
    this.#work += (agents.length + collisions.length) >> 2;
    for (const { choices } of collisions) for (const choice of choices as Literal[]) consider(choice);
    if (best === 0) return collisions.length > 0;
    clauses.newLevel();
    clauses.decide(best);
    return true;
  }

  /** Adds the clauses that a collision breaks, and returns choices that bring it nearer to an end. */
  #choicesAt(collision: Collision): Literal[] {
    const { first, second, vertex, turn } = collision;
    this.#work += WORK_PER_COLLISION;
    // Disjoint splitting: to make one unit's constraint false gives it the vertex, and keeps all others off it.
    const claims = [this.#constraints.from(first, vertex) ^ 1, this.#constraints.from(second, vertex) ^ 1];
    // Target reasoning (Li et al. 2021): either the parked unit comes later, or its goal is barred for good.
    if (turn > first.arrival) return [first.after(turn), ...claims];
    const barriers = this.#corridors.barriers(collision) ?? rectangleBarriers(this.#attempt.instance.grid, collision);
    if (!barriers) return claims;
    for (const { count } of barriers) this.#work += count >> 3;
    return [...this.#constraints.oneOf(barriers).map((constraint) => constraint ^ 1), ...claims];
  }
}
