// What a search for one group must know: its agents' moves, which of them collide, its goal, and the limits on its
// cost.
import type { Instance } from "../../world/instance.ts";
import { collide } from "../../world/rules.ts";
import { type Agent, cellOf, isFinished } from "./agent.ts";
import { type ConflictAvoidanceTable, ILLEGAL } from "./conflict-avoidance-table.ts";
import { inflation, type Settings } from "./options.ts";
import type { SearchNode } from "./search-tree.ts";

/** What independence detection tells the search for one group. */
export interface GroupOptions {
  /** The other groups' paths. */
  others?: ConflictAvoidanceTable;
  /** The units with which `others` makes a conflict illegal. */
  avoids?: readonly number[];
  /** No plan for the group costs less. */
  lowerBound?: number;
  /** No plan may cost more. It must be given if any conflict is illegal. */
  costLimit?: number;
}

export class GroupProblem {
  /** In the order in which they choose their moves. */
  readonly agents: readonly Agent[];
  readonly avoids: readonly number[];
  readonly partialExpansion: boolean;
  readonly jointMoves: boolean;
  /** From this turn on, states that differ only in their turn have the same future, and so are duplicates. */
  readonly horizon: number;
  /** No plan for the group costs less. */
  lowerBound: number;
  readonly #instance: Instance;
  readonly #others: ConflictAvoidanceTable | undefined;
  readonly #costLimit: number;
  /** 1 if the heuristic is admissible. */
  readonly #inflation: number;

  constructor(instance: Instance, members: readonly Agent[], settings: Settings, options: GroupOptions) {
    const nearest = settings.unitOrder === "nearest";
    this.agents = members.toSorted((a, b) => (nearest && a.estimate(a.start) - b.estimate(b.start)) || a.id - b.id);
    this.avoids = options.avoids ?? [];
    this.partialExpansion = settings.partialExpansion;
    this.jointMoves = settings.jointMoves;
    this.horizon = options.costLimit ?? instance.timeline?.lastTurn ?? 0;
    this.lowerBound = options.lowerBound ?? 0;
    this.#instance = instance;
    this.#others = options.others;
    this.#costLimit = options.costLimit ?? 2 ** 30;
    this.#inflation = inflation(settings, instance.grid.moves);
  }

  /** The root's h, or undefined if an agent has no route to its goal. */
  estimateAtStart(): number | undefined {
    const estimates = this.agents.map((agent) => agent.estimate(agent.start));
    return estimates.includes(-1) ? undefined : estimates.reduce((sum, estimate) => sum + estimate, 0);
  }

  /** Whether every agent in a standard node is on its goal, and may stay there. */
  isGoal({ h, from, turn }: SearchNode): boolean {
    if (h > 0) return false;
    for (let at = 0; at < from.length; at++) {
      if (isFinished(from[at])) continue;
      const { goal } = this.agents[at].unit;
      if (cellOf(from[at]) !== goal || (this.#others?.count(goal, goal, turn, true) ?? 0) >= ILLEGAL) return false;
    }
    return true;
  }

  /** The first agent from this one on that has not finished, or else the number of agents. */
  nextToChoose(states: readonly number[], agent: number): number {
    while (agent < this.agents.length && isFinished(states[agent])) agent++;
    return agent;
  }

  /** Lists an agent's moves from a node, as `Agent.listMoves` does. */
  listMoves({ from, turn }: SearchNode, agent: number, list: number[], first: number): number {
    const { grid, timeline } = this.#instance;
    const cell = cellOf(from[agent]);
    const exits = timeline ? timeline.exits(cell, turn) : grid.exits[cell];
    return this.agents[agent].listMoves(from[agent], exits, list, first);
  }

  /** The agent that an agent's chosen move collides with, among those that chose before it or have parked, or -1. */
  findCollision({ from, to }: SearchNode, agent: number): number {
    const { agents } = this;
    const { width } = this.#instance.grid;
    const fromCell = cellOf(from[agent]);
    const toCell = cellOf(to[agent]);
    for (let other = 0; other < agents.length; other++) {
      if (isFinished(from[other]) ? agents[other].unit.vanishes : other >= agent) continue;
      if (collide(width, fromCell, toCell, cellOf(from[other]), cellOf(to[other]))) return other;
    }
    return -1;
  }

  /** The conflicts of an agent's chosen move with the other groups' paths. */
  countConflicts({ from, to, turn }: SearchNode, agent: number): number {
    if (!this.#others) return 0;
    const parks = isFinished(to[agent]) && !this.agents[agent].unit.vanishes;
    return this.#others.count(cellOf(from[agent]), cellOf(to[agent]), turn, parks);
  }

  /** Takes the f of the best open node, which bounds the cost if the heuristic is admissible. */
  raiseBound(f: number): void {
    if (this.#inflation === 1 && f > this.lowerBound) this.lowerBound = f;
  }

  /** Pathmax: with an admissible heuristic, a node's f is a lower bound for its children too. */
  childF(parent: SearchNode, estimate: number): number {
    return this.#inflation === 1 ? Math.max(estimate, parent.f) : estimate;
  }

  /** Whether a node could lead to a plan within the cost limit, given how far the heuristic may overestimate. */
  isAffordable(g: number, f: number): boolean {
    return f - g <= (this.#costLimit - g) * this.#inflation;
  }

  reasonToPrune(g: number, f: number, conflicts: number): "barred" | "costly" | undefined {
    if (conflicts >= ILLEGAL) return "barred";
    return this.isAffordable(g, f) ? undefined : "costly";
  }
}
