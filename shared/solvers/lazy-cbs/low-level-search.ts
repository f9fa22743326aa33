// The low level of Lazy CBS: one unit's route by a deadline under the constraints in force, with the fewest collisions.
// If there is none, it finds an explanation: a minimal set of constraints that leave no route. It relaxes each in turn
// and searches on from the moves that it barred, and keeps those whose relaxing lets the unit through.

import { grown } from "../../search/grown.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { type Instance, trimmed, turnsFor } from "../../world/instance.ts";
import { LIMITS } from "../../world/limits.ts";
import { mayStep, restedAfter, WAIT } from "../../world/rules.ts";
import type { Timeline } from "../../world/timeline.ts";
import type { Agent } from "./agent.ts";
import type { Clauses, Literal } from "./clauses.ts";
import type { Constraints } from "./constraints.ts";
import type { PathTable } from "./path-table.ts";
import { MOST_COLLISIONS } from "./settings.ts";
import {
  CONSTRAINTS,
  CROSSINGS,
  LOCATION,
  OCCUPANTS,
  REACHES_GOAL,
  type SpaceTime,
  TURN,
  VISITED,
} from "./space-time.ts";

// The fields of a node.
const VERTEX = 0;
const PARENT = 1;
const RESTED = 2;
const NEXT = 3;
/** What its vertex's `VISITED` mark was before. */
const OLD_MARK = 4;
const FIELDS = 5;

const PAUSED = -1;

export class LowLevelSearch {
  /** The agent for which a search is under way. */
  agent: Agent | undefined;
  deadline = 0;
  /** The route found, if there is one. */
  path: number[] | undefined;
  /** Otherwise, true literals that leave no route. */
  explanation: Literal[] = [];
  /** For each literal that has another unit parked on its goal: the first turn at which that barred a move. */
  readonly firstBarred = new Map<Literal, number>();
  work = 0;

  readonly #grid: Grid;
  readonly #timeline: Timeline | undefined;
  readonly #clauses: Clauses;
  readonly #space: SpaceTime;
  readonly #constraints: Constraints;
  readonly #paths: PathTable;
  #agent!: Agent;
  /** A vertex's mark is this plus the most turns rested on any visit, since more rest is never worse. */
  #stamp = 0;
  #nodes = new Int32Array(512 * FIELDS);
  #length = 0;
  /** The open nodes, as a stack for each count of collisions. */
  readonly #stacks = new Int32Array(MOST_COLLISIONS + 1);
  #collisions = 0;
  /** Moves that were barred: literal, node, direction, literal, node, direction, and so on. */
  #barred = new Int32Array(96);
  #barredLength = 0;
  /** By variable: `stamp` if its constraint is relaxed, and `stamp + 1` if it is in the explanation. */
  #status = new Int32Array(256);
  /** The constraint being tested by relaxing it, or 0, and how much had been stored when that test began. */
  #relaxed = 0;
  #lengthBefore = 0;
  #barredBefore = 0;

  constructor(
    { grid, timeline }: Instance,
    clauses: Clauses,
    space: SpaceTime,
    constraints: Constraints,
    paths: PathTable,
  ) {
    this.#grid = grid;
    this.#timeline = timeline;
    this.#clauses = clauses;
    this.#space = space;
    this.#constraints = constraints;
    this.#paths = paths;
  }

  get bytes(): number {
    return this.#nodes.byteLength + this.#barred.byteLength;
  }

