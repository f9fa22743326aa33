// The same A* without operator decomposition: a node has a child for every combination of its agents' moves, up to 5ⁿ
// or 9ⁿ of them, so every state is standard. It has the same guarantee, and is here to show what decomposition saves.
import { isFinished, MOVE_LIST_SIZE } from "./agent.ts";
import { OperatorDecomposition } from "./operator-decomposition.ts";
import { JOINT_MOVES_PER_BATCH } from "./settings.ts";

const NONE = 2 ** 30;

export class JointMoves extends OperatorDecomposition {
  /** Each agent's list of moves, at a multiple of `MOVE_LIST_SIZE`, and where each list ends. */
  readonly #moves: number[] = Array.from({ length: this.problem.agents.length * MOVE_LIST_SIZE }, () => 0);
  readonly #ends: number[] = [];
  /** The joint move to try next, as each agent's index in `#moves`. Empty between expansions. */
  readonly #choices: number[] = [];
  /** The least delay among the joint moves that partial expansion has held back. */
  #heldDelay = NONE;

  /** One expansion may outlast a slice of time, so the next slice begins by finishing it. */
  override search(): ReturnType<OperatorDecomposition["search"]> {
    this.#continueExpansion();
    return super.search();
  }

  protected override expand(): void {
    this.#heldDelay = NONE;
    for (let agent = 0; agent < this.problem.agents.length; agent++) {
      this.#choices[agent] = agent * MOVE_LIST_SIZE;
      this.#ends[agent] = this.problem.listMoves(this.node, agent, this.#moves, agent * MOVE_LIST_SIZE);
    }
    this.#tryBatch();
    this.#continueExpansion();
  }

  #continueExpansion(): void {
    while (this.#choices.length > 0 && this.effort.mayGoOn) this.#tryBatch();
  }

  #tryBatch(): void {
    const { node, problem } = this;
    for (let tried = 0; tried < JOINT_MOVES_PER_BATCH; tried++) {
      this.effort.work += problem.agents.length;
      this.#tryJointMove();
      if (this.#advance()) continue;
      this.#choices.length = 0;
      if (this.#heldDelay === NONE) return;
      const f = problem.childF(node, node.g + node.h + this.#heldDelay);
      this.reopen(this.#heldDelay, f);
      this.trace?.hold(f, []);
      return;
    }
  }

  /** Counts on to the next joint move, as an odometer does. False after the last. */
  #advance(): boolean {
    for (let agent = this.#choices.length - 1; agent >= 0; agent--) {
      this.#choices[agent] += 2;
      if (this.#choices[agent] < this.#ends[agent]) return true;
      this.#choices[agent] = agent * MOVE_LIST_SIZE;
    }
    return false;
  }

  #tryJointMove(): void {
    const { node, problem } = this;
    const { from, to, tried } = node;
    let delay = 0;
    let g = node.g;
    for (let agent = 0; agent < from.length; agent++) {
      if (isFinished(from[agent])) continue;
      to[agent] = this.#moves[this.#choices[agent]];
      delay += this.#moves[this.#choices[agent] + 1];
      g += problem.agents[agent].cost(from[agent], to[agent]);
    }
    // Partial expansion makes only the children whose delay is `tried`, and the first time any with a negative one.
    if (problem.partialExpansion && Math.max(delay, 0) !== tried) {
      if (delay > tried) this.#heldDelay = Math.min(this.#heldDelay, delay);
      return;
    }
    const f = problem.childF(node, node.g + node.h + delay);
    let conflicts = 0;
    for (let agent = 0; agent < from.length; agent++) {
      if (isFinished(from[agent])) continue;
      const other = problem.findCollision(node, agent);
      if (other >= 0) {
        this.trace?.prune("collision", g, f, agent, other);
        return;
      }
      conflicts += problem.countConflicts(node, agent);
    }
    this.addStandard(g, node.g + node.h + delay - g, f, conflicts);
  }
}
