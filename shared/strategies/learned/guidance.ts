// What lane `learned` adds to lane `local`. Each turn it learns from the last one, finds routes under the tolls for as
// many units as its allowance covers, and lets the policy choose. A unit without a route moves as it would in `local`.
import { UNREACHABLE } from "../../search/distances.ts";
import type { Search } from "../../search/search.ts";
import type { Pibt } from "../../solvers/lacam/pibt.ts";
import type { Grid } from "../../world/grid.ts";
import type { Effort, Situation } from "../strategy.ts";
import { Policy } from "./policy.ts";
import { NO_STEP, Route } from "./route.ts";
import { RouteState } from "./route-state.ts";
import {
  ALLOWANCE_PER_UNIT,
  ALLOWANCE_SHARE,
  CELLS_CLEARED_PER_EXPANSION,
  MOMENTUM_RATE,
  MOST_MAP_ALLOWANCE,
  SAVED_TURNS,
  UNIT_PATIENCE,
} from "./settings.ts";
import { TollSearch } from "./toll-search.ts";
import { Traffic } from "./traffic.ts";
import type { Weights } from "./weights.ts";

/** More than any priority that a unit can have. */
const OVERRIDING_PRIORITY = 1e9;

/** The units as lane `local` would move them, by place in the situation. The guidance changes guides and priorities. */
export interface PibtUnits {
  readonly pibt: Pibt;
  readonly stepsLeft: Int32Array;
  readonly priorities: Float64Array;
  /** Once the units get nowhere the guidance is switched off, so that no weights can keep them from their goals. */
  readonly circling: boolean;
}

export class LearnedGuidance {
  readonly traffic: Traffic;
  readonly #grid: Grid;
  readonly #policy: Policy;
  readonly #search: TollSearch;
  readonly #effort: Effort;
  #byId = new Map<number, RouteState>();
  #states: RouteState[] = [];
  readonly #spareRoutes: Route[] = [];
  #routesToMake: number;
  #allowance = 0;
  /** How many of the search's expansions have been taken from the allowance. */
  #charged = 0;
  #turn = -1;
  #revision: number;

  /** `memoryBytes` bounds the routes' tables. */
  constructor(grid: Grid, weights: Weights, memoryBytes: number, effort: Effort) {
    this.traffic = new Traffic(grid, weights.toll);
    this.#grid = grid;
    this.#policy = new Policy(grid, this.traffic, weights);
    this.#search = new TollSearch(grid, this.traffic.tolls);
    this.#effort = effort;
    this.#routesToMake = Math.floor(memoryBytes / (grid.size * Int32Array.BYTES_PER_ELEMENT));
    this.#revision = grid.revision;
  }

  *update(situation: Situation, pibtUnits: PibtUnits): Search {
    const { turn } = situation;
    this.#trackUnits(situation);
    this.#learnFromLastTurn(situation, pibtUnits);
    pibtUnits.pibt.preference = undefined;
    if (pibtUnits.circling) return;
    yield* this.#reroute(turn);
    this.#applyPolicy(turn, pibtUnits);
  }

