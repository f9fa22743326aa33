// A constraint is a literal that keeps one unit off some vertices of space and time. What Lazy CBS knows about
// collisions, it states as clauses of constraints.

import { grown } from "../../search/grown.ts";
import type { Agent } from "./agent.ts";
import { type Clauses, type Literal, TRUE } from "./clauses.ts";
import { CONSTRAINTS, LOCATION, type SpaceTime, TURN } from "./space-time.ts";

// Each vertex lists the constraints on it, as entries of these fields.
const UNIT = 0;
const LITERAL = 1;
const NEXT = 2;
/** 1 if the constraint is on this vertex alone. */
const SINGLE = 3;
const FIELDS = 4;

const BYTES_PER_NAME = 150;

/** A row of vertices for one unit to keep off: `count` of them from a cell and a turn, each a `step` and a turn on. */
export interface Barrier {
  agent: Agent;
  cell: number;
  turn: number;
  step: number;
  count: number;
}

export class Constraints {
  readonly #clauses: Clauses;
  readonly #space: SpaceTime;
  readonly #owners: Agent[];
  /** By variable. */
  readonly #vertices: (readonly number[] | undefined)[] = [];
  readonly #named = new Map<string, Literal>();
  readonly #clauseNames = new Set<string>();
  #entries = new Int32Array(256 * FIELDS);
  #length = FIELDS;

  constructor(clauses: Clauses, space: SpaceTime, owners: Agent[]) {
    this.#clauses = clauses;
    this.#space = space;
    this.#owners = owners;
  }

  get bytes(): number {
    return 2 * this.#entries.byteLength + BYTES_PER_NAME * (this.#named.size + this.#clauseNames.size);
  }

  /** The constraint that keeps a unit off one vertex. Clauses say that of any two units, one must keep off it. */
  from(agent: Agent, vertex: number): Literal {
    const entries = this.#entries;
    const others: Literal[] = [];
    for (let entry = this.#space.fields[vertex + CONSTRAINTS]; entry !== 0; entry = entries[entry + NEXT]) {
      if (!entries[entry + SINGLE]) continue;
      if (entries[entry + UNIT] === agent.index) return entries[entry + LITERAL];
      others.push(entries[entry + LITERAL]);
    }
    const constraint = this.#create(agent, [vertex]);
    for (const other of others) this.#clauses.add([constraint, other]);
    return constraint;
  }

  /** Adds the clause that one of some barriers is kept to, and returns their constraints. */
  oneOf(barriers: readonly Barrier[]): Literal[] {
    // No unit can keep off its start.
    const keepable = barriers.filter(({ agent, cell, turn }) => turn > 0 || cell !== agent.unit.start);
    const constraints = [...new Set(keepable.map((barrier) => this.#fromAll(barrier)))];
    const name = constraints.join();
    if (!this.#clauseNames.has(name)) this.#clauses.add(constraints.slice());
    this.#clauseNames.add(name);
    return constraints;
  }

  /** A constraint in force that keeps a unit off a vertex, or 0. It skips those with `stamp` in `relaxed`. */
  against(unit: number, vertex: number, relaxed?: Int32Array, stamp = 0): Literal {
    const entries = this.#entries;
    for (let entry = this.#space.fields[vertex + CONSTRAINTS]; entry !== 0; entry = entries[entry + NEXT]) {
      if (entries[entry + UNIT] !== unit) continue;
      const constraint = entries[entry + LITERAL];
      if (this.#clauses.values[constraint] === TRUE && relaxed?.[constraint >> 1] !== stamp) return constraint;
    }
    return 0;
  }

  /** Whether an agent's route, and its stay on its goal, keep to the constraints in force. */
  allow(agent: Agent): boolean {
    const { index, vertices, unit, arrival } = agent;
    for (const vertex of vertices) if (this.against(index, vertex) !== 0) return false;
    for (let turn = unit.vanishes ? 0 : agent.earliest; turn > arrival; turn--) {
      if (this.against(index, this.#space.find(unit.goal, turn)) !== 0) return false;
    }
    return true;
  }

  /** Whether a literal is a constraint that its unit's route breaks. */
  isBroken(literal: Literal): boolean {
    const vertices = this.#vertices[literal >> 1];
    if (vertices === undefined || literal & 1) return false;
    const { vertices: held, arrival, unit } = this.#owners[literal >> 1];
    const { fields } = this.#space;
    for (const vertex of vertices) {
      const turn = fields[vertex + TURN];
      if (turn > arrival) {
        if (fields[vertex + LOCATION] === unit.goal && !unit.vanishes) return true;
      } else if (held[fields[vertex + LOCATION] < 0 ? 2 * turn - 1 : 2 * turn] === vertex) return true;
    }
    return false;
  }

  #fromAll({ agent, cell, turn, step, count }: Barrier): Literal {
    if (count === 1) return this.from(agent, this.#space.at(cell, turn));
    const name = `${agent.index} ${cell} ${turn} ${step} ${count}`;
    let constraint = this.#named.get(name);
    if (constraint === undefined) {
      const vertices: number[] = [];
      for (let at = 0; at < count; at++) vertices.push(this.#space.at(cell + at * step, turn + at));
      constraint = this.#create(agent, vertices);
      this.#named.set(name, constraint);
    }
    return constraint;
  }

  #create(agent: Agent, vertices: readonly number[]): Literal {
    const constraint = this.#clauses.create();
    this.#owners[constraint >> 1] = agent;
    this.#vertices[constraint >> 1] = vertices;
    const needed = this.#length + FIELDS * vertices.length;
    if (needed > this.#entries.length) this.#entries = grown(this.#entries, needed);
    const entries = this.#entries;
    const { fields } = this.#space;
    const { goal, vanishes } = agent.unit;
    for (const vertex of vertices) {
      const entry = this.#length;
      this.#length += FIELDS;
      entries[entry + UNIT] = agent.index;
      entries[entry + LITERAL] = constraint;
      entries[entry + NEXT] = fields[vertex + CONSTRAINTS];
      entries[entry + SINGLE] = vertices.length === 1 ? 1 : 0;
      fields[vertex + CONSTRAINTS] = entry;
      // A unit that is off its goal at a turn has yet to arrive.
      if (!vanishes && fields[vertex + LOCATION] === goal && fields[vertex + TURN] >= agent.soonest) {
        this.#clauses.add([constraint ^ 1, agent.after(fields[vertex + TURN])]);
      }
    }
    return constraint;
  }
}
