// The nodes of one A* search over a group's joint states, with its open list and its table of standard states.
import { grown } from "../../search/grown.ts";
import { type Path, trimmed } from "../../world/instance.ts";
import { type Agent, cellOf } from "./agent.ts";
import { OpenList } from "./open-list.ts";
import { StateTable } from "./state-table.ts";

// A stored node is a run of integers in one pool, and its id is the index of the first.
const PARENT = 0;
/** The standard node with which its turn began, which may be itself. */
const STANDARD = 1;
/** For a standard node, its index in the state table. For an intermediate one, the state that the last agent chose. */
const STATE = 2;
const TURN = 3;
const AGENT = 4;
const TRIED = 5;
const G = 6;
const H = 7;
const CONFLICTS = 8;
const NODE_SIZE = 9;

/** One node, unpacked from the pool. It begins as the parent of the root. */
export class SearchNode {
  id = 0;
  isStandard = true;
  turn = -1;
  g = 0;
  /** The sum of the agents' own estimates. The pairwise heuristic or a known bound may put `f` above `g + h`. */
  h = 0;
  f = 0;
  /** The agent that chooses next. Those before it have chosen, or have finished. */
  agent = 0;
  /** How far partial expansion has come through the node's moves. */
  tried = 0;
  /** Each agent's state as the turn began. */
  readonly from: number[];
  /** The same, but with the moves chosen so far. One more element holds a turn, to make a key for the state table. */
  readonly to: number[];

  constructor(agents: readonly Agent[]) {
    this.from = agents.map(({ start }) => start);
    this.to = [...this.from, 0];
  }
}

export class SearchTree {
  /** The node that was popped last. Every node that is added becomes its child. */
  readonly node: SearchNode;
  readonly open = new OpenList();
  /** The cheapest node that reaches each standard state. */
  readonly #states: StateTable;
  #pool: Int32Array = new Int32Array(NODE_SIZE * 128);
  /** The id 0 stands for no node. */
  #poolEnd = NODE_SIZE;

  constructor(agents: readonly Agent[]) {
    this.node = new SearchNode(agents);
    this.#states = new StateTable(agents.length + 1);
  }

  get bytes(): number {
    return this.#pool.byteLength + this.open.bytes + this.#states.bytes;
  }

  /** Pops the best open node into `node`. Sets only `f` and returns false if a cheaper node has since replaced it. */
  popBest(): boolean {
    const { node } = this;
    const { from, to } = node;
    const pool = this.#pool;
    const { rows } = this.#states;
    node.f = this.open.least;
    const id = this.open.pop();
    const standard = pool[id + STANDARD];
    const state = pool[standard + STATE];
    if (rows[state] !== standard) return false;
    for (let agent = 0; agent < from.length; agent++) to[agent] = from[agent] = rows[state - to.length + agent];
    for (let at = id; at !== standard; at = pool[at + PARENT]) to[pool[pool[at + PARENT] + AGENT]] = pool[at + STATE];
    node.id = id;
    node.isStandard = id === standard;
    node.turn = pool[id + TURN];
    node.agent = pool[id + AGENT];
    node.tried = pool[id + TRIED];
    node.g = pool[id + G];
    node.h = pool[id + H];
    return true;
  }

  /** The index in the state table of the standard state in `node.to`, at a turn. */
  findState(turn: number): number {
    const { from, to } = this.node;
    to[from.length] = turn;
    return this.#states.indexOf(to);
  }

  /** Whether some node reaches a standard state at a cost of `g` or less. */
  wasReached(state: number, g: number): boolean {
    const id = this.#states.rows[state];
    return id !== 0 && this.#pool[id + G] <= g;
  }

  addStandard(state: number, nextAgent: number, g: number, h: number, f: number, conflicts: number): number {
    const child = this.#add(state, this.node.turn + 1, nextAgent, g, h, f, conflicts);
    this.#pool[child + STANDARD] = this.#states.rows[state] = child;
    return child;
  }

  addIntermediate(nextAgent: number, g: number, h: number, f: number, conflicts: number): number {
    const { id, to, agent, turn } = this.node;
    const child = this.#add(to[agent], turn, nextAgent, g, h, f, conflicts);
    this.#pool[child + STANDARD] = this.#pool[id + STANDARD];
    return child;
  }

  reopen(tried: number, f: number): void {
    this.#pool[this.node.id + TRIED] = tried;
    this.#push(this.node.id, f);
  }

  /** One agent's path from the root to `node`, which must be standard. */
  pathOf(agent: number): Path {
    const pool = this.#pool;
    const cells: number[] = [];
    for (let id = this.node.id; id !== 0; id = pool[pool[id + PARENT] + STANDARD]) {
      cells.push(cellOf(this.#states.rows[pool[id + STATE] - this.node.to.length + agent]));
    }
    return trimmed(cells.reverse());
  }

  #add(state: number, turn: number, agent: number, g: number, h: number, f: number, conflicts: number): number {
    if (this.#poolEnd === this.#pool.length) this.#pool = grown(this.#pool);
    const pool = this.#pool;
    const id = this.#poolEnd;
    this.#poolEnd += NODE_SIZE;
    pool[id + PARENT] = this.node.id;
    pool[id + STATE] = state;
    pool[id + TURN] = turn;
    pool[id + AGENT] = agent;
    pool[id + G] = g;
    pool[id + H] = h;
    pool[id + CONFLICTS] = pool[this.node.id + CONFLICTS] + conflicts;
    this.#push(id, f);
    return id;
  }

  /**
   * Among nodes of equal f, a lone agent prefers the fewest conflicts with other groups. A group prefers the lowest h:
   * to rule out a plan without conflicts, it would have to try every combination of its agents' equally short routes.
   */
  #push(id: number, f: number): void {
    const h = Math.min(this.#pool[id + H], 2 ** 20 - 1);
    const conflicts = Math.min(this.#pool[id + CONFLICTS], 2 ** 10 - 1);
    this.open.push(id, f, this.node.from.length === 1 ? (conflicts << 20) | h : (h << 10) | conflicts);
  }
}