  begin(agent: Agent, deadline: number): void {
    this.agent = this.#agent = agent;
    this.deadline = deadline;
    this.#stamp += LIMITS.period;
    this.#length = FIELDS;
    this.#barredLength = 0;
    this.#relaxed = 0;
    this.path = undefined;
    this.explanation = [];
    if (this.firstBarred.size > 0) this.firstBarred.clear();
    const variables = this.#clauses.levels.length;
    if (this.#status.length < variables) this.#status = grown(this.#status, variables);
    this.#clearStacks();
    this.#offer(0, WAIT, agent.unit.start, 0, agent.unit.rested);
  }

  /** Searches for up to so much work. True once `path` or `explanation` holds the answer. */
  advance(work: number): boolean {
    const until = this.work + work;
    for (;;) {
      const goalNode = this.#search(until);
      if (goalNode === PAUSED) return false;
      if (goalNode !== 0 && this.#relaxed === 0) this.path = this.#pathTo(goalNode);
      else if (goalNode !== 0) this.#keepInExplanation(goalNode);
      if (this.path || !this.#relaxNext()) {
        this.agent = undefined;
        return true;
      }
    }
  }

  /** The first node from which the goal is sure to be reached, or 0 if the open nodes run out. */
  #search(until: number): number {
    const stacks = this.#stacks;
    const { goal, vanishes } = this.#agent.unit;
    while (this.work < until) {
      while (stacks[this.#collisions] === 0) {
        if (this.#collisions === MOST_COLLISIONS || this.#relaxed !== 0) return 0;
        this.#collisions++;
      }
      const nodes = this.#nodes;
      const { fields } = this.#space;
      const node = stacks[this.#collisions];
      stacks[this.#collisions] = nodes[node + NEXT];
      const vertex = nodes[node + VERTEX];
      const mark = this.#stamp + nodes[node + RESTED];
      if (fields[vertex + VISITED] >= mark) continue;
      if (fields[vertex + LOCATION] === goal && (vanishes || fields[vertex + TURN] === this.deadline)) return node;
      if (fields[vertex + REACHES_GOAL] >= this.#stamp && fields[vertex + REACHES_GOAL] <= mark) return node;
      fields[vertex + VISITED] = mark;
      this.#expand(node, fields[vertex + LOCATION], fields[vertex + TURN], nodes[node + RESTED]);
      this.work++;
    }
    return PAUSED;
  }

  /** Offers the moves that can still meet the deadline: those towards the goal last, so that they are tried first. */
  #expand(node: number, cell: number, turn: number, rested: number): void {
    const { field, unit } = this.#agent;
    const { period } = unit;
    const { offsets } = this.#grid;
    const left = this.deadline - turn - 1;
    const steps = field.from(cell);
    let nearer = 0;
    if (mayStep(period, rested)) {
      let exits = this.#timeline ? this.#timeline.exits(cell, turn) : this.#grid.exits[cell];
      for (; exits !== 0; exits &= exits - 1) {
        const direction = lowestBit(exits);
        const next = cell + offsets[direction];
        const nextSteps = field.from(next);
        if (nextSteps * period > left) continue;
        if (nextSteps < steps) nearer |= 1 << direction;
        else this.#offer(node, direction, next, turn + 1, 0);
      }
    }
    const waited = restedAfter(period, rested, false);
    if (turnsFor(steps, period, waited) <= left) this.#offer(node, WAIT, cell, turn + 1, waited);
    for (; nearer !== 0; nearer &= nearer - 1) {
      const direction = lowestBit(nearer);
      this.#offer(node, direction, cell + offsets[direction], turn + 1, 0);
    }
  }

  #offer(parent: number, direction: number, cell: number, turn: number, rested: number): void {
    const space = this.#space;
    const vertex = space.at(cell, turn);
    const { fields } = space;
    const stamp = this.#stamp;
    if (fields[vertex + VISITED] >= stamp + rested) return;
    const unit = this.#agent.index;
    let collisions = fields[vertex + OCCUPANTS];
    let constraint = 0;
    const goalOwner = this.#paths.goalOwners[cell] - 1;
    if (goalOwner >= 0 && goalOwner !== unit) {
      const parked = this.#paths.agents[goalOwner];
      if (turn >= parked.path.length && turn >= parked.soonest) collisions++;
      if (parked.dueBy(turn) !== 0) constraint = parked.dueBy(parked.latest);
      if (this.#status[constraint >> 1] === stamp) constraint = 0;
      if (constraint !== 0) this.firstBarred.set(constraint, Math.min(turn, this.firstBarred.get(constraint) ?? turn));
    }
    if (constraint === 0 && fields[vertex + CONSTRAINTS] !== 0)
      constraint = this.#constraints.against(unit, vertex, this.#status, stamp);
    const origin = this.#nodes[parent + VERTEX];
    if (constraint === 0 && (fields[origin + CROSSINGS] >> direction) & 1) {
      const halfway = space.findBetween(fields[origin + LOCATION], cell, turn);
      collisions += fields[halfway + OCCUPANTS];
      constraint = this.#constraints.against(unit, halfway, this.#status, stamp);
    }
    if (constraint !== 0) {
      this.#bar(constraint, parent, direction);
      return;
    }
    const node = this.#length;
    this.#length += FIELDS;
    if (this.#length > this.#nodes.length) this.#nodes = grown(this.#nodes);
    const nodes = this.#nodes;
    const stack = this.#relaxed === 0 ? Math.min(this.#collisions + collisions, MOST_COLLISIONS) : 0;
    nodes[node + VERTEX] = vertex;
    nodes[node + PARENT] = parent;
    nodes[node + RESTED] = rested;
    nodes[node + OLD_MARK] = fields[vertex + VISITED];
    nodes[node + NEXT] = this.#stacks[stack];
    this.#stacks[stack] = node;
  }

  #bar(constraint: Literal, node: number, direction: number): void {
    if (this.#clauses.levels[constraint >> 1] === 0) return;
    if (this.#barredLength === this.#barred.length) this.#barred = grown(this.#barred);
    this.#barred[this.#barredLength++] = constraint;
    this.#barred[this.#barredLength++] = node;
    this.#barred[this.#barredLength++] = direction;
  }

  /** Relaxes the latest untested constraint, as early ones let the learner jump back further. False if none is left. */
  #relaxNext(): boolean {
    const { levels } = this.#clauses;
    const barred = this.#barred;
    let kept = 0;
    let latest = 0;
    for (let at = 0; at < this.#barredLength; at += 3) {
      const constraint = barred[at];
      if (this.#status[constraint >> 1] >= this.#stamp) continue;
      if (levels[constraint >> 1] > levels[latest >> 1]) latest = constraint;
      barred[kept++] = constraint;
      barred[kept++] = barred[at + 1];
      barred[kept++] = barred[at + 2];
    }
    if (latest === 0) return false;
    this.work += kept >> 4;
    this.#relaxed = latest;
    this.#status[latest >> 1] = this.#stamp;
    this.#lengthBefore = this.#length;
    this.#barredBefore = this.#barredLength = kept;
    this.#clearStacks();
    const { start, period, rested } = this.#agent.unit;
    for (let at = 0; at < kept; at += 3) {
      if (barred[at] !== latest) continue;
      const node = barred[at + 1];
      const direction = barred[at + 2];
      const vertex = this.#nodes[node + VERTEX];
      const { fields } = this.#space;
      if (node === 0) this.#offer(0, WAIT, start, 0, rested);
      else {
        const cell = fields[vertex + LOCATION] + this.#grid.offsets[direction];
        const waited = restedAfter(period, this.#nodes[node + RESTED], direction !== WAIT);
        this.#offer(node, direction, cell, fields[vertex + TURN] + 1, waited);
      }
    }
    return true;
  }

  /**
   * Restores the relaxed constraint, which proved to be needed. Later tests end as soon as they meet the route found.
   */
  #keepInExplanation(goalNode: number): void {
    const nodes = this.#nodes;
    const { fields } = this.#space;
    const needed = this.#relaxed;
    this.explanation.push(needed);
    this.#status[needed >> 1] = this.#stamp + 1;
    for (let node = goalNode; node >= this.#lengthBefore; node = nodes[node + PARENT]) {
      fields[nodes[node + VERTEX] + REACHES_GOAL] = this.#stamp + nodes[node + RESTED];
    }
    for (let node = this.#length - FIELDS; node >= this.#lengthBefore; node -= FIELDS) {
      fields[nodes[node + VERTEX] + VISITED] = nodes[node + OLD_MARK];
    }
    this.#length = this.#lengthBefore;
    this.#barredLength = this.#barredBefore;
  }

  #clearStacks(): void {
    for (let stack = 0; stack <= MOST_COLLISIONS; stack++) this.#stacks[stack] = 0;
    this.#collisions = 0;
  }

  #pathTo(goalNode: number): number[] {
    const nodes = this.#nodes;
    const { fields } = this.#space;
    const cells: number[] = [];
    for (let node = goalNode; node !== 0; node = nodes[node + PARENT])
      cells.push(fields[nodes[node + VERTEX] + LOCATION]);
    return trimmed(cells.reverse());
  }
}
