// A ban is a literal that says a unit keeps off a set of spots. Every rule of the conflict search is a clause of bans.

import { grown } from "../../search/grown.ts";
import { type Clauses, type Literal, TRUE } from "./clauses.ts";
import { BANS, PLACE, type SpaceTime, TURN } from "./space-time.ts";
import type { Traveller } from "./traveller.ts";

// Each spot lists the bans on it, as entries of these fields.
const UNIT = 0;
const LITERAL = 1;
const NEXT = 2;
/** 1 if the ban is on this spot alone. */
const SINGLE = 3;
const FIELDS = 4;

const BYTES_PER_NAME = 150;

/** A row of spots for one unit to keep off: `count` of them from a cell and a turn, each a `step` and a turn on. */
export interface Barrier {
  traveller: Traveller;
  cell: number;
  turn: number;
  step: number;
  count: number;
}

export class Bans {
  readonly #clauses: Clauses;
  readonly #space: SpaceTime;
  readonly #owners: Traveller[];
  /** By variable. */
  readonly #spots: (readonly number[] | undefined)[] = [];
  readonly #named = new Map<string, Literal>();
  readonly #clauseNames = new Set<string>();
  #entries = new Int32Array(256 * FIELDS);
  #length = FIELDS;

  constructor(clauses: Clauses, space: SpaceTime, owners: Traveller[]) {
    this.#clauses = clauses;
    this.#space = space;
    this.#owners = owners;
  }

  get bytes(): number {
    return 2 * this.#entries.byteLength + BYTES_PER_NAME * (this.#named.size + this.#clauseNames.size);
  }

  /** The ban of a unit from one spot. Of any two units, one is banned from it. */
  from(traveller: Traveller, spot: number): Literal {
    const entries = this.#entries;
    const others: Literal[] = [];
    for (let entry = this.#space.fields[spot + BANS]; entry !== 0; entry = entries[entry + NEXT]) {
      if (!entries[entry + SINGLE]) continue;
      if (entries[entry + UNIT] === traveller.index) return entries[entry + LITERAL];
      others.push(entries[entry + LITERAL]);
    }
    const ban = this.#create(traveller, [spot]);
    for (const other of others) this.#clauses.add([ban, other]);
    return ban;
  }

  /** Adds the clause that one of some barriers is kept to, and returns their bans. */
  oneOf(barriers: readonly Barrier[]): Literal[] {
    // No unit can keep off its start.
    const keepable = barriers.filter(({ traveller, cell, turn }) => turn > 0 || cell !== traveller.unit.start);
    const bans = [...new Set(keepable.map((barrier) => this.#fromAll(barrier)))];
    const name = bans.join();
    if (!this.#clauseNames.has(name)) this.#clauses.add(bans.slice());
    this.#clauseNames.add(name);
    return bans;
  }

  /** A ban in force that keeps a unit off a spot, or 0. Those whose variable has `stamp` in `lifted` do not count. */
  against(unit: number, spot: number, lifted?: Int32Array, stamp = 0): Literal {
    const entries = this.#entries;
    for (let entry = this.#space.fields[spot + BANS]; entry !== 0; entry = entries[entry + NEXT]) {
      if (entries[entry + UNIT] !== unit) continue;
      const ban = entries[entry + LITERAL];
      if (this.#clauses.values[ban] === TRUE && lifted?.[ban >> 1] !== stamp) return ban;
    }
    return 0;
  }

  /** Whether a traveller's route, and its stay on its goal, keep to the bans in force. */
  allow(traveller: Traveller): boolean {
    const { index, spots, unit, arrival } = traveller;
    for (const spot of spots) if (this.against(index, spot) !== 0) return false;
    for (let turn = unit.vanishes ? 0 : traveller.earliest; turn > arrival; turn--) {
      if (this.against(index, this.#space.find(unit.goal, turn)) !== 0) return false;
    }
    return true;
  }

  /** Whether a literal is a ban that its unit's route breaks. */
  isBroken(literal: Literal): boolean {
    const spots = this.#spots[literal >> 1];
    if (spots === undefined || literal & 1) return false;
    const { spots: held, arrival, unit } = this.#owners[literal >> 1];
    const { fields } = this.#space;
    for (const spot of spots) {
      const turn = fields[spot + TURN];
      if (turn > arrival) {
        if (fields[spot + PLACE] === unit.goal && !unit.vanishes) return true;
      } else if (held[fields[spot + PLACE] < 0 ? 2 * turn - 1 : 2 * turn] === spot) return true;
    }
    return false;
  }

  #fromAll({ traveller, cell, turn, step, count }: Barrier): Literal {
    if (count === 1) return this.from(traveller, this.#space.at(cell, turn));
    const name = `${traveller.index} ${cell} ${turn} ${step} ${count}`;
    let ban = this.#named.get(name);
    if (ban === undefined) {
      const spots: number[] = [];
      for (let at = 0; at < count; at++) spots.push(this.#space.at(cell + at * step, turn + at));
      ban = this.#create(traveller, spots);
      this.#named.set(name, ban);
    }
    return ban;
  }

  #create(traveller: Traveller, spots: readonly number[]): Literal {
    const ban = this.#clauses.create();
    this.#owners[ban >> 1] = traveller;
    this.#spots[ban >> 1] = spots;
    const needed = this.#length + FIELDS * spots.length;
    if (needed > this.#entries.length) this.#entries = grown(this.#entries, needed);
    const entries = this.#entries;
    const { fields } = this.#space;
    const { goal, vanishes } = traveller.unit;
    for (const spot of spots) {
      const entry = this.#length;
      this.#length += FIELDS;
      entries[entry + UNIT] = traveller.index;
      entries[entry + LITERAL] = ban;
      entries[entry + NEXT] = fields[spot + BANS];
      entries[entry + SINGLE] = spots.length === 1 ? 1 : 0;
      fields[spot + BANS] = entry;
      // A unit that is off its goal at a turn has yet to arrive.
      if (!vanishes && fields[spot + PLACE] === goal && fields[spot + TURN] >= traveller.soonest) {
        this.#clauses.add([ban ^ 1, traveller.after(fields[spot + TURN])]);
      }
    }
    return ban;
  }
}
