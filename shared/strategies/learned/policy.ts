// The policy that all units share. It is linear in what a unit can see from its cell: one score for yielding, one for
// rerouting, a priority, and a cost for each move. Following the route scores 0, and the highest score wins.
import type { Pibt } from "../../solvers/lacam/pibt.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { WAIT } from "../../world/rules.ts";
import { NO_STEP, type Route } from "./route.ts";
import type { RouteState } from "./route-state.ts";
import { LONGEST_YIELD, PRIORITY_TURNS, REROUTE_SCORE, YIELD_SCORE } from "./settings.ts";
import { isNarrow, STEP_COST, type Traffic } from "./traffic.ts";
import { valuesOf, WEIGHT_NAMES, type Weights } from "./weights.ts";

export class Policy {
  readonly #grid: Grid;
  readonly #traffic: Traffic;
  readonly #move: Weights["move"];
  readonly #yield: Float64Array;
  readonly #reroute: Float64Array;
  readonly #priority: Float64Array;
  readonly #waitCost: number;
  readonly #observation = new Float64Array(WEIGHT_NAMES.priority.length);
  /** For each cell, the regrets of the units that want to step onto it. */
  readonly #demand: Int16Array;
  readonly #demanded: number[] = [];
  #pibt!: Pibt;
  #states: readonly RouteState[] = [];

  constructor(grid: Grid, traffic: Traffic, weights: Weights) {
    this.#grid = grid;
    this.#traffic = traffic;
    this.#move = weights.move;
    this.#yield = Float64Array.from(valuesOf(weights, ["yield"]));
    this.#reroute = Float64Array.from(valuesOf(weights, ["reroute"]));
    this.#priority = Float64Array.from(valuesOf(weights, ["priority"]));
    this.#waitCost = Math.max(2, Math.round(STEP_COST * (1 + 0.5 * weights.move.patience)));
    this.#demand = new Int16Array(grid.size);
  }

  /** Notes what each unit means to do, which its neighbours can see. `states` are numbered as in `pibt`. */
  noteIntentions(pibt: Pibt, states: readonly RouteState[]): void {
    const { exits, offsets } = this.#grid;
    this.#pibt = pibt;
    this.#states = states;
    for (const cell of this.#demanded.splice(0)) this.#demand[cell] = 0;
    for (const state of states) state.follower = undefined;
    for (const state of states) {
      const { cell, direction, route } = state;
      if (!route || direction === NO_STEP) continue;
      const ahead = cell + offsets[direction];
      state.cost = route.through(ahead, direction);
      let regret = STEP_COST;
      for (let ways = exits[cell] ^ (1 << direction); ways !== 0; ways &= ways - 1) {
        const other = lowestBit(ways);
        regret = Math.min(regret, route.through(cell + offsets[other], other) - state.cost);
      }
      state.regret = Math.max(0, regret);
      this.#demand[ahead] += state.regret;
      this.#demanded.push(ahead);
      const leader = this.#stateOn(ahead);
      if (leader) leader.follower = state;
    }
  }

  /** Chooses whether a unit with a route follows it, yields or reroutes. Returns what to add to its priority. */
  choose(state: RouteState, turn: number): number {
    const observation = this.#observe(state, turn);
    let yielding = YIELD_SCORE;
    let rerouting = REROUTE_SCORE;
    let priority = 0;
    for (let at = 0; at < observation.length; at++) {
      yielding += this.#yield[at] * observation[at];
      rerouting += this.#reroute[at] * observation[at];
      priority += this.#priority[at] * observation[at];
    }
    state.yields = yielding > Math.max(0, rerouting) && state.stalled < LONGEST_YIELD;
    state.rerouteScore = state.yields ? 0 : rerouting;
    return PRIORITY_TURNS * priority;
  }

  /** What a move costs a unit, for PIBT. Unless it yields, its route's own step always beats waiting. */
  readonly preference = (unit: number, direction: number, to: number): number => {
    const state = this.#states[unit];
    if (state.direction === NO_STEP) return this.#pibt.guides[unit].from(to);
    if (direction === WAIT) return state.yields ? -Number.MAX_VALUE : this.#waitCost;
    const route = state.route as Route;
    const weights = this.#move;
    const wanted = direction === state.direction;
    let cost = route.through(to, direction) - state.cost;
    // Tolls have changed since the search, and could lead a unit round in a circle.
    if (route.from(to) >= route.from(state.cell)) cost = Math.max(cost, STEP_COST / 2);
    const tollOf = this.#traffic.tolls;
    const { moves, offsets, exits } = this.#grid;
    const wantedToll = tollOf[(state.cell + offsets[state.direction]) * moves + state.direction];
    cost += 0.3 * weights.toll * (tollOf[to * moves + direction] - wantedToll);
    let trouble = (weights.contested * (this.#demand[to] - (wanted ? state.regret : 0))) / STEP_COST;
    const other = this.#pibt.unitOn(to);
    if (other >= 0 && this.#pibt.next[other] < 0) {
      const heading = this.#states[other].direction;
      if (heading !== direction) trouble += weights.pushing;
      if (heading === (direction ^ 1)) trouble += weights.headOn;
    }
    const behind = state.follower?.route;
    if (behind && behind.from(to) < behind.from(state.cell)) trouble += weights.inTheWay;
    if (!wanted && isNarrow(exits[to])) trouble += 2 * weights.doorway;
    cost = Math.round(cost + 0.5 * STEP_COST * trouble);
    return wanted ? Math.min(cost, this.#waitCost - 1) : cost;
  };

  /** In the order of the weights' names. Each is scaled to vary by about 1. */
  #observe(state: RouteState, turn: number): Float64Array {
    const { exits, offsets } = this.#grid;
    const { cell, direction } = state;
    const route = state.route as Route;
    const ahead = cell + offsets[direction];
    const blocker = this.#stateOn(ahead);
    const narrow = isNarrow(exits[cell]);
    const narrowAhead = isNarrow(exits[ahead]);
    let sides = 0;
    let neighbours = 0;
    for (let ways = exits[cell]; ways !== 0; ways &= ways - 1, sides++) {
      if (this.#pibt.unitOn(cell + offsets[lowestBit(ways)]) >= 0) neighbours++;
    }
    const observation = this.#observation;
    observation[0] = 1;
    observation[1] = Math.min(state.stalled, 8) / 16;
    observation[2] = state.momentum;
    observation[3] = blocker ? 0.5 : 0;
    observation[4] = blocker?.direction === (direction ^ 1) ? 0.5 : 0;
    observation[5] = neighbours / sides;
    observation[6] = narrow ? 0.5 : 0;
    observation[7] = narrow && !narrowAhead ? 2 : 0;
    observation[8] = narrowAhead && !narrow ? 0.5 : 0;
    observation[9] = 2 * Math.sqrt(this.#traffic.flowInto(cell));
    observation[10] = 16 / (16 + state.stepsLeft);
    observation[11] = state.regret / STEP_COST;
    observation[12] = Math.min(turn - route.foundAt, 48) / 16;
    observation[13] = Math.min(Math.abs(state.cost - route.from(cell)) / STEP_COST, 4) / 4;
    return observation;
  }

  #stateOn(cell: number): RouteState | undefined {
    const unit = this.#pibt.unitOn(cell);
    return unit < 0 ? undefined : this.#states[unit];
  }
}