  /** Within a round, units only ever leave. */
  #trackUnits({ ids, cause }: Situation): void {
    if (cause !== "order" && ids.length === this.#states.length) return;
    const kept = this.#byId;
    this.#states = ids.map((id) => (cause !== "order" && kept.get(id)) || new RouteState());
    this.#byId = new Map(ids.map((id, unit) => [id, this.#states[unit]]));
    for (const [id, state] of kept) if (this.#byId.get(id) !== state) this.#dropRoute(state);
  }

  /**
   * Learns from the last turn, and drops the routes that no longer serve. It never yields, so it is never half done.
   */
  #learnFromLastTurn({ units, turn, cause }: Situation, { pibt, stepsLeft }: PibtUnits): void {
    const grid = this.#grid;
    const played = cause !== "order" && turn === this.#turn + 1;
    const edited = grid.revision !== this.#revision;
    const allowance = ALLOWANCE_PER_UNIT * units.length + Math.min(ALLOWANCE_SHARE * grid.size, MOST_MAP_ALLOWANCE);
    if (cause === "order") this.#allowance = SAVED_TURNS * allowance;
    else if (turn !== this.#turn) {
      this.#allowance = Math.min(this.#allowance + allowance, SAVED_TURNS * allowance);
      this.traffic.fade();
    }
    this.#turn = turn;
    this.#revision = grid.revision;
    for (let unit = 0; unit < units.length; unit++) {
      const { start, goal } = units[unit];
      const state = this.#states[unit];
      const steps = stepsLeft[unit];
      if (played && state.direction !== NO_STEP && !state.resting) this.#updateDelay(state, start);
      const routeChanged = edited && (Math.abs(steps - state.stepsLeft) > 1 || state.route?.barred === true);
      if (goal !== state.goal || routeChanged) this.#dropRoute(state);
      if (goal !== state.goal || routeChanged || steps < state.fewestSteps) {
        state.fewestSteps = steps;
        state.nearestAt = turn;
      }
      state.cell = start;
      state.goal = goal;
      state.stepsLeft = steps;
      state.resting = pibt.resting[unit] !== 0;
      state.direction = NO_STEP;
      if (this.#needsRoute(state) && this.#nextStep(state) !== NO_STEP) state.route?.advance(start);
      else this.#dropRoute(state);
    }
  }

  /** The TD update. A wait loses a turn, and a step away two. Gaining by another step says nothing of this one. */
  #updateDelay(state: RouteState, reached: number): void {
    const { cell, direction } = state;
    const route = state.route as Route;
    const ahead = cell + this.#grid.offsets[direction];
    const gained = route.from(reached) < route.from(cell);
    const turnsLost = gained ? 0 : reached === cell ? 1 : 2;
    if (!gained || reached === ahead) this.traffic.learn(ahead * this.#grid.moves + direction, turnsLost);
    state.stalled = gained ? 0 : state.stalled + 1;
    state.momentum += MOMENTUM_RATE * ((gained ? 1 : 0) - state.momentum);
  }

  /** A unit that has been on its goal has only been nudged off it, and needs no route to find its way back. */
  #needsRoute({ cell, stepsLeft, fewestSteps }: RouteState): boolean {
    return fewestSteps > 0 && stepsLeft < UNREACHABLE && !this.#grid.walls[cell];
  }

  #nextStep({ route, cell }: RouteState): number {
    return route?.covers(cell) ? route.bestDirection(cell) : NO_STEP;
  }

  #dropRoute(state: RouteState): void {
    if (!state.route) return;
    state.route.clear();
    this.#spareRoutes.push(state.route);
    state.route = undefined;
  }

  /** Units without a route come first, then those that the policy wants rerouted. */
  *#reroute(turn: number): Search {
    const grid = this.#grid;
    const search = this.#search;
    const unrouted = this.#states.filter((state) => !state.route && this.#needsRoute(state));
    const rerouting = this.#states
      .filter(({ route, rerouteScore }) => route && rerouteScore > 0)
      .sort((a, b) => b.rerouteScore - a.rerouteScore);
    // A search that was dropped half way is charged too, or a lane that is often interrupted could repeat it for ever.
    this.#chargeSearch();
    for (const state of [...unrouted, ...rerouting]) {
      if (this.#allowance <= 0) return;
      if (state.route) this.#effort.replans++;
      state.route ??= this.#spareRoutes.pop();
      if (!state.route && this.#routesToMake > 0) {
        this.#routesToMake--;
        state.route = new Route(grid, this.traffic);
      }
      if (!state.route) continue;

      yield* state.route.find(search, state.cell, state.goal);
      state.route.foundAt = turn;
      state.rerouteScore = 0;
      this.#allowance -= grid.size / CELLS_CLEARED_PER_EXPANSION;
      this.#chargeSearch();
    }
  }

  #chargeSearch(): void {
    const expansions = this.#search.expansions - this.#charged;
    this.#charged += expansions;
    this.#effort.expansions += expansions;
    this.#allowance -= expansions;
  }

  #applyPolicy(turn: number, { pibt, priorities }: PibtUnits): void {
    const states = this.#states;
    for (const state of states) state.direction = this.#nextStep(state);
    this.#policy.noteIntentions(pibt, states);
    let lowest = 0;
    for (let unit = 0; unit < states.length; unit++) {
      const state = states[unit];
      if (state.direction === NO_STEP) continue;
      pibt.guides[unit] = state.route as Route;
      const gain = this.#policy.choose(state, turn);
      const overdue = turn - state.nearestAt > UNIT_PATIENCE;
      if (overdue) state.yields = false;
      priorities[unit] += overdue ? OVERRIDING_PRIORITY : state.yields ? -OVERRIDING_PRIORITY : gain;
      lowest = Math.min(lowest, gain);
    }
    // The policy ranks only the units that have routes, and puts none of them behind a unit that was nudged off its
    // goal.
    for (let unit = 0; unit < states.length; unit++) {
      if (states[unit].fewestSteps === 0) priorities[unit] += lowest;
    }
    pibt.preference = this.#policy.preference;
  }
}
