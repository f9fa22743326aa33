// Operator-decomposition A* (Standley, "Finding Optimal Solutions to Cooperative Pathfinding Problems", AAAI 2010).
// With an admissible heuristic it finds a plan of the lowest sum of costs, or proves that there is none.
//
// A turn is split into one agent's move at a time. In a standard state no agent has chosen its move for the turn, and
// in an intermediate state some have. So a node has at most 5 or 9 children however large the group is, and a bad move
// is dropped before the agents after it have multiplied it.
import type { Effort } from "./effort.ts";
import type { GroupProblem } from "./group-problem.ts";
import type { PairwiseHeuristic } from "./pairwise-heuristic.ts";
import { type SearchNode, SearchTree } from "./search-tree.ts";
import { MOST_CHILDREN } from "./settings.ts";
import type { Trace } from "./trace.ts";

export class OperatorDecomposition {
  readonly tree: SearchTree;
  /** The node that is being expanded. */
  protected readonly node: SearchNode;
  protected readonly problem: GroupProblem;
  protected readonly effort: Effort;
  protected readonly trace: Trace | undefined;
  readonly #pairwise: PairwiseHeuristic | undefined;
  /** The moves of one agent, best first. Each is a state, then what it adds to g + h. */
  readonly #moves: number[] = [];

  constructor(problem: GroupProblem, effort: Effort, pairwise?: PairwiseHeuristic, trace?: Trace) {
    this.tree = new SearchTree(problem.agents);
    this.node = this.tree.node;
    this.problem = problem;
    this.effort = effort;
    this.trace = trace;
    this.#pairwise = pairwise;
    trace?.begin(problem, this.node);
    const h = problem.estimateAtStart();
    if (h !== undefined) this.addStandard(0, h, Math.max(h, problem.lowerBound), 0);
  }

  /** Runs A* until it ends or the slice of time does. The next call goes on from there. */
  search(): "solved" | "impossible" | "paused" {
    const { tree, node, problem, effort, trace } = this;
    while (effort.mayGoOn) {
      if (tree.open.size === 0) return "impossible";
      const isSuperseded = !tree.popBest();
      effort.countNode(problem.agents.length);
      problem.raiseBound(node.f);
      if (isSuperseded) continue;

      if (node.isStandard && problem.isGoal(node)) {
        trace?.reach();
        return "solved";
      }

      // The pairwise heuristic is costly, so it is evaluated only now. A node whose f it raises must wait again.
      if (this.#pairwise && !this.#pairwise.confirms(node, effort)) {
        this.reopen(node.tried, Math.max(node.f, this.#pairwise.f));
        if (this.#pairwise.f > node.f) trace?.raise(this.#pairwise.f);
        continue;
      }

      effort.expansions++;
      trace?.expand();
      this.expand();
    }
    return "paused";
  }

  /** Makes a child for each move of the one agent that chooses next. */
  protected expand(): void {
    const { node, problem, trace } = this;
    const { agent, from, to } = node;
    const moves = this.#moves;
    const end = problem.listMoves(node, agent, moves, 0);
    const nextAgent = problem.nextToChoose(from, agent + 1);
    const undelayed = node.g + node.h + (this.#pairwise?.extraWithout(agent) ?? 0);

    for (let move = node.tried, children = 0; move < end; move += 2) {
      const delay = moves[move + 1];
      const f = problem.childF(node, undelayed + delay);

      // Partial expansion: the node keeps its worse moves for later, and is reopened with the f of the best of them.
      if (problem.partialExpansion && children > 0 && (children === MOST_CHILDREN || delay > moves[move - 1])) {
        this.reopen(move, f);
        trace?.hold(f, moves.slice(move, end));
        return;
      }

      to[agent] = moves[move];
      const g = node.g + problem.agents[agent].cost(from[agent], to[agent]);
      const h = node.g + node.h + delay - g;

      // A move is checked only against those already chosen. Agents that choose later will check theirs against it.
      const other = problem.findCollision(node, agent);
      if (other >= 0) {
        trace?.prune("collision", g, f, agent, other);
        continue;
      }

      const conflicts = problem.countConflicts(node, agent);
      if (nextAgent < problem.agents.length) this.#addIntermediate(nextAgent, g, h, f, conflicts);
      else this.addStandard(g, h, f, conflicts);
      children++;
    }
  }

  /** Intermediate states need no duplicate detection: each has only one way to it from its standard ancestor. */
  #addIntermediate(nextAgent: number, g: number, h: number, f: number, conflicts: number): void {
    if (this.#isPruned(g, f, conflicts)) return;
    const child = this.tree.addIntermediate(nextAgent, g, h, f, conflicts);
    this.trace?.add("partial", child, g, f);
  }

  /** Adds the child in which every agent has moved, unless its state is a duplicate of one reached as cheaply. */
  protected addStandard(g: number, h: number, f: number, conflicts: number): void {
    if (this.#isPruned(g, f, conflicts)) return;
    const { tree, node, problem, trace } = this;
    const state = tree.findState(Math.min(node.turn + 1, problem.horizon));
    if (tree.wasReached(state, g)) {
      trace?.prune("duplicate", g, f);
      return;
    }
    const child = tree.addStandard(state, problem.nextToChoose(node.to, 0), g, h, f, conflicts);
    trace?.add("turn", child, g, f);
  }

  /** Puts the present node back on the open list, to go on from the move `tried` when the search reaches `f`. */
  protected reopen(tried: number, f: number): void {
    if (this.problem.isAffordable(this.node.g, f)) this.tree.reopen(tried, f);
  }

  #isPruned(g: number, f: number, conflicts: number): boolean {
    const reason = this.problem.reasonToPrune(g, f, conflicts);
    if (reason) this.trace?.prune(reason, g, f);
    return reason !== undefined;
  }
}
