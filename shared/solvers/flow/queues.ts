// Lower bounds that count queueing. Units that share an exit, and squads bound for neighbouring goals, are bounded
// apart, and their delays add up. Each bound comes with paths, which often make a plan that meets it.

import { Flood } from "../../search/nearest-cell.ts";
import type { Search } from "../../search/search.ts";
import { type Instance, type Path, turnsFor } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { repair } from "../repair/repair.ts";
import { boundBySoloRoutes } from "../solo-bound.ts";
import { planDeepestFirst } from "./deepest-first.ts";
import { pathToExit, queuedArrivals } from "./exit.ts";
import { MOST_SQUADS, SQUAD_SIZES, STEPS_PER_SLICE } from "./settings.ts";
import { SquadSearch } from "./squad.ts";
import { planSquad } from "./squad-plan.ts";

/** What a vertex searched may cost in memory, at most. */
const BYTES_PER_WORK = 64;

/** Bounds an attempt by its solo routes and its queues, and offers the plan that goes with them, if one does. */
export function* boundByQueues(attempt: Attempt): Search {
  yield* boundBySoloRoutes(attempt);
  if (attempt.settled) return;
  const queues = new Queues(attempt);
  yield* queues.measure();
  for (const group of exitsOf(attempt.instance)) yield* queues.addExit(group);
  for (const group of squadsOf(attempt.instance)) yield* queues.addSquad(group);
  yield* queues.offer();
  yield* queues.countGivingWay();
}

class Queues {
  readonly #attempt: Attempt;
  /** By unit: the turn at which it would arrive alone. */
  readonly #soonest: number[] = [];
  /** By unit: its path within its group, once it has one. */
  readonly #paths: (Path | undefined)[];
  readonly #moving: number;
  #bound = 0;
  #workLeft: number;
  /** A squad whose paths cost more than its bound, as they do if they go around idle units. */
  #unproven: { starts: number[]; goals: number[]; bound: number; cost: number } | undefined;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    this.#paths = attempt.instance.units.map(({ start, goal }) => (start === goal ? [start] : undefined));
    this.#moving = this.#paths.filter((path) => !path).length;
    this.#workLeft = attempt.memoryBytes / BYTES_PER_WORK;
  }

  *measure(): Search {
    const { instance, distances } = this.#attempt;
    for (const { start, goal, period, rested } of instance.units) {
      const soonest = start === goal ? 0 : turnsFor(yield* distances.stepsBetween(start, goal), period, rested);
      this.#soonest.push(soonest);
      this.#bound += soonest;
      if (distances.sliceSpent()) yield;
    }
  }

  *addExit(group: number[]): Search {
    const { instance, distances } = this.#attempt;
    const { grid, units, timeline } = instance;
    group.sort((a, b) => this.#soonest[a] - this.#soonest[b]);
    const arrivals = queuedArrivals(group.map((unit) => this.#soonest[unit]));
    const cost = arrivals.reduce((sum, turn) => sum + turn);
    this.#raise(group, cost);
    if (timeline || group.some((unit) => units[unit].period > 1)) return;
    let steps = 0;
    for (const [place, unit] of group.entries()) {
      const { start, goal } = units[unit];
      this.#paths[unit] = pathToExit(grid, distances.to(goal, start), start, arrivals[place]);
      steps += arrivals[place];
      if (steps % STEPS_PER_SLICE < arrivals[place] || distances.sliceSpent()) yield;
    }
    if (group.length === units.length) this.#attempt.offer(this.#paths as Path[]);
  }

  *addSquad(group: readonly number[]): Search {
    const attempt = this.#attempt;
    if (this.#workLeft <= 0 || attempt.settled) return;
    const { grid, units, timeline } = attempt.instance;
    const members = group.map((unit) => units[unit]);
    const [starts, goals] = [members.map(({ start }) => start), members.map(({ goal }) => goal)];
    const claimed = units.filter(({ goal, vanishes }) => !vanishes && !goals.includes(goal)).map(({ goal }) => goal);
    const plan = yield* planSquad(grid, starts, goals, claimed, attempt.squadMemo, this.#workLeft);
    this.#workLeft -= plan.work;
    const bound = this.#raise(group, plan.bound);
    yield;
    if (timeline) return;
    let paths: readonly (Path | undefined)[] = starts.map((start) => plan.paths.get(start));
    if (paths.some((path, member) => path?.at(-1) !== goals[member])) {
      paths = (group.length * MOST_SQUADS >= this.#moving && (yield* planDeepestFirst(attempt, members))) || [];
    } else if (plan.cost > bound) this.#unproven ??= { starts, goals, bound, cost: plan.cost };
    for (const [member, unit] of group.entries()) this.#paths[unit] = paths[member];
  }

  /** Offers the groups' paths as a plan, mended where they clash. Paths for a few among many are no head start. */
  *offer(): Search {
    const attempt = this.#attempt;
    const missing = this.#paths.filter((path) => !path).length;
    if (2 * missing >= this.#moving || attempt.settled) return;
    yield* repair(attempt, this.#paths, []);
  }

  /** Adds what it costs a squad to go around the idle units, or them to give way. Only one squad may count that. */
  *countGivingWay(): Search {
    const attempt = this.#attempt;
    const { grid, units } = attempt.instance;
    if (!this.#unproven || attempt.settled) return;
    const { starts, goals, bound, cost } = this.#unproven;
    const idle = units.filter(({ start, goal, vanishes }) => start === goal && !vanishes);
    const search = new SquadSearch(grid, { starts, goals, idle, avoided: [] }, attempt.memoryBytes / BYTES_PER_WORK);
    yield* search.run(cost);
    attempt.raiseBound(this.#bound - bound + search.bound);
  }

  /** Takes a bound on a group's cost, and returns the best that is known. */
  #raise(group: readonly number[], bound: number): number {
    const alone = group.reduce((sum, unit) => sum + this.#soonest[unit], 0);
    this.#bound += Math.max(bound - alone, 0);
    this.#attempt.raiseBound(this.#bound);
    return Math.max(bound, alone);
  }
}

/** The groups of two or more units that vanish at one cell. */
function exitsOf({ units }: Instance): number[][] {
  const byGoal = new Map<number, number[]>();
  for (const [unit, { goal, vanishes }] of units.entries()) {
    if (vanishes && !byGoal.get(goal)?.push(unit)) byGoal.set(goal, [unit]);
  }
  return [...byGoal.values()].filter((group) => group.length > 1);
}

/** The groups of moving units of period 1 whose goals touch, or are joined by other units' goals: the largest first. */
function squadsOf({ grid, units }: Instance): number[][] {
  const unseen = new Map<number, number>();
  for (const [unit, { goal, vanishes }] of units.entries()) if (!vanishes) unseen.set(goal, unit);
  const squads: number[][] = [];
  const flood = new Flood(grid);
  for (const first of unseen.keys()) {
    const goals = flood.from(first).all((cell) => unseen.has(cell));
    const group = goals.map((goal) => unseen.get(goal) as number);
    for (const goal of goals) unseen.delete(goal);
    const squad = group.filter((unit) => units[unit].start !== units[unit].goal && units[unit].period === 1);
    if (squad.length >= SQUAD_SIZES.least && squad.length <= SQUAD_SIZES.most) squads.push(squad);
  }
  return squads.sort((a, b) => b.length - a.length);
}
