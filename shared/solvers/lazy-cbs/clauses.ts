// Clauses over true-or-false variables, with unit propagation by two watched literals and learning at the first unique
// implication point (Eén and Sörensson 2003). Variables and clauses may be added in the middle of a search.
// A conflict here is a clause whose literals are all false. Two units that meet are a collision.

import { grown } from "../../search/grown.ts";
import { ActivityHeap } from "./activity-heap.ts";
import { DEEPEST_MINIMIZATION, FIRST_CLAUSE_LIMIT } from "./settings.ts";

/** A literal is twice its variable, plus one if it is negated: `literal ^ 1` is its opposite. Variable 0 is unused. */
export type Literal = number;

export const TRUE = 1;
export const FALSE = -1;
export const UNASSIGNED = 0;

/** A clause in the pool is its length, the count of conflicts when it was last used, and then its literals. */
const USED = 1;
const HEADER = 2;
/** The last use of a clause that is never forgotten. */
const ALWAYS = 2 ** 30;

export class Clauses {
  /** `TRUE`, `FALSE` or `UNASSIGNED`, by literal. */
  values = new Int8Array(512);
  /** By variable: how many decisions stood when it was set. */
  levels = new Int32Array(256);
  readonly activityHeap = new ActivityHeap();
  /** The true literals, in the order in which they were set. */
  trail = new Int32Array(256);
  trailLength = 0;
  /** How much of the trail its reader has seen. Backtracking winds it back. */
  read = 0;
  conflicts = 0;
  work = 0;

  #variables = 1;
  #reasons = new Int32Array(256);
  /** By variable: 1 if it was false when it last had a value. */
  #phases = new Int8Array(256);
  #seen = new Int8Array(256);
  /** By literal: clause, another of its literals, clause, another of its literals, and so on. */
  readonly #watches: number[][] = [[], []];
  #pool = new Int32Array(4096);
  #poolLength = 1;
  readonly #levelStarts: number[] = [];
  #propagated = 0;
  /** A clause whose literals are all false, or 0. */
  #conflicting = 0;
  /** Clauses that broke, or forced a literal, on a deeper level than they could have. No watch would revisit them. */
  #late: number[] = [];
  #forgettable = 0;
  #limit = FIRST_CLAUSE_LIMIT;

  get level(): number {
    return this.#levelStarts.length;
  }

  /** Whether there is nothing to propagate. */
  get isPropagated(): boolean {
    return this.#conflicting === 0 && this.#propagated === this.trailLength;
  }

  get bytes(): number {
    return 2 * this.#pool.byteLength + 300 * this.#variables;
  }

  /** A new variable, as its positive literal. */
  create(): Literal {
    const variable = this.#variables++;
    if (variable === this.levels.length) {
      this.values = grown(this.values);
      this.levels = grown(this.levels);
      this.activityHeap.grow();
      this.#phases = grown(this.#phases);
      this.trail = grown(this.trail);
      this.#reasons = grown(this.#reasons);
      this.#seen = grown(this.#seen);
    }
    this.#watches.push([], []);
    return 2 * variable;
  }

