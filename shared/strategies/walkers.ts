// Units that each follow an A* route of their own, as most games have them. Two lanes differ only in when they replan.
// They know no more than a user's strategy does.
import { findRoute } from "../search/a-star.ts";
import { routeToNearest } from "../search/nearest-cell.ts";
import type { Search } from "../search/search.ts";
import { Grid, type Point } from "../world/grid.ts";
import { settle } from "../world/settle.ts";
import type { Effort } from "./strategy.ts";
import { WALKERS } from "./tuning.ts";
import type { StrategyAnswer, StrategySetup, StrategyView, UserStrategy } from "./user-strategy.ts";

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

export function walkers(policy: ReplanPolicy): UserStrategy {
  return (setup) => {
    const lane = new Walkers(setup, policy);
    return (view) => lane.step(view);
  };
}

class Walkers {
  readonly #grid: Grid;
  readonly #policy: ReplanPolicy;
  readonly #byId = new Map<number, Walker>();
  #units: { start: number; goal: number; canStep: boolean }[] = [];
  #walkers: Walker[] = [];
  #turn = 0;
  /** Whether walls have changed since the last step that was finished. */
  #edited = false;
  readonly #standing = new Map<number, number>();
  #effort: Effort = { expansions: 0, replans: 0 };
  #sliceEnd = 0;

  constructor({ map, moves }: StrategySetup, policy: ReplanPolicy) {
    this.#grid = Grid.fromRows(map, moves);
    this.#policy = policy;
  }

