// Two units that cannot both keep to their shortest routes lose some turns between them, whatever the others do.
// That is their delay: the optimum of the pair, less the sum of its distances.
import type { Grid } from "../../world/grid.ts";
import { collide } from "../../world/rules.ts";
import { type Agent, cellOf, isFinished, MOVE_LIST_SIZE } from "./agent.ts";
import { DEEPEST_PAIR_SEARCH, LARGEST_DELAY } from "./settings.ts";
import { StateTable } from "./state-table.ts";

/** The answer when a slice of time ran out first. What was learned is kept, so asking again gets further. */
export const UNDECIDED = -1;

/** Flags a table's value as the delay itself, where others are only lower bounds. */
const EXACT = 1;

export interface Pair {
  first: Agent;
  second: Agent;
  /** From the states of the two to twice their least delay, plus `EXACT`. */
  table: StateTable;
}

/** The delays of pairs, found on demand and remembered for all the searches of one attempt. */
export class PairDelays {
  /** States expanded so far. */
  expansions = 0;
  /** No state is expanded once `expansions` has come this far. */
  lastExpansion = 0;
  readonly #grid: Grid;
  readonly #pairs = new Map<number, Pair>();
  readonly #moves: number[] = [];
  readonly #key = [0, 0];

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  get bytes(): number {
    let bytes = 0;
    for (const { table } of this.#pairs.values()) bytes += table.bytes;
    return bytes;
  }

  /** `first` and `second` must come in the same order each time. */
  pair(first: Agent, second: Agent): Pair {
    const key = first.id * 2 ** 16 + second.id;
    let pair = this.#pairs.get(key);
    if (!pair) {
      pair = { first, second, table: new StateTable(2) };
      this.#pairs.set(key, pair);
    }
    return pair;
  }

  /** The least delay of a pair from these states, if it is within `limit`. If not, a lower bound past the limit. */
  delay(pair: Pair, first: number, second: number, limit: number): number {
    return this.#deepen(pair, first, second, Math.min(limit, LARGEST_DELAY), 0);
  }

  /** Iterative deepening on the delay. A move with no delay brings both units nearer their goals, so it cannot loop. */
  #deepen(pair: Pair, a: number, b: number, limit: number, depth: number): number {
    const { first, second, table } = pair;
    if (first.isGone(a) || second.isGone(b) || (first.isOnGoal(a) && second.isOnGoal(b))) return 0;
    this.#key[0] = a;
    this.#key[1] = b;
    const index = table.indexOf(this.#key);
    let delay = table.rows[index] >> 1;
    if (table.rows[index] & EXACT || delay > limit || depth === DEEPEST_PAIR_SEARCH) return delay;
    if (this.expansions >= this.lastExpansion) return UNDECIDED;
    if (limit > 0 && !isFinished(a) && !isFinished(b)) {
      const onFirst = this.#goalBound(pair, first, a, b, limit, depth);
      const onSecond = this.#goalBound(pair, second, a, b, limit, depth);
      if (onFirst === UNDECIDED || onSecond === UNDECIDED) return UNDECIDED;
      delay = Math.max(delay, onFirst, onSecond);
      table.rows[index] = 2 * delay;
      if (delay > limit) return delay;
    }

    const { exits, width } = this.#grid;
    const moves = this.#moves;
    const startA = 2 * MOVE_LIST_SIZE * depth;
    while (moves.length < startA + 2 * MOVE_LIST_SIZE) moves.push(0);
    const startB = first.listMoves(a, exits[cellOf(a)], moves, startA);
    const end = second.listMoves(b, exits[cellOf(b)], moves, startB);
    while (delay <= limit) {
      let next = LARGEST_DELAY + 1;
      for (let moveA = startA; moveA < startB; moveA += 2) {
        for (let moveB = startB; moveB < end; moveB += 2) {
          let total = moves[moveA + 1] + moves[moveB + 1];
          if (total >= next) break;
          if (collide(width, cellOf(a), cellOf(moves[moveA]), cellOf(b), cellOf(moves[moveB]))) continue;
          if (total <= delay) {
            const later = this.#deepen(pair, moves[moveA], moves[moveB], delay - total, depth + 1);
            if (later === UNDECIDED) return UNDECIDED;
            total += later;
          }
          if (total <= delay) {
            this.expansions++;
            table.rows[index] = 2 * delay + EXACT;
            return delay;
          }
          next = Math.min(next, total);
        }
      }
      this.expansions++;
      delay = next;
      table.rows[index] = 2 * delay;
    }
    return delay;
  }

  /**
   * The other unit either goes round the goal of one that stays, as if that one had parked, or keeps it from parking
   * until it has passed. Without this bound, the search would try every way for the first to pass the time.
   */
  #goalBound(pair: Pair, parker: Agent, a: number, b: number, limit: number, depth: number): number {
    if (parker.unit.vanishes) return 0;
    const isFirst = parker === pair.first;
    const through = isFirst ? parker.delayFromVisit(a, pair.second, b) : parker.delayFromVisit(b, pair.first, a);
    if (through === 0) return 0;
    const { parked } = parker;
    const round = this.#deepen(
      pair,
      isFirst ? parked : a,
      isFirst ? b : parked,
      Math.min(limit, through - 1),
      depth + 1,
    );
    return Math.min(through, round);
  }
}
