// LaCAM (Okumura 2023): depth-first search over configurations, with PIBT to propose each successor. A configuration
// that comes up again has the moves of ever more of its units fixed, in every combination. So all its successors are
// made in the end, and the search is complete: it finds a plan if there is one. The plan need not be optimal.
import { UNREACHABLE } from "../../search/distances.ts";
import { Flood } from "../../search/nearest-cell.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { GONE, type Unit } from "../../world/instance.ts";
import type { Random } from "../../world/random.ts";
import { WAIT } from "../../world/rules.ts";
import { type Configuration, Configurations, ENTRY_WORDS, REST_SHIFT, UNIT_MASK } from "./configurations.ts";
import { type Guide, Pibt } from "./pibt.ts";
import { NEARBY_CELLS } from "./settings.ts";

export class LacamSearch {
  /** Set once every unit has arrived. */
  solution: Configuration | undefined = undefined;
  /** Moves chosen so far: a measure of time. */
  work = 0;
  /** The work that it took to get as close to a plan as the search has been. */
  workAtClosest = 0;

  readonly #grid: Grid;
  readonly #units: readonly Unit[];
  readonly #pibt: Pibt;
  readonly #seen: Configurations;
  readonly #goals: Int32Array;
  /** Where each unit is when it is not busy: on its goal, or `GONE`. */
  readonly #idleCells: Int32Array;
  /** The turns that each unit rests after a step. */
  readonly #pauses: Uint8Array;
  /** The expansion in which each unit was last listed, to tell which are not. */
  readonly #listedAt: Float64Array;
  /** The units that the present constraint fixes, and the directions open to each, as bits. */
  readonly #fixedUnits: number[] = [];
  readonly #fixedWays: number[] = [];
  #top: Configuration | undefined = undefined;
  /** The configuration in which `#pibt` has the units. */
  #loaded: Configuration;
  /** The configuration with the fewest units away from their goals. */
  #closest: Configuration;
  #expansions = 0;
  #away = 0;
  #fewestAway: number;

  /** `order` lists the units from the highest priority down. Each unit must be able to reach its goal. */
  constructor(grid: Grid, units: readonly Unit[], guides: readonly Guide[], order: Iterable<number>, random: Random) {
    this.#grid = grid;
    this.#units = units;
    this.#pibt = new Pibt(grid, units.length, random);
    this.#seen = new Configurations(units.length);
    this.#goals = new Int32Array(units.length);
    this.#idleCells = new Int32Array(units.length);
    this.#pauses = new Uint8Array(units.length);
    this.#listedAt = new Float64Array(units.length);
    for (const unit of order) {
      const { start, goal, period, rested, vanishes } = units[unit];
      this.#pibt.guides[unit] = guides[unit];
      this.#pibt.passing[unit] = vanishes ? 1 : 0;
      this.#goals[unit] = goal;
      this.#idleCells[unit] = vanishes ? GONE : goal;
      this.#pauses[unit] = period - 1;
      this.#put(unit, start, period - 1 - rested);
    }
    this.#fewestAway = this.#away;
    this.#closest = this.#loaded = this.#visit(undefined);
  }

  /** Whether every configuration has been tried, which proves that there is no plan. */
  get exhausted(): boolean {
    return !this.#top;
  }

  get bytes(): number {
    return this.#seen.bytes;
  }