  *step(view: StrategyView): Search<StrategyAnswer> {
    this.#observe(view);
    const { turn } = view;
    const [grid, units] = [this.#grid, this.#units];
    for (const [unit, { start, goal }] of units.entries()) {
      const walker = this.#walkers[unit];
      if (start === goal) continue;
      const barred = this.#edited && !grid.allowsAll(walker.route.toReversed());
      if (walker.route.length === 1) {
        if (turn >= walker.patientUntil || this.#edited) this.#route(unit);
      } else if (this.#policy.due({ id: view.units[unit].id, turn, barred })) this.#replan(unit);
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
    const effort = this.#effort;
    [this.#effort, this.#sliceEnd, this.#edited] = [{ expansions: 0, replans: 0 }, 0, false];
    return { cells: Array.from(cells, (cell) => grid.point(cell)), ...effort };
  }

  #observe({ units, turn, walls }: StrategyView): void {
    const cellAt = (point: Point): number => this.#grid.cellAt(point);
    const { add, remove } = this.#grid.edit({ add: walls.add.map(cellAt), remove: walls.remove.map(cellAt) });
    this.#edited ||= add.length + remove.length > 0;
    this.#units = units.map(({ cell, goal, canStep }) => ({ start: cellAt(cell), goal: cellAt(goal), canStep }));
    this.#turn = turn;
    this.#standing.clear();
    this.#walkers = this.#units.map(({ start, goal }, unit) => {
      this.#standing.set(start, unit);
      let walker = this.#byId.get(units[unit].id);
      if (walker?.goal !== goal) {
        walker = { goal, route: [start], blockedSince: -1, patientUntil: 0 };
        this.#byId.set(units[unit].id, walker);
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
    const { start, canStep } = this.#units[unit];
    return (canStep ? this.#walkers[unit].route.at(-2) : undefined) ?? start;
  }

  #isParked(unit: number): boolean {
    return this.#walkers[unit].route.length === 1;
  }

  #obstacle(unit: number): Obstacle {
    const { start } = this.#units[unit];
    const other = this.#standing.get(this.#nextCell(unit));
    if (!this.#grid.allows(start, this.#nextCell(unit))) return "wall";
    if (other === undefined) return "traffic";
    if (this.#isParked(other)) return "parked";
    return this.#walkers[other].route.at(-2) === start ? "oncoming" : "traffic";
  }

  /** Searches for a route, and takes it if there is one. */
  #route(unit: number, avoid?: (cell: number) => boolean): boolean {
    const { start, goal } = this.#units[unit];
    const { cells, expansions } = findRoute(this.#grid, start, goal, { avoid });
    this.#effort.expansions += expansions;
    const walker = this.#walkers[unit];
    if (cells) walker.route = cells.reverse();
    else {
      walker.patientUntil = this.#turn + WALKERS.retryTurns;
      if (!avoid) walker.route = [start];
    }
    return cells !== undefined;
  }

  /** Looks for a way round the parked units and the nearby ones that are not moving on, and settles for less if it must. */
  #replan(unit: number): void {
    const grid = this.#grid;
    const { start, goal } = this.#units[unit];
    const walker = this.#walkers[unit];
    const inTheWay = (cell: number, parkedToo: boolean): boolean => {
      const other = this.#standing.get(cell);
      if (other === undefined || other === unit || cell === goal) return false;
      if (this.#isParked(other)) return parkedToo;
      const { blockedSince, route } = this.#walkers[other];
      return (blockedSince >= 0 || route.at(-2) === start) && grid.openDistance(start, cell) <= WALKERS.nearby;
    };
    const before = walker.route.at(-2);
    this.#effort.replans++;
    if (!this.#route(unit, (cell) => inTheWay(cell, true)) && !this.#route(unit, (cell) => inTheWay(cell, false))) {
      this.#route(unit);
    }
    const other = this.#standing.get(walker.route.at(-2) ?? -1);
    if (other !== undefined && this.#walkers[other].route.at(-2) === start) this.#stepAside(unit, other);
    if (walker.route.at(-2) !== before) walker.blockedSince = -1;
  }

  /** Makes way for an oncoming unit, if there is a free cell next door that is off that unit's route. */
  #stepAside(unit: number, oncoming: number): void {
    const grid = this.#grid;
    const { start } = this.#units[unit];
    const ahead = this.#walkers[oncoming].route.slice(-2 * WALKERS.nearby - 1);
    const free = (cell: number): boolean => !this.#standing.has(cell) && !ahead.includes(cell);
    const route = routeToNearest(grid, start, free, free);
    if (route)
      Object.assign(this.#walkers[unit], { route: route.reverse(), patientUntil: this.#turn + 1 + WALKERS.asideTurns });
  }

  /** Gives a held unit its next step if that is open now, nudging parked units out of the way if it has no way round. */
  #tryStep(unit: number, cells: Int32Array, taken: Set<number>): void {
    const { start } = this.#units[unit];
    const next = this.#nextCell(unit);
    if (next === start || !this.#grid.allows(start, next)) return;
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
    const grid = this.#grid;
    const movable = (cell: number): boolean => {
      const unit = this.#standing.get(cell);
      if (unit === undefined || cells[unit] !== cell || !this.#isParked(unit)) return false;
      return this.#units[unit].canStep;
    };
    const { start } = this.#units[first];
    if (!movable(start)) return;
    const ahead = new Set(this.#walkers[pusher].route.slice(-2 * WALKERS.nearby - 1));
    const free = (cell: number): boolean => !taken.has(cell);
    const passable = (cell: number): boolean => free(cell) || movable(cell);
    const row =
      routeToNearest(grid, start, free, (cell) => !ahead.has(cell) && passable(cell)) ??
      routeToNearest(grid, start, free, passable);
    if (!row) return;
    for (let at = 0; at + 1 < row.length; at++) {
      const unit = this.#standing.get(row[at]) as number;
      cells[unit] = row[at + 1];
      this.#walkers[unit].patientUntil = this.#turn + 1 + WALKERS.asideTurns;
    }
    taken.delete(start);
    taken.add(row[row.length - 1]);
  }

  #sliceIsOver(): boolean {
    const { expansions } = this.#effort;
    if (expansions < this.#sliceEnd) return false;
    this.#sliceEnd = expansions + WALKERS.expansionsPerSlice;
    return true;
  }
}
