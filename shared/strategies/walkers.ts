// Units that each follow an A* route of their own, as most games have them. Two lanes differ only in when they replan.
import { findRoute } from "../search/a-star.ts";
import { routeToNearest } from "../search/nearest-cell.ts";
import type { Unit } from "../world/instance.ts";
import { mayStep } from "../world/rules.ts";
import { settle } from "../world/settle.ts";
import type { LaneContext, Planning, Situation, Step } from "./strategy.ts";

/** Moving units further off than this will be gone by the time that a route gets there, so it ignores them. */
const NEARBY = 2;
/** A unit with a walled-off goal or no way round searches the whole region, so it does not try again at once. */
const RETRY_TURNS = 4;
/** Turns that a nudged unit stays aside. */
const ASIDE_TURNS = 2;
const EXPANSIONS_PER_SLICE = 20_000;

/** What a unit meets in its next cell. */
export type Obstacle = "wall" | "parked" | "oncoming" | "traffic";

export interface ReplanPolicy {
  /** Whether a unit replans at the start of a turn. It is `barred` if a wall has just fallen on its route. */
  due(unit: { id: number; turn: number; barred: boolean }): boolean;
  /** Whether a unit replans on being blocked, after it has already waited some turns. */
  whenBlocked(obstacle: Obstacle, waited: number): boolean;
}

interface Walker {
  goal: number;
  /** Reversed, so that it ends with the unit's own cell. It is that cell alone while there is no route. */
  route: number[];
  /** The turn since which the unit has been blocked, or -1. */
  blockedSince: number;
  /** The first turn on which it may search again. */
  patientUntil: number;
}

export class Walkers {
  readonly #context: LaneContext;
  readonly #policy: ReplanPolicy;
  readonly #byId = new Map<number, Walker>();
  #units: readonly Unit[] = [];
  #walkers: Walker[] = [];
  #turn = 0;
  readonly #standing = new Map<number, number>();
  #sliceEnd = 0;

  constructor(context: LaneContext, policy: ReplanPolicy) {
    this.#context = context;
    this.#policy = policy;
  }

