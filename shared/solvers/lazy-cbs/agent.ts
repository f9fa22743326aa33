import type { DistanceField } from "../../search/distances.ts";
import { type Path, turnsFor, type Unit } from "../../world/instance.ts";
import { type Clauses, FALSE, type Literal, TRUE } from "./clauses.ts";

/** A unit within Lazy CBS: the route that it holds now, and the literals that bound its arrival. */
export class Agent {
  readonly index: number;
  readonly unit: Unit;
  readonly field: DistanceField;
  /** The turn at which it would arrive alone. */
  readonly soonest: number;
  /** Its cell at each turn. The route obeys the constraints in force, unless the agent is `dirty`. */
  path: Path = [];
  /** The vertices of its route: that of turn t at 2t, and before it the midpoint of the step there, or 0 for a wait. */
  vertices: number[] = [];
  /** Whether a literal has been set that its route may break. */
  dirty = false;
  /** How many searches in a row have found it no route, each by a later deadline, and the last of those deadlines. */
  misses = 0;
  missed = -1;
  readonly #clauses: Clauses;
  /** Literal k says that it last arrives after turn `soonest + k`. */
  readonly #delays: Literal[] = [];
  readonly #owners: Agent[];

  /** `owners` gets the agent of each variable that is made here. */
  constructor(index: number, unit: Unit, field: DistanceField, clauses: Clauses, owners: Agent[]) {
    this.index = index;
    this.unit = unit;
    this.field = field;
    this.soonest = turnsFor(field.from(unit.start), unit.period, unit.rested);
    this.#clauses = clauses;
    this.#owners = owners;
  }

  get arrival(): number {
    return this.path.length - 1;
  }

  /** Whether its route arrives later than the literals in force allow. */
  get isLate(): boolean {
    return this.dueBy(this.arrival - 1) !== 0;
  }

  /** The literal that says it last arrives after a turn, which is `soonest` or later. */
  after(turn: number): Literal {
    const delays = this.#delays;
    while (delays.length <= turn - this.soonest) {
      const later = this.#clauses.create();
      this.#owners[later >> 1] = this;
      if (delays.length > 0) this.#clauses.add([later ^ 1, delays[delays.length - 1]]);
      delays.push(later);
    }
    return delays[turn - this.soonest];
  }

  /** The first turn at which the literals in force let it arrive. */
  get earliest(): number {
    const { values } = this.#clauses;
    const delays = this.#delays;
    let delay = 0;
    while (delay < delays.length && values[delays[delay]] === TRUE) delay++;
    return this.soonest + delay;
  }

  /** The last turn at which they let it arrive. There must be one. */
  get latest(): number {
    const { values } = this.#clauses;
    let [low, high] = [0, this.#delays.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (values[this.#delays[middle]] === FALSE) high = middle;
      else low = middle + 1;
    }
    return this.soonest + low;
  }

  /** A true literal that has it arrive by a turn, or 0 if it may come later. */
  dueBy(turn: number): Literal {
    const delay = Math.min(turn - this.soonest, this.#delays.length - 1);
    return delay >= 0 && this.#clauses.values[this.#delays[delay]] === FALSE ? this.#delays[delay] ^ 1 : 0;
  }
}