  /** Tries one more successor. Call it until there is a `solution` or the search is `exhausted`. */
  expand(): void {
    const from = this.#top as Configuration;
    const pibt = this.#pibt;
    this.#expansions++;
    this.#load(from);
    pibt.beginTurn();
    const legal = this.#constrain(from) && this.#decide(from);
    this.work += 1 + pibt.decidedCount;
    if (from.exhausted) this.#unstack(from);
    if (!legal) return;

    // Units that stay busy keep their order, and those just pushed off their goals join at the back. This gives the
    // highest priority to the unit that has been away the longest, with no sorting.
    const { words, begin, end } = from;
    this.#away = 0;
    for (let at = begin; at < end; at += ENTRY_WORDS) this.#advance(words[at] & UNIT_MASK);
    for (let at = 0; at < pibt.decidedCount; at++) {
      if (this.#listedAt[pibt.decided[at]] !== this.#expansions) this.#advance(pibt.decided[at]);
    }
    this.#loaded = this.#visit(from);
  }

  /** The units that were still away when the search came closest to a plan, the longest away first. */
  stuckUnits(): number[] {
    const { words, begin, end } = this.#closest;
    const stuck: number[] = [];
    for (let at = begin; at < end; at += ENTRY_WORDS) {
      if (words[at + 1] !== this.#goals[words[at] & UNIT_MASK]) stuck.push(words[at] & UNIT_MASK);
    }
    return stuck;
  }

  /** A stuck unit and those that stood nearest to it then, nearest first. */
  unitsAround(unit: number, most: number): number[] {
    this.#load(this.#closest);
    const found: number[] = [];
    let searched = 0;
    for (const ring of new Flood(this.#grid).from(this.#pibt.cells[unit]).rings()) {
      for (const cell of ring) if (this.#pibt.unitOn(cell) >= 0) found.push(this.#pibt.unitOn(cell));
      searched += ring.length;
      if (found.length >= most || searched > NEARBY_CELLS) break;
    }
    return found.slice(0, most);
  }

  #load(wanted: Configuration): void {
    if (wanted === this.#loaded) return;
    const pibt = this.#pibt;
    for (let at = this.#loaded.begin; at < this.#loaded.end; at += ENTRY_WORDS) {
      const unit = this.#loaded.words[at] & UNIT_MASK;
      pibt.place(unit, this.#idleCells[unit]);
      pibt.resting[unit] = 0;
    }
    const { words, begin, end } = wanted;
    for (let at = begin; at < end; at += ENTRY_WORDS) {
      pibt.place(words[at] & UNIT_MASK, words[at + 1]);
      pibt.resting[words[at] & UNIT_MASK] = words[at] >> REST_SHIFT;
    }
    this.#loaded = wanted;
  }

  /**
   * Forces the moves of a configuration's next constraint, and counts on to the one after. The paper's tree of
   * constraints is walked breadth first, so a number with one digit for each fixed unit stands for a node of it.
   */
  #constrain(from: Configuration): boolean {
    const digits = from.constraint;
    const more = this.#chooseFixed(from, digits.length);
    let at = 0;
    for (; at < digits.length; at++) {
      let ways = this.#fixedWays[at];
      // Adding the turn makes neighbouring configurations try different moves first.
      for (let skip = (digits[at] + from.turn) % countBits(ways); skip > 0; skip--) ways &= ways - 1;
      if (!this.#pibt.force(this.#fixedUnits[at], lowestBit(ways))) break;
    }
    const legal = at === digits.length;
    // Counting on from a collision skips every combination that begins with the same moves.
    if (legal) at--;
    for (; at >= 0 && ++digits[at] === countBits(this.#fixedWays[at]); at--) digits[at] = 0;
    if (at < 0) {
      from.exhausted = !more;
      from.constraint = digits.concat(0);
    }
    return legal;
  }

  /** Lists the units whose moves a configuration now fixes, busy ones first. Returns whether any unit is left over. */
  #chooseFixed({ words, begin, end }: Configuration, fixed: number): boolean {
    const { cells, resting } = this.#pibt;
    this.#fixedUnits.length = this.#fixedWays.length = 0;
    if (fixed === 0) return true;
    for (let at = begin; at < end; at += ENTRY_WORDS) {
      const unit = words[at] & UNIT_MASK;
      if (resting[unit]) continue;
      if (this.#fixedUnits.length === fixed) return true;
      this.#fix(unit);
    }
    for (let unit = 0; unit < this.#units.length; unit++) {
      if (resting[unit] || cells[unit] !== this.#goals[unit]) continue;
      if (this.#fixedUnits.length === fixed) return true;
      this.#fix(unit);
    }
    return false;
  }

  #fix(unit: number): void {
    const { exits, offsets, walls } = this.#grid;
    const here = this.#pibt.cells[unit];
    let ways = exits[here] | (1 << WAIT);
    for (let direction = 0; walls[here] && direction < WAIT; direction++) {
      const open = (ways >> direction) & 1;
      if (open && this.#pibt.guides[unit].from(here + offsets[direction]) >= UNREACHABLE) ways ^= 1 << direction;
    }
    this.#fixedUnits.push(unit);
    this.#fixedWays.push(ways);
  }

  #decide({ words, begin, end }: Configuration): boolean {
    const pibt = this.#pibt;
    for (const unit of this.#fixedUnits) {
      const pushed = pibt.unitOn(pibt.next[unit]);
      if (pushed >= 0 && !pibt.decide(pushed)) return false;
    }
    for (let at = begin; at < end; at += ENTRY_WORDS) pibt.decide(words[at] & UNIT_MASK);
    return true;
  }

  #advance(unit: number): void {
    const { cells, next, resting } = this.#pibt;
    this.#listedAt[unit] = this.#expansions;
    this.#put(unit, next[unit], next[unit] === cells[unit] ? Math.max(resting[unit] - 1, 0) : this.#pauses[unit]);
  }

  /**
   * Gives a unit its place in the configuration being written. One that vanishes is in nobody's way once it arrives.
   */
  #put(unit: number, cell: number, rest: number): void {
    const arrived = cell === this.#goals[unit];
    const busy = !arrived || (rest > 0 && this.#idleCells[unit] !== GONE);
    this.#pibt.place(unit, busy ? cell : this.#idleCells[unit]);
    this.#pibt.resting[unit] = busy ? rest : 0;
    if (busy) this.#seen.add(unit, cell, rest);
    if (!arrived) this.#away++;
  }

  /** Closes the configuration being written, and puts it on top of the stack, whether it is new or not. */
  #visit(parent: Configuration | undefined): Configuration {
    const reached = this.#seen.intern(parent, this.#pibt.cells, this.#pibt.resting);
    if (this.#away === 0) this.solution = reached;
    if (this.#away < this.#fewestAway) {
      this.#fewestAway = this.#away;
      this.#closest = reached;
      this.workAtClosest = this.work;
    }
    if (reached.exhausted) return reached;
    this.#unstack(reached);
    reached.below = this.#top;
    if (this.#top) this.#top.above = reached;
    this.#top = reached;
    return reached;
  }

  #unstack(configuration: Configuration): void {
    const { above, below } = configuration;
    if (above) above.below = below;
    if (below) below.above = above;
    if (this.#top === configuration) this.#top = below;
    configuration.above = configuration.below = undefined;
  }
}

function countBits(bits: number): number {
  let count = 0;
  for (; bits !== 0; bits &= bits - 1) count++;
  return count;
}