  *step(situation: Situation): Planning<Step> {
    const { units, ids, turn, cause } = situation;
    const { grid } = this.#context;
    this.#observe(situation);
    for (const [unit, { start, goal }] of units.entries()) {
      const walker = this.#walkers[unit];
      if (start === goal) continue;
      const barred = cause === "edit" && !grid.allowsAll(walker.route.toReversed());
      if (walker.route.length === 1) {
        if (turn >= walker.patientUntil || cause === "edit") this.#route(unit);
      } else if (this.#policy.due({ id: ids[unit], turn, barred })) this.#replan(unit);
      if (this.#sliceIsOver()) yield;
    }
    const from = units.map(({ start }) => start);
    const cells = Int32Array.from(units, (_, unit) => this.#nextCell(unit));
    const held = settle(grid, from, cells);
    const taken = new Set(cells);
    for (const unit of held.sort((a, b) => a - b)) {
      const walker = this.#walkers[unit];
      if (walker.blockedSince < 0) walker.blockedSince = turn;
      // Of two units that meet head on, the first dodges, and the second then finds the way clear.
      const obstacle = this.#obstacle(unit);
      const ready = obstacle === "wall" || obstacle === "oncoming" || turn >= walker.patientUntil;
      if (ready && this.#policy.whenBlocked(obstacle, turn - walker.blockedSince)) this.#replan(unit);
      this.#tryStep(unit, cells, taken);
      if (this.#sliceIsOver()) yield;
    }
    yield { cells };
  }

  #observe({ units, ids, turn, cause }: Situation): void {
    if (cause === "order") this.#byId.clear();
    this.#units = units;
    this.#turn = turn;
    this.#standing.clear();
    this.#walkers = units.map(({ start, goal }, unit) => {
      this.#standing.set(start, unit);
      let walker = this.#byId.get(ids[unit]);
      if (walker?.goal !== goal) {
        walker = { goal, route: [start], blockedSince: -1, patientUntil: 0 };
        this.#byId.set(ids[unit], walker);
      }
      if (walker.route.at(-1) !== start) {
        walker.blockedSince = -1;
        walker.route.pop();
        if (walker.route.at(-1) !== start) walker.route = [start];
      }
      return walker;
    });
  }

  #nextCell(unit: number): number {
    const { start, period, rested } = this.#units[unit];
    return (mayStep(period, rested) ? this.#walkers[unit].route.at(-2) : undefined) ?? start;
  }

  #isParked(unit: number): boolean {
    return this.#walkers[unit].route.length === 1;
  }

  #obstacle(unit: number): Obstacle {
    const { start } = this.#units[unit];
    const other = this.#standing.get(this.#nextCell(unit));
    if (!this.#context.grid.allows(start, this.#nextCell(unit))) return "wall";
    if (other === undefined) return "traffic";
    if (this.#isParked(other)) return "parked";
    return this.#walkers[other].route.at(-2) === start ? "oncoming" : "traffic";
  }

  /** Searches for a route, and takes it if there is one. */
  #route(unit: number, avoid?: (cell: number) => boolean): boolean {
    const { start, goal } = this.#units[unit];
    const { cells, expansions } = findRoute(this.#context.grid, start, goal, { avoid });
    this.#context.effort.expansions += expansions;
    const walker = this.#walkers[unit];
    if (cells) walker.route = cells.reverse();
    else {
      walker.patientUntil = this.#turn + RETRY_TURNS;
      if (!avoid) walker.route = [start];
    }
    return cells !== undefined;
  }

  /** Looks for a way round the parked units and the nearby ones that are not moving on, and settles for less if it must. */
  #replan(unit: number): void {
    const { grid, effort } = this.#context;
    const { start, goal } = this.#units[unit];
    const walker = this.#walkers[unit];
    const inTheWay = (cell: number, parkedToo: boolean): boolean => {
      const other = this.#standing.get(cell);
      if (other === undefined || other === unit || cell === goal) return false;
      if (this.#isParked(other)) return parkedToo;
      const { blockedSince, route } = this.#walkers[other];
      return (blockedSince >= 0 || route.at(-2) === start) && grid.openDistance(start, cell) <= NEARBY;
    };
    const before = walker.route.at(-2);
    effort.replans++;
    if (!this.#route(unit, (cell) => inTheWay(cell, true)) && !this.#route(unit, (cell) => inTheWay(cell, false))) {
      this.#route(unit);
    }
    const other = this.#standing.get(walker.route.at(-2) ?? -1);
    if (other !== undefined && this.#walkers[other].route.at(-2) === start) this.#stepAside(unit, other);
    if (walker.route.at(-2) !== before) walker.blockedSince = -1;
  }

  /** Makes way for an oncoming unit, if there is a free cell next door that is off that unit's route. */
  #stepAside(unit: number, oncoming: number): void {
    const { grid } = this.#context;
    const { start } = this.#units[unit];
    const ahead = this.#walkers[oncoming].route.slice(-2 * NEARBY - 1);
    const free = (cell: number): boolean => !this.#standing.has(cell) && !ahead.includes(cell);
    const route = routeToNearest(grid, start, free, free);
    if (route)
      Object.assign(this.#walkers[unit], { route: route.reverse(), patientUntil: this.#turn + 1 + ASIDE_TURNS });
  }

  /** Gives a held unit its next step if that is open now, nudging parked units out of the way if it has no way round. */
  #tryStep(unit: number, cells: Int32Array, taken: Set<number>): void {
    const { start } = this.#units[unit];
    const next = this.#nextCell(unit);
    if (next === start || !this.#context.grid.allows(start, next)) return;
    const other = this.#standing.get(next);
    const noWayRound = this.#turn < this.#walkers[unit].patientUntil || next === this.#units[unit].goal;
    if (other !== undefined && this.#isParked(other) && cells[other] === next && noWayRound) {
      this.#nudge(unit, other, cells, taken);
    }
    if (taken.has(next)) return;
    taken.delete(start);
    taken.add(next);
    cells[unit] = next;
  }

  /** Shifts a row of parked units by one cell towards the nearest free one, off the pusher's route if it can. */
  #nudge(pusher: number, first: number, cells: Int32Array, taken: Set<number>): void {
    const { grid } = this.#context;
    const movable = (cell: number): boolean => {
      const unit = this.#standing.get(cell);
      if (unit === undefined || cells[unit] !== cell || !this.#isParked(unit)) return false;
      return mayStep(this.#units[unit].period, this.#units[unit].rested);
    };
    const { start } = this.#units[first];
    if (!movable(start)) return;
    const ahead = new Set(this.#walkers[pusher].route.slice(-2 * NEARBY - 1));
    const free = (cell: number): boolean => !taken.has(cell);
    const passable = (cell: number): boolean => free(cell) || movable(cell);
    const row =
      routeToNearest(grid, start, free, (cell) => !ahead.has(cell) && passable(cell)) ??
      routeToNearest(grid, start, free, passable);
    if (!row) return;
    for (let at = 0; at + 1 < row.length; at++) {
      const unit = this.#standing.get(row[at]) as number;
      cells[unit] = row[at + 1];
      this.#walkers[unit].patientUntil = this.#turn + 1 + ASIDE_TURNS;
    }
    taken.delete(start);
    taken.add(row[row.length - 1]);
  }

  #sliceIsOver(): boolean {
    const { expansions } = this.#context.effort;
    if (expansions < this.#sliceEnd) return false;
    this.#sliceEnd = expansions + EXPANSIONS_PER_SLICE;
    return true;
  }
}
