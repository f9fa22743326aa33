// What the heuristic `pairs` adds to the sum of distances: turns that units must lose because of each other.
// The losses of sets that share no unit add up, so the total never overestimates.
import type { Agent } from "./agent.ts";
import type { Effort } from "./effort.ts";
import { type Pair, type PairDelays, UNDECIDED } from "./pair-delays.ts";
import type { SearchNode } from "./search-tree.ts";
import { MOST_MATCHED, MOST_PAIRED_UNITS, WORK_PER_PAIR_STATE, WORK_PER_SLICE } from "./settings.ts";

export class PairwiseHeuristic {
  /** The f of the last node to be evaluated. It is lower than the node's own if the slice of time ended first. */
  f = 0;
  /** The work of one evaluation, in agents looked at. */
  readonly #work: number;
  readonly #delays: PairDelays;
  readonly #agents: readonly Agent[];
  /** In the order of two nested loops over the agents. */
  readonly #pairs: Pair[] = [];
  /** The agents that leave by each shared exit. */
  readonly #queues: number[][];
  /** A bit for each agent in a queue. */
  readonly #queued: number = 0;
  readonly #arrivals: number[] = [];
  /** The pairs that the last evaluation found delayed: a bit for each of the two agents, and the delay. */
  readonly #members: number[] = [];
  readonly #weights: number[] = [];
  #count = 0;

  constructor(delays: PairDelays, agents: readonly Agent[]) {
    this.#delays = delays;
    this.#agents = agents;
    for (let second = 1; second < agents.length && agents.length <= MOST_PAIRED_UNITS; second++) {
      for (let first = 0; first < second; first++) this.#pairs.push(delays.pair(agents[first], agents[second]));
    }
    const leaving = [...agents.keys()].filter((at) => agents[at].unit.vanishes);
    this.#queues = [...new Set(leaving.map((at) => agents[at].unit.goal))]
      .map((exit) => leaving.filter((at) => agents[at].unit.goal === exit))
      .filter((queue) => queue.length > 2);
    for (const at of this.#queues.flat()) this.#queued |= 1 << at;
    this.#work = this.#pairs.length + this.#queues.flat().length;
  }

  /** Evaluates a node, and returns whether its f stands. */
  confirms({ from, to, agent, g, h, f }: SearchNode, effort: Effort): boolean {
    const delays = this.#delays;
    const before = delays.expansions;
    const slack = f - g - h;
    const allowed = Math.min(effort.lastExpansion - effort.expansions, WORK_PER_SLICE / WORK_PER_PAIR_STATE);
    delays.lastExpansion = before + allowed;
    const extra = this.#extra(from, to, agent, slack);
    effort.expansions += delays.expansions - before;
    effort.work += this.#work + WORK_PER_PAIR_STATE * (delays.expansions - before);
    this.f = g + h + extra;
    return extra !== UNDECIDED && extra <= slack;
  }

  /**
   * Turns that the group must lose on top of its distances, when its first `moved` agents have chosen their moves.
   * It stops looking once it has found more than `slack`, and may be `UNDECIDED`.
   */
  #extra(from: readonly number[], to: readonly number[], moved: number, slack: number): number {
    const agents = this.#agents;
    this.#count = 0;
    let queueing = 0;
    for (const queue of this.#queues) queueing += this.#queueDelay(queue, from, to, moved);
    if (queueing > slack || this.#pairs.length === 0) return queueing;

    for (let second = 1, pair = 0; second < agents.length; second++) {
      const states = second < moved ? to : from;
      for (let first = 0; first < second; first++, pair++) {
        let delay = this.#delays.delay(this.#pairs[pair], states[first], states[second], slack);
        if (delay > 0 && first < moved && second >= moved) {
          // This delay counts from the start of the turn, and the first has since paid some of it.
          const paid = agents[first].delay(from[first], to[first]);
          if (paid > 0) delay = this.#delays.delay(this.#pairs[pair], from[first], from[second], slack + paid);
          if (delay !== UNDECIDED) delay = Math.max(delay - paid, 0);
        }
        if (delay === UNDECIDED || delay > slack) return delay;
        if (delay === 0 || this.#count === MOST_MATCHED) continue;
        this.#members[this.#count] = (1 << first) | (1 << second);
        this.#weights[this.#count++] = delay;
      }
    }
    const matched = this.#heaviestMatching(0, 0);
    return queueing === 0 ? matched : Math.max(matched, queueing + this.#heaviestMatching(0, this.#queued));
  }

  /** The pair delays of the last evaluation without one agent: what the others lose whichever move it makes. */
  extraWithout(agent: number): number {
    return this.#heaviestMatching(0, 1 << agent);
  }

  /** An exit passes one unit a turn, so units that could reach it together arrive one after another. */
  #queueDelay(queue: readonly number[], from: readonly number[], to: readonly number[], moved: number): number {
    const arrivals = this.#arrivals;
    let count = 0;
    for (const at of queue) {
      const agent = this.#agents[at];
      if (agent.isGone(from[at])) continue;
      const arrival = agent.estimate(to[at]) + (at < moved ? 1 : 0);
      let place = count++;
      for (; place > 0 && arrivals[place - 1] > arrival; place--) arrivals[place] = arrivals[place - 1];
      arrivals[place] = arrival;
    }
    let delay = 0;
    for (let place = 0, turn = 0; place < count; place++) {
      turn = Math.max(turn + 1, arrivals[place]);
      delay += turn - arrivals[place];
    }
    return delay;
  }

  #heaviestMatching(first: number, taken: number): number {
    let best = 0;
    for (let pair = first; pair < this.#count; pair++) {
      if (this.#members[pair] & taken) continue;
      best = Math.max(best, this.#weights[pair] + this.#heaviestMatching(pair + 1, taken | this.#members[pair]));
    }
    return best;
  }
}