  /** Adds a clause of distinct literals, and reorders the list. One that can be found again may be `forgettable`. */
  add(literals: Literal[], forgettable = false): void {
    this.#bringForward(literals, 0);
    this.#bringForward(literals, 1);
    const clause = this.#store(literals, forgettable && literals.length > 2 ? this.conflicts : ALWAYS);
    if (this.#enforce(clause)) this.#late.push(clause);
  }

  /** Opens a decision level. */
  newLevel(): void {
    this.#levelStarts.push(this.trailLength);
  }

  /** Sets an unassigned literal as a decision. */
  decide(literal: Literal): void {
    this.#set(literal, 0);
  }

  /** Opens a level with the variable that figures most in recent conflicts, as it last stood. False if none does. */
  decideByActivity(): boolean {
    for (
      let variable = this.activityHeap.popMostActive();
      variable !== 0;
      variable = this.activityHeap.popMostActive()
    ) {
      if (this.values[2 * variable] !== UNASSIGNED) continue;
      this.newLevel();
      this.decide(2 * variable + this.#phases[variable]);
      return true;
    }
    return false;
  }

  /** Sets every literal that the clauses force. False at a conflict, where it backtracks to the level at fault. */
  propagate(): boolean {
    while (this.#conflicting === 0 && this.#propagated < this.trailLength)
      this.#propagateFalse(this.trail[this.#propagated++] ^ 1);
    const conflicting = this.#conflicting;
    if (conflicting === 0) return true;
    let level = 0;
    for (let at = conflicting + HEADER, end = at + this.#pool[conflicting]; at < end; at++) {
      level = Math.max(level, this.levels[this.#pool[at] >> 1]);
    }
    this.backtrack(level);
    this.#conflicting = conflicting;
    return false;
  }

  backtrack(level: number): void {
    this.#conflicting = 0;
    if (level >= this.level) return;
    const { values, trail } = this;
    const length = this.#levelStarts[level];
    for (let at = length; at < this.trailLength; at++) {
      const literal = trail[at];
      values[literal] = values[literal ^ 1] = UNASSIGNED;
      this.#phases[literal >> 1] = literal & 1;
      this.activityHeap.insert(literal >> 1);
    }
    this.trailLength = length;
    this.#propagated = Math.min(this.#propagated, length);
    this.read = Math.min(this.read, length);
    this.#levelStarts.length = level;
    let kept = 0;
    for (const clause of this.#late) if (this.#enforce(clause)) this.#late[kept++] = clause;
    this.#late.length = kept;
  }

  /** Learns a clause from the conflict, and backtracks to where it forces a literal, but not below `floor`. */
  learn(floor: number): void {
    const { trail, levels, level } = this;
    const pool = this.#pool;
    const seen = this.#seen;
    const learned = [0];
    let pending = 0;
    let position = this.trailLength;
    let pivot = 0;
    for (let clause = this.#conflicting; ; clause = this.#reasons[pivot >> 1]) {
      pool[clause + USED] = Math.max(pool[clause + USED], this.conflicts);
      for (let at = clause + HEADER, end = at + pool[clause]; at < end; at++) {
        const variable = pool[at] >> 1;
        if (pool[at] === pivot || seen[variable] || levels[variable] === 0) continue;
        seen[variable] = 1;
        this.activityHeap.bump(variable);
        if (levels[variable] === level) pending++;
        else learned.push(pool[at]);
      }
      do pivot = trail[--position];
      while (!seen[pivot >> 1]);
      seen[pivot >> 1] = 0;
      if (--pending === 0) break;
    }
    learned[0] = pivot ^ 1;
    const marked = learned.slice();
    const shortened = learned.filter((literal, at) => at === 0 || !this.#isImplied(literal >> 1, marked, 0));
    for (const literal of marked) seen[literal >> 1] = 0;
    let back = floor;
    for (let at = 1; at < shortened.length; at++) back = Math.max(back, levels[shortened[at] >> 1]);
    this.backtrack(back);
    this.add(shortened, true);
    this.conflicts++;
    this.work += 10 * marked.length;
    this.activityHeap.decay();
  }

  /** The decisions that led to the conflict. */
  analyzeFinal(): Literal[] {
    const pool = this.#pool;
    const seen = this.#seen;
    const decisions: Literal[] = [];
    const mark = (clause: number): void => {
      for (let at = clause + HEADER, end = at + pool[clause]; at < end; at++) {
        if (this.levels[pool[at] >> 1] > 0) seen[pool[at] >> 1] = 1;
      }
    };
    mark(this.#conflicting);
    for (let at = this.trailLength - 1; at >= (this.#levelStarts[0] ?? this.trailLength); at--) {
      const variable = this.trail[at] >> 1;
      if (!seen[variable]) continue;
      if (this.#reasons[variable] === 0) decisions.push(this.trail[at]);
      else mark(this.#reasons[variable]);
      seen[variable] = 0;
    }
    return decisions;
  }

  /** Forgets the half of the learned clauses that has gone unused longest, if there are many. Call it on level 0. */
  reduceLearned(): void {
    if (this.#forgettable < this.#limit || this.#propagated < this.trailLength) return;
    const old = this.#pool;
    const length = this.#poolLength;
    const uses: number[] = [];
    for (let clause = 1; clause < length; clause += HEADER + old[clause]) {
      if (old[clause + USED] !== ALWAYS) uses.push(old[clause + USED]);
    }
    const stale = Int32Array.from(uses).sort()[uses.length >> 1];
    for (const watches of this.#watches) watches.length = 0;
    this.#poolLength = 1;
    this.#forgettable = 0;
    const literals: Literal[] = [];
    for (let clause = 1, end = 1; clause < length; clause = end) {
      end = clause + HEADER + old[clause];
      const used = old[clause + USED];
      let needed = used >= stale;
      literals.length = 0;
      for (let at = clause + HEADER; needed && at < end; at++) {
        if (this.values[old[at]] === TRUE) needed = false;
        else if (this.values[old[at]] === UNASSIGNED) literals.push(old[at]);
      }
      if (needed) this.#store(literals, used);
    }
    this.#limit = Math.max(this.#limit, this.#forgettable * 1.5) + FIRST_CLAUSE_LIMIT / 8;
  }

  #set(literal: Literal, reason: number): void {
    this.values[literal] = TRUE;
    this.values[literal ^ 1] = FALSE;
    this.levels[literal >> 1] = this.#levelStarts.length;
    this.#reasons[literal >> 1] = reason;
    this.trail[this.trailLength++] = literal;
  }

  /** Visits the clauses that watch a literal which has just become false. */
  #propagateFalse(falsified: Literal): void {
    const { values } = this;
    const pool = this.#pool;
    const watches = this.#watches[falsified];
    const count = watches.length;
    let kept = 0;
    this.work += 1 + (count >> 2);
    for (let at = 0; at < count; at += 2) {
      const clause = watches[at];
      let other = watches[at + 1];
      if (values[other] !== TRUE && this.#conflicting === 0) {
        const first = clause + HEADER;
        other = pool[first] ^ pool[first + 1] ^ falsified;
        if (values[other] !== TRUE) {
          pool[first] = other;
          const end = first + pool[clause];
          let spare = first + 2;
          while (spare < end && values[pool[spare]] === FALSE) spare++;
          if (spare < end) {
            pool[first + 1] = pool[spare];
            pool[spare] = falsified;
            this.#watches[pool[first + 1]].push(clause, other);
            continue;
          }
          pool[first + 1] = falsified;
          if (values[other] === FALSE) this.#conflicting = clause;
          else this.#set(other, clause);
        }
      }
      watches[kept++] = clause;
      watches[kept++] = other;
    }
    for (; kept < count; kept++) watches.pop();
  }

  /** Whether a variable's value follows from those of the variables seen, so a learned clause can drop it. */
  #isImplied(variable: number, marked: Literal[], depth: number): boolean {
    const clause = this.#reasons[variable];
    if (clause === 0 || depth > DEEPEST_MINIMIZATION) return false;
    const pool = this.#pool;
    const seen = this.#seen;
    for (let at = clause + HEADER, end = at + pool[clause]; at < end; at++) {
      const cause = pool[at] >> 1;
      if (cause === variable || this.levels[cause] === 0) continue;
      if (seen[cause] === 0) {
        seen[cause] = this.#isImplied(cause, marked, depth + 1) ? 1 : -1;
        marked.push(pool[at]);
      }
      if (seen[cause] < 0) return false;
    }
    return true;
  }

  /** Swaps into a position the best literal to watch from there on: one that is not false, or else the last to fall. */
  #bringForward(literals: Literal[], position: number): void {
    let best = position;
    for (let at = position; at < literals.length; at++) {
      if (this.values[literals[at]] !== FALSE) {
        best = at;
        break;
      }
      if (this.levels[literals[at] >> 1] > this.levels[literals[best] >> 1]) best = at;
    }
    if (best === position) return;
    const literal = literals[best];
    literals[best] = literals[position];
    literals[position] = literal;
  }

  /** Acts on a clause with one literal that is not false, or none. True if it needs another look after a backtrack. */
  #enforce(clause: number): boolean {
    const { values, levels } = this;
    const pool = this.#pool;
    let forced = 0;
    let forcingLevel = 0;
    for (let at = clause + HEADER, end = at + pool[clause]; at < end; at++) {
      if (values[pool[at]] === FALSE) forcingLevel = Math.max(forcingLevel, levels[pool[at] >> 1]);
      else if (forced === 0) forced = pool[at];
      else return false;
    }
    if (forced === 0) {
      this.#conflicting = clause;
      return true;
    }
    if (values[forced] === UNASSIGNED) this.#set(forced, clause);
    return forcingLevel < levels[forced >> 1];
  }

  #store(literals: readonly Literal[], used: number): number {
    const clause = this.#poolLength;
    this.#poolLength += HEADER + literals.length;
    if (this.#poolLength > this.#pool.length) this.#pool = grown(this.#pool, this.#poolLength);
    const pool = this.#pool;
    pool[clause] = literals.length;
    pool[clause + USED] = used;
    for (let at = 0; at < literals.length; at++) pool[clause + HEADER + at] = literals[at];
    if (used !== ALWAYS) this.#forgettable++;
    if (literals.length > 1) {
      this.#watches[literals[0]].push(clause, literals[1]);
      this.#watches[literals[1]].push(clause, literals[0]);
    }
    return clause;
  }
}
