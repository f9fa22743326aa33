import type { LaneScore, LaneState, Stuck, Tally } from "../compare/state.ts";
import type { Cause, Overlay, Situation } from "../strategies/strategy.ts";
import type { Grid } from "../world/grid.ts";
import { type Advance, Units } from "../world/units.ts";
import { Routes } from "./routes.ts";

/** The lane that plays another solver's plan. It has no strategy, and lasts for one round. */
export const IMPORTED = "imported";
/** The lane of a learning environment, which sets its `steps` before each turn. It has no strategy either. */
export const DRIVEN = "driven";

/** A copy of the units, with the moves that they mean to make and their score. */
export class Lane {
  readonly name: string;
  readonly troop: Units;
  readonly tally: Tally;
  routes = new Routes();
  /** The next cell of each unit, from a strategy that plans step by step. */
  steps: Int32Array | undefined;
  /** Units that cannot reach their goals. */
  blocked: ReadonlySet<number> = new Set();
  overlay: Overlay | undefined;
  projected: number;
  stuck: Stuck | undefined;

  constructor({ name, troop, tally, projected, stuck, script = [] }: LaneState) {
    this.name = name;
    this.troop = new Units(troop);
    this.tally = { ...tally };
    this.projected = projected;
    this.stuck = stuck;
    for (const [unit, path] of script.entries()) this.routes.set(unit, path.length > 0 ? path : undefined);
  }

  /** A lane that takes over a troop as it stands. */
  static from(name: string, troop: Units): Lane {
    const tally = { replans: 0, expansions: 0, planMs: 0, replanMs: 0, held: 0, joinedAt: troop.age };
    return new Lane({ name, troop: troop.save(), tally, projected: troop.cost });
  }

  save(): LaneState {
    const { name, troop, tally, projected, stuck } = this;
    const script = name === IMPORTED ? troop.cells.map((_, unit) => this.routes.remaining(unit) ?? []) : undefined;
    return { name, troop: troop.save(), tally: { ...tally }, projected, stuck, script };
  }

  get finished(): boolean {
    return this.stuck !== undefined || this.troop.allArrived;
  }

  advance(grid: Grid): Advance {
    const advance = this.troop.advance(grid, this.steps ?? this.routes.next(this.troop));
    if (!this.steps) this.routes.advance(advance.held);
    this.steps = undefined;
    if (this.troop.allArrived) [this.projected, this.stuck] = [this.troop.cost, undefined];
    return advance;
  }

  /** A copy of the lane as it will be some turns from now, if nothing changes. */
  forecast(grid: Grid, turns: number): Lane {
    const copy = Lane.from(this.name, this.troop);
    copy.routes = this.routes.clone();
    copy.blocked = this.blocked;
    for (let turn = 0; turn < turns; turn++) copy.advance(grid);
    return copy;
  }

  /** Sets the projected cost to what the routes will come to. */
  project(): void {
    const { troop } = this;
    let cost = troop.cost;
    for (let unit = 0; unit < troop.cells.length; unit++) {
      const turns = this.routes.turnsLeft(unit);
      if (turns > 0) cost += turns + (troop.hasArrived(unit) ? troop.age - troop.arrivedAt[unit] : 0);
    }
    this.projected = cost;
  }

  situation(cause: Cause, { withRoutes = true, opened = [] as readonly number[] } = {}): Situation {
    const ids = this.troop.ids();
    return {
      cause,
      turn: this.troop.age,
      ids,
      units: ids.map((unit) => this.troop.unit(unit)),
      remaining: withRoutes ? ids.map((unit) => this.routes.remaining(unit)) : [],
      blocked: this.blocked.size === 0 ? [] : [...ids.keys()].filter((index) => this.blocked.has(ids[index])),
      opened,
    };
  }

  score(): LaneScore {
    const { troop, stuck } = this;
    const { lastArrival, waits, deliveries } = troop;
    const state = stuck ? "stuck" : troop.allArrived ? "arrived" : "moving";
    // A stuck lane's cost would grow for ever, so it stands as it was when the lane stopped.
    const cost =
      troop.cost - (stuck ? (troop.age - stuck.turn) * troop.arrivedAt.filter((turn) => turn < 0).length : 0);
    const projected = Math.max(this.projected, cost);
    return { lane: this.name, state, cost, projected, lastArrival, waits, deliveries, ...this.tally, stuck };
  }
}
