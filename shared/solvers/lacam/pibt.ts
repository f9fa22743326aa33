// Priority inheritance with backtracking (Okumura, Machida, Défago and Tamura 2022): one turn's moves for any number of
// units, always legal, in time linear in those that take part. It looks no further, so alone it may never finish.
// Each unit in turn takes the best cell that is still free. Whoever stands there chooses next, and must leave; if it
// cannot, it stays, and the unit that pushed it tries its next best cell.
import { UNREACHABLE } from "../../search/distances.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { GONE } from "../../world/instance.ts";
import type { Random } from "../../world/random.ts";
import { STEP_X, WAIT } from "../../world/rules.ts";
import { Hindrance } from "./hindrance.ts";
import { type Guide, NOBODY, SwapRule } from "./swap-rule.ts";

export type { Guide };

/** What a move costs a unit, the lowest being tried first. `direction` may be `WAIT`. Infinity forbids a step. */
export type Preference = (unit: number, direction: number, to: number) => number;

const UNDECIDED = -2;
const MOST_OPTIONS = WAIT + 1;
const NO_MOVE = -1;
const CHANCE_BITS = 3;
const CHANCES = 1 << CHANCE_BITS;

export class Pibt {
  /** Each unit's guide. Set it before the unit's first turn, and again whenever its goal or the walls change. */
  readonly guides: Guide[];
  /** Non-zero for a unit whose period bars it from stepping this turn. */
  readonly resting: Uint8Array;
  /** Non-zero for a unit that will not stay on its goal, and so never plugs a corridor there. */
  readonly passing: Uint8Array;
  /** Ranks moves in place of the guides, which the swap rule still reads. */
  preference: Preference | undefined = undefined;
  /** Where each unit stands, or `GONE`. Change it through `place`. */
  readonly cells: Int32Array;
  /** Where each unit in `decided` goes. */
  readonly next: Int32Array;
  /** The units that have chosen a move since `beginTurn`: the first `decidedCount` of these. */
  readonly decided: Int32Array;
  decidedCount = 0;

  readonly #grid: Grid;
  readonly #random: Random;
  readonly #swapRule: SwapRule;
  readonly #hindrance: Hindrance;
  /** For each cell, 1 + the unit that stands on it, or 0. */
  readonly #standing: Uint16Array;
  /** For each cell, whether some unit ends the turn on it. */
  readonly #taken: Uint8Array;
  /**
   * The chain of pushes, by depth: the unit, whom it pulls, its moves' costs, those untried as bits, how many tried.
   */
  readonly #chain: Int32Array;
  readonly #pulled: Int32Array;
  readonly #costs: Float64Array;
  readonly #untried: Uint16Array;
  readonly #tried: Uint8Array;

  /** For units 0 to `count` - 1, none of them on the board yet. It follows the grid through edits. */
  constructor(grid: Grid, count: number, random: Random) {
    this.guides = new Array(count);
    this.resting = new Uint8Array(count);
    this.passing = new Uint8Array(count);
    this.cells = new Int32Array(count).fill(GONE);
    this.next = new Int32Array(count).fill(UNDECIDED);
    this.decided = new Int32Array(count);
    this.#grid = grid;
    this.#random = random;
    this.#standing = new Uint16Array(grid.size);
    this.#taken = new Uint8Array(grid.size);
    this.#swapRule = new SwapRule(grid, this.#standing, this.guides, this.passing);
    this.#hindrance = new Hindrance(grid, this.#standing, this.guides);
    this.#chain = new Int32Array(count);
    this.#pulled = new Int32Array(count);
    this.#costs = new Float64Array(count * MOST_OPTIONS);
    this.#untried = new Uint16Array(count);
    this.#tried = new Uint8Array(count);
  }

