import { dealJobs } from "../bots/deliveries.ts";
import type { Overlay } from "../strategies/strategy.ts";
import type { Grid } from "../world/grid.ts";
import { WAIT } from "../world/rules.ts";
import { type Advance, Units } from "../world/units.ts";
import { Routes } from "./routes.ts";
import type { LaneState, Stuck, Tally } from "./state.ts";

export interface LaneTurn extends Advance {
  /** Whether some unit has a new goal. */
  newGoals: boolean;
}

/** One turn under the rules, and the deliveries that follow it. A replay plays its turns by this too. */
export function playTurn(grid: Grid, units: Units, wanted: Int32Array): LaneTurn {
  const advance = units.advance(grid, wanted);
  return { ...advance, newGoals: dealJobs(grid, units) || advance.retargeted.length > 0 };
}

/** A copy of the units, with the moves that they mean to make. */
export class Lane {
  readonly name: string;
  readonly units: Units;
  readonly tally: Tally;
  routes: Routes;
  /** The next cell of each unit, from a strategy that plans step by step. */
  steps: Int32Array | undefined;
  overlay: Overlay | undefined;
  /** The round's cost if all goes as planned from here. */
  projected: number;
  stuck: Stuck | undefined;
  /** The turn of the round since which no unit has moved, rested or had a new goal. */
  stillSince: number;
  #blocked: ReadonlySet<number> = new Set();

  constructor({ name, troop, tally, projected, stuck, script = [], blocked }: LaneState) {
    this.name = name;
    this.units = new Units(troop);
    this.tally = { ...tally };
    this.projected = projected;
    this.stuck = stuck;
    this.routes = new Routes(script.map((path) => (path.length > 0 ? path : undefined)));
    this.stillSince = troop.age;
    this.blocked = blocked ?? [];
  }

  /** A lane that takes over units as they stand. */
  static from(name: string, units: Units): Lane {
    const tally = { replans: 0, expansions: 0, planMs: 0, replanMs: 0, held: 0, joinedAt: units.age };
    return new Lane({ name, troop: units.save(), tally, projected: units.cost });
  }

  save({ withRoutes = false } = {}): LaneState {
    const { name, units, tally, projected, stuck, routes } = this;
    const script = withRoutes ? units.cells.map((_, unit) => routes.remaining(unit) ?? []) : undefined;
    const blocked = withRoutes && this.blocked.size > 0 ? [...this.blocked] : undefined;
    return { name, troop: units.save(), tally: { ...tally }, projected, stuck, script, blocked };
  }

  /** Units that cannot reach their goals. One that has arrived is never among them. */
  get blocked(): ReadonlySet<number> {
    return this.#blocked;
  }

  set blocked(units: Iterable<number>) {
    this.#blocked = this.#underWay(units);
  }

  #underWay(units: Iterable<number>): ReadonlySet<number> {
    return new Set([...units].filter((unit) => !this.units.hasArrived(unit)));
  }

  get finished(): boolean {
    return this.stuck !== undefined || this.units.allArrived;
  }

  advance(grid: Grid): LaneTurn {
    const { units } = this;
    const { resting } = units;
    const turn = playTurn(grid, units, this.steps ?? this.routes.next(units));
    if (!this.steps) this.routes.advance(turn.held);
    this.steps = undefined;
    if (resting || turn.newGoals || turn.moves.some((move) => move !== WAIT)) this.stillSince = units.age;
    if (this.#blocked.values().some((unit) => units.hasArrived(unit))) this.#blocked = this.#underWay(this.#blocked);
    if (units.allArrived) [this.projected, this.stuck] = [units.cost, undefined];
    return turn;
  }

  /** A turn on which no lane has anything to do. */
  rest(): void {
    if (this.units.resting) this.stillSince = this.units.age + 1;
    this.units.rest(1);
  }

  /** Sets the projected cost to what the routes will come to. */
  project(): void {
    this.projected = this.routes.cost(this.units);
  }
}
