// What LaCAM has seen. A configuration lists only its busy units: those away from their goals or still resting.
// So a few moving units among thousands of idle units cost no more than they would alone.
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import type { Path, Unit } from "../../world/instance.ts";
import { WORDS_PER_SLICE } from "./settings.ts";

/** A busy unit is two words: its number with the turns that it must still rest, then its cell. */
export const ENTRY_WORDS = 2;
export const REST_SHIFT = 16;
export const UNIT_MASK = (1 << REST_SHIFT) - 1;

const FIRST_BLOCK_WORDS = 1 << 9;
const LARGEST_BLOCK_WORDS = 1 << 18;
/** A `Configuration` and its place in the table, roughly. */
const OVERHEAD_BYTES = 240;

export class Configuration {
  /** Its entries are `words[begin]` up to `words[end]`, from the highest priority down. */
  readonly words: Int32Array;
  readonly begin: number;
  readonly end: number;
  readonly parent: Configuration | undefined;
  readonly turn: number;
  sameHash: Configuration | undefined = undefined;
  /** The next constraint to try: for each unit that it fixes, which of that unit's moves. */
  constraint: number[] = [];
  exhausted = false;
  /** Its neighbours on the stack of open configurations. */
  above: Configuration | undefined = undefined;
  below: Configuration | undefined = undefined;

  constructor(words: Int32Array, begin: number, end: number, parent: Configuration | undefined) {
    this.words = words;
    this.begin = begin;
    this.end = end;
    this.parent = parent;
    this.turn = parent ? parent.turn + 1 : 0;
  }
}

/** Stores each configuration once. A new one is written entry by entry with `add`, and closed by `intern`. */
export class Configurations {
  bytes = 0;
  readonly #byHash = new Map<number, Configuration>();
  readonly #mostWords: number;
  #words: Int32Array;
  #begin = 0;
  #end = 0;
  #hash = 0;

  constructor(unitCount: number) {
    this.#mostWords = unitCount * ENTRY_WORDS;
    this.#words = new Int32Array(Math.max(FIRST_BLOCK_WORDS, 2 * this.#mostWords));
  }

  add(unit: number, cell: number, rest: number): void {
    const head = unit | (rest << REST_SHIFT);
    this.#words[this.#end++] = head;
    this.#words[this.#end++] = cell;
    // A sum, because the same units may be listed in another order.
    const mixed = Math.imul(Math.imul(head + 1, 0x9e3779b1) ^ cell, 0x85ebca6b);
    this.#hash = (this.#hash + Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35)) | 0;
  }

  /** The configuration just written, or its equal from before. `cells` and `rests` give the same state by unit. */
  intern(parent: Configuration | undefined, cells: Int32Array, rests: Uint8Array): Configuration {
    const hash = this.#hash >> 2;
    const length = this.#end - this.#begin;
    const first = this.#byHash.get(hash);
    this.#hash = 0;
    for (let known = first; known; known = known.sameHash) {
      if (known.end - known.begin !== length || !matches(known, cells, rests)) continue;
      this.#end = this.#begin;
      return known;
    }
    const fresh = new Configuration(this.#words, this.#begin, this.#end, parent);
    fresh.sameHash = first;
    this.#byHash.set(hash, fresh);
    this.bytes += OVERHEAD_BYTES + length * Int32Array.BYTES_PER_ELEMENT;
    if (this.#end + this.#mostWords > this.#words.length) {
      this.#words = new Int32Array(Math.min(2 * this.#words.length, LARGEST_BLOCK_WORDS));
      this.#end = 0;
    }
    this.#begin = this.#end;
    return fresh;
  }
}

function matches({ words, begin, end }: Configuration, cells: Int32Array, rests: Uint8Array): boolean {
  for (let at = begin; at < end; at += ENTRY_WORDS) {
    const unit = words[at] & UNIT_MASK;
    if (cells[unit] !== words[at + 1] || rests[unit] !== words[at] >> REST_SHIFT) return false;
  }
  return true;
}

/** The plan that leads to a configuration in which every unit has arrived. */
export function* pathsTo(last: Configuration, units: readonly Unit[]): Search<Path[]> {
  const paths: (number[] | undefined)[] = units.map(() => undefined);
  const slices = new Slices(WORDS_PER_SLICE);
  let work = 0;
  for (let step: Configuration | undefined = last; step; step = step.parent) {
    record(step, units, paths);
    work += step.end - step.begin;
    if (slices.isSpent(work)) yield;
  }
  return paths.map((path, unit) => path ?? [units[unit].goal]);
}

/** Configurations come latest first, so the first that has a unit off its goal gives the length of its path. */
function record({ words, begin, end, turn }: Configuration, units: readonly Unit[], paths: (number[] | undefined)[]) {
  for (let at = begin; at < end; at += ENTRY_WORDS) {
    const unit = words[at] & UNIT_MASK;
    let path = paths[unit];
    if (!path) {
      if (words[at + 1] === units[unit].goal) continue;
      path = paths[unit] = new Array(turn + 2).fill(units[unit].goal);
    }
    path[turn] = words[at + 1];
  }
}