  /**
   * A whole turn: from every unit's cell (or `GONE`) to its next. `order` lists units from the highest priority down;
   * one that it leaves out moves only to give way. The result is overwritten by the next turn.
   */
  step(cells: ArrayLike<number>, order: Iterable<number>): Int32Array {
    this.beginTurn();
    for (let unit = 0; unit < cells.length; unit++) this.place(unit, cells[unit]);
    for (const unit of order) if (cells[unit] !== GONE) this.decide(unit);
    for (let unit = 0; unit < cells.length; unit++) if (this.next[unit] === UNDECIDED) this.#choose(unit, cells[unit]);
    return this.next;
  }

  /** Moves a unit. Several may be moved in any order, so long as they end on different cells. */
  place(unit: number, cell: number): void {
    const left = this.cells[unit];
    if (left !== GONE && this.#standing[left] === unit + 1) this.#standing[left] = 0;
    this.cells[unit] = cell;
    if (cell !== GONE) this.#standing[cell] = unit + 1;
  }

  /** The unit on a cell, or -1. */
  unitOn(cell: number): number {
    return this.#standing[cell] - 1;
  }

  /** Forgets the moves chosen so far. */
  beginTurn(): void {
    for (let at = 0; at < this.decidedCount; at++) {
      const unit = this.decided[at];
      if (this.next[unit] !== GONE) this.#taken[this.next[unit]] = 0;
      this.next[unit] = UNDECIDED;
    }
    this.decidedCount = 0;
  }

  /** Fixes a unit's move, unless it collides with one already chosen. Whoever stands in its way must `decide` next. */
  force(unit: number, direction: number): boolean {
    const here = this.cells[unit];
    if (!this.#isFree(here, direction)) return false;
    this.#choose(unit, here + this.#grid.offsets[direction]);
    return true;
  }

  /**
   * Chooses a move for a unit that has none, and for those it pushes. Fails only if a forced move leaves it no cell.
   */
  decide(first: number): boolean {
    if (this.next[first] !== UNDECIDED) return true;
    const { cells, next } = this;
    const { offsets } = this.#grid;
    const mustLeave = this.#taken[cells[first]] !== 0;
    let depth = 0;
    this.#enter(first, 0);
    for (;;) {
      const unit = this.#chain[depth];
      const here = cells[unit];
      const direction = this.#nextMove(depth);
      if (direction === NO_MOVE) {
        this.#choose(unit, here);
        if (depth-- === 0) return !mustLeave;
        continue;
      }
      this.#choose(unit, here + offsets[direction]);
      const pushed = this.#standing[next[unit]] - 1;
      if (pushed === NOBODY || next[pushed] !== UNDECIDED) break;
      this.#enter(pushed, ++depth);
    }
    for (; depth >= 0; depth--) {
      if (this.#pulled[depth] !== NOBODY && this.#tried[depth] === 1)
        this.#pull(this.#pulled[depth], this.#chain[depth]);
    }
    return true;
  }

  #choose(unit: number, to: number): void {
    if (this.next[unit] === UNDECIDED) this.decided[this.decidedCount++] = unit;
    this.next[unit] = to;
    if (to !== GONE) this.#taken[to] = 1;
  }

  /** Whether a move neither shares a cell with, swaps with nor crosses any chosen so far. */
  #isFree(here: number, direction: number): boolean {
    const to = here + this.#grid.offsets[direction];
    if (this.#taken[to]) return false;
    if (direction === WAIT) return true;
    if (this.#goes(to, here)) return false;
    if (direction < 4) return true;
    const across = STEP_X[direction];
    return !this.#goes(here + across, to - across) && !this.#goes(to - across, here + across);
  }

  #goes(from: number, to: number): boolean {
    const unit = this.#standing[from] - 1;
    return unit !== NOBODY && this.next[unit] === to;
  }

  #pull(pulled: number, leader: number): void {
    const from = this.cells[pulled];
    const to = this.cells[leader];
    if (this.next[pulled] !== UNDECIDED || this.resting[pulled] || !this.#grid.allows(from, to)) return;
    this.force(pulled, this.#grid.direction(from, to));
  }

  /** Puts a unit on the chain, with what each of its moves costs. */
  #enter(unit: number, depth: number): void {
    this.#chain[depth] = unit;
    this.#pulled[depth] = NOBODY;
    this.#tried[depth] = 0;
    this.#untried[depth] = 0;
    if (this.resting[unit]) return;

    const { exits, offsets } = this.#grid;
    const { preference } = this;
    const costs = this.#costs;
    const guide = this.guides[unit];
    const here = this.cells[unit];
    const base = depth * MOST_OPTIONS;
    const staying = preference ? preference(unit, WAIT, here) : guide.from(here);
    costs[base + WAIT] = staying;
    let untried = exits[here] | (1 << WAIT);
    for (let ways = exits[here]; ways !== 0; ways &= ways - 1) {
      const direction = lowestBit(ways);
      const to = here + offsets[direction];
      const cost = preference ? preference(unit, direction, to) : guide.from(to);
      costs[base + direction] = cost;
      // A unit under a wall could step into a part of the map from which there is no way back.
      if (cost === Number.POSITIVE_INFINITY || (cost >= UNREACHABLE && staying < UNREACHABLE))
        untried ^= 1 << direction;
    }
    this.#untried[depth] = untried;
  }

  /**
   * The best move that a unit on the chain has left, or `NO_MOVE`. Most take their first, so moves are never sorted.
   */
  #nextMove(depth: number): number {
    const unit = this.#chain[depth];
    const here = this.cells[unit];
    let direction = this.#best(depth);
    if (this.#tried[depth]++ === 0 && direction !== NO_MOVE && direction !== WAIT) {
      const ahead = here + this.#grid.offsets[direction];
      const partner = this.#swapRule.partner(unit, here, ahead, this.#undecidedOn(ahead));
      if (partner !== NOBODY) {
        // Backing away from a slow unit that cannot follow yet would only open a gap to walk into again.
        if (this.resting[partner] && !this.#taken[here]) return NO_MOVE;
        this.#pulled[depth] = partner;
        for (let at = depth * MOST_OPTIONS; at < (depth + 1) * MOST_OPTIONS; at++) this.#costs[at] *= -1;
        direction = this.#best(depth);
      }
    }
    if (direction !== NO_MOVE) this.#untried[depth] ^= 1 << direction;
    return direction;
  }

  #best(depth: number): number {
    const unit = this.#chain[depth];
    const here = this.cells[unit];
    const base = depth * MOST_OPTIONS;
    let lowest = Number.POSITIVE_INFINITY;
    let tied = 0;
    for (let ways = this.#untried[depth]; ways !== 0; ways &= ways - 1) {
      const direction = lowestBit(ways);
      const cost = this.#costs[base + direction];
      if (cost > lowest || !this.#isFree(here, direction)) continue;
      tied = cost < lowest ? 1 << direction : tied | (1 << direction);
      lowest = cost;
    }
    if ((tied & (tied - 1)) === 0) return 31 - Math.clz32(tied);
    // A step that gains nothing on waiting could only make trouble.
    if (tied >> WAIT) return WAIT;
    return this.#breakTie(unit, tied, lowest < this.#costs[base + WAIT] && this.#pulled[depth] === NOBODY);
  }

  #breakTie(unit: number, tied: number, onwards: boolean): number {
    const here = this.cells[unit];
    const crowded = this.#hindrance.lookAround(here);
    let chance = this.#random.bits();
    let least = Number.POSITIVE_INFINITY;
    let best = NO_MOVE;
    for (; tied !== 0; tied &= tied - 1, chance >>= CHANCE_BITS) {
      const direction = lowestBit(tied);
      const to = here + this.#grid.offsets[direction];
      let trouble = chance & (CHANCES - 1);
      if (crowded) trouble += this.#hindrance.toNeighbours(here, to, this.#undecidedOn(to));
      if (onwards) trouble += this.#hindrance.ahead(this.guides[unit], to);
      if (trouble >= least) continue;
      least = trouble;
      best = direction;
    }
    return best;
  }

  #undecidedOn(cell: number): number {
    const unit = this.#standing[cell] - 1;
    return unit !== NOBODY && this.next[unit] === UNDECIDED ? unit : NOBODY;
  }
}
