// A record of a search, node by node, for the inspector. A solver that is given none does no work for it.

import { cellOf, isFinished } from "./agent.ts";
import type { GroupProblem } from "./group-problem.ts";
import type { SearchNode } from "./search-tree.ts";

/**
 * Why a child was dropped: its move hits a move already chosen; its state was reached as cheaply before; or, in a
 * search for another way at the same cost, it hits the route to be avoided, or costs more.
 */
export type Pruning = "collision" | "duplicate" | "barred" | "costly";

/** A unit in one node. Cells are integers. */
export interface TracedUnit {
  unit: number;
  /** Where it is as the turn begins. */
  cell: number;
  /** `parked` and `gone` units have no more moves to make. A `choosing` unit's moves are held back. */
  stage: "chosen" | "parks" | "choosing" | "waiting" | "parked" | "gone";
  /** The cell of its chosen move, or those of its held-back moves. */
  moves: number[];
}

export interface TracedNode {
  /** Its index in `Trace.nodes`, like its parent's. A root has the parent -1. */
  id: number;
  parent: number;
  search: number;
  /** The step that made it. */
  step: number;
  /** `held` and `raised` are their parent again, back on the open list with moves held back or with a higher h. */
  kind: "root" | "partial" | "turn" | "held" | "raised" | "pruned";
  pruning?: Pruning;
  /** The two units of a collision. */
  collision?: [number, number];
  /** The turn that its moves start from. */
  turn: number;
  g: number;
  f: number;
  /** In the order in which they choose. */
  units: TracedUnit[];
}

/** A node that a search began with, or took from its open list. */
export interface TracedStep {
  node: number;
  action: "begin" | "expand" | "raise" | "goal";
}

export interface TracedSearch {
  units: number[];
  /** The units whose routes it must avoid, at no extra cost. */
  avoids: number[];
}

export class Trace {
  readonly nodes: TracedNode[] = [];
  readonly steps: TracedStep[] = [];
  readonly searches: TracedSearch[] = [];
  /** Whether the search went on past the last node that there was room for. */
  cut = false;
  /** The children that the search made or pruned, recorded or not. */
  generated = 0;
  readonly #capacity: number;
  /** The latest record of each node of the present search. */
  readonly #records = new Map<number, number>();
  /** The present search, and the node that it is expanding. */
  #problem!: GroupProblem;
  #node!: SearchNode;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  begin(problem: GroupProblem, node: SearchNode): void {
    this.#problem = problem;
    this.#node = node;
    if (this.#isFull()) return;
    this.#records.clear();
    this.searches.push({ units: problem.agents.map(({ id }) => id), avoids: [...problem.avoids] });
    this.steps.push({ node: this.nodes.length, action: "begin" });
  }

  expand(): void {
    this.#step("expand");
  }

  reach(): void {
    this.#step("goal");
  }

  add(kind: "partial" | "turn", node: number, g: number, f: number): void {
    this.generated++;
    const root = this.#node.turn < 0;
    const chosen = root ? 0 : kind === "turn" ? this.#problem.agents.length : this.#node.agent + 1;
    const record = this.#record(root ? "root" : kind, chosen, g, f);
    if (record) this.#records.set(node, record.id);
  }

  prune(pruning: Pruning, g: number, f: number, agent = -1, hit = -1): void {
    this.generated++;
    const { agents, jointMoves } = this.#problem;
    const chosen = this.#node.turn < 0 ? 0 : jointMoves ? agents.length : this.#node.agent + 1;
    const record = this.#record("pruned", chosen, g, f);
    if (!record) return;
    record.pruning = pruning;
    if (hit >= 0) record.collision = [agents[agent].id, agents[hit].id];
  }

  /** `moves` is the rest of the present agent's list. Joint moves are held back without one. */
  hold(f: number, moves: readonly number[]): void {
    const record = this.#record("held", this.#node.agent, this.#node.g, f);
    if (!record) return;
    this.#records.set(this.#node.id, record.id);
    if (moves.length === 0) return;
    record.units[this.#node.agent].stage = "choosing";
    record.units[this.#node.agent].moves = moves.filter((_, at) => at % 2 === 0).map(cellOf);
  }

  raise(f: number): void {
    this.#step("raise");
    const record = this.#record("raised", this.#node.agent, this.#node.g, f);
    if (record) this.#records.set(this.#node.id, record.id);
  }

  #step(action: TracedStep["action"]): void {
    if (!this.#isFull()) this.steps.push({ node: this.#records.get(this.#node.id) as number, action });
  }

  #isFull(): boolean {
    this.cut = this.nodes.length >= this.#capacity;
    return this.cut;
  }

  #record(kind: TracedNode["kind"], chosen: number, g: number, f: number): TracedNode | undefined {
    if (this.#isFull()) return undefined;
    const units = this.#problem.agents.map((agent, at): TracedUnit => {
      const [unit, from, to] = [agent.id, this.#node.from[at], this.#node.to[at]];
      const cell = cellOf(from);
      if (isFinished(from)) return { unit, cell, stage: agent.isGone(from) ? "gone" : "parked", moves: [] };
      if (at >= chosen) return { unit, cell, stage: "waiting", moves: [] };
      return { unit, cell, stage: isFinished(to) && !agent.isGone(to) ? "parks" : "chosen", moves: [cellOf(to)] };
    });
    const record: TracedNode = {
      id: this.nodes.length,
      parent: this.#records.get(this.#node.id) ?? -1,
      search: this.searches.length - 1,
      step: this.steps.length - 1,
      kind,
      turn: Math.max(this.#node.turn, 0),
      g,
      f,
      units,
    };
    this.nodes.push(record);
    return record;
  }
}
