// What lane `learned` adds to lane `local`. Each turn it learns from the last one, finds routes under the tolls for as
// many units as its allowance covers, and lets the policy choose. A unit without a route moves as it would in `local`.
import { UNREACHABLE } from "../../search/distances.ts";
import type { Search } from "../../search/search.ts";
import type { Pibt } from "../../solvers/lacam/pibt.ts";
import type { Grid } from "../../world/grid.ts";
import type { Unit } from "../../world/instance.ts";
import { Policy } from "./policy.ts";
import { Pupil } from "./pupil.ts";
import { NO_STEP, Route } from "./route.ts";
import { TollSearch } from "./toll-search.ts";
import { Traffic } from "./traffic.ts";
import type { Weights } from "./weights.ts";

/** The cells that a turn may search: so many for each unit, and a share of the map up to a limit. */
const ALLOWANCE_PER_UNIT = 40;
const ALLOWANCE_SHARE = 1 / 8;
const MOST_MAP_ALLOWANCE = 50_000;
/** Turns' worth of allowance that may be saved up. A round begins with all of it. */
const SAVED_TURNS = 32;
const CELLS_CLEARED_PER_EXPANSION = 64;

/** A unit that has got no nearer than ever for so many turns goes before all others, whatever the policy says. */
const UNIT_PATIENCE = 96;
const FIRST = 1e9;

/** What the coach reads of a lane's situation. The cause `order` begins a round. */
export interface Situation {
  cause: string;
  turn: number;
  ids: readonly number[];
  units: readonly Unit[];
}

interface Effort {
  expansions: number;
  replans: number;
}

/** The units as lane `local` would move them, by place in the situation. The coach changes guides and priorities. */
export interface Team {
  readonly pibt: Pibt;
  readonly stepsLeft: Int32Array;
  readonly priorities: Float64Array;
  /** Once the units get nowhere the coach stands back, so that no weights can keep them from their goals. */
  readonly circling: boolean;
}

export class Coach {
  readonly traffic: Traffic;
  readonly #grid: Grid;
  readonly #policy: Policy;
  readonly #search: TollSearch;
  readonly #effort: Effort;
  #byId = new Map<number, Pupil>();
  #pupils: Pupil[] = [];
  readonly #spareRoutes: Route[] = [];
  #routesToMake: number;
  #allowance = 0;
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

  *advise(situation: Situation, team: Team): Search {
    const { turn } = situation;
    this.#enrol(situation);
    this.#review(situation, team);
    team.pibt.preference = undefined;
    if (team.circling) return;
    yield* this.#reroute(turn);
    this.#direct(turn, team);
  }

  /** Within a round, units only ever leave. */
  #enrol({ ids, cause }: Situation): void {
    if (cause !== "order" && ids.length === this.#pupils.length) return;
    const kept = this.#byId;
    this.#pupils = ids.map((id) => (cause !== "order" && kept.get(id)) || new Pupil());
    this.#byId = new Map(ids.map((id, unit) => [id, this.#pupils[unit]]));
    for (const [id, pupil] of kept) if (this.#byId.get(id) !== pupil) this.#dropRoute(pupil);
  }

  /** Learns from the last turn, and drops the routes that no longer serve. It never yields, so it is never half done. */
  #review({ units, turn, cause }: Situation, { pibt, stepsLeft }: Team): void {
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
      const pupil = this.#pupils[unit];
      const steps = stepsLeft[unit];
      if (played && pupil.direction !== NO_STEP && !pupil.resting) this.#learn(pupil, start);
      const upset = edited && (Math.abs(steps - pupil.stepsLeft) > 1 || pupil.route?.barred === true);
      if (goal !== pupil.goal || upset) this.#dropRoute(pupil);
      if (goal !== pupil.goal || upset || steps < pupil.fewestSteps) {
        pupil.fewestSteps = steps;
        pupil.nearestAt = turn;
      }
      pupil.cell = start;
      pupil.goal = goal;
      pupil.stepsLeft = steps;
      pupil.resting = pibt.resting[unit] !== 0;
      pupil.direction = NO_STEP;
      if (this.#needsRoute(pupil) && this.#nextStep(pupil) !== NO_STEP) pupil.route?.advance(start);
      else this.#dropRoute(pupil);
    }
  }

  /** A wait loses a turn, and a step away loses two. A step that gains by another way says nothing of this one. */
  #learn(pupil: Pupil, reached: number): void {
    const { cell, direction } = pupil;
    const route = pupil.route as Route;
    const ahead = cell + this.#grid.offsets[direction];
    const gained = route.from(reached) < route.from(cell);
    const turnsLost = gained ? 0 : reached === cell ? 1 : 2;
    if (!gained || reached === ahead) this.traffic.learn(ahead * this.#grid.moves + direction, turnsLost);
    pupil.stalled = gained ? 0 : pupil.stalled + 1;
    pupil.momentum += 0.3 * ((gained ? 1 : 0) - pupil.momentum);
  }

  /** A unit that has been on its goal has only been nudged off it, and needs no route to find its way back. */
  #needsRoute({ cell, stepsLeft, fewestSteps }: Pupil): boolean {
    return fewestSteps > 0 && stepsLeft < UNREACHABLE && !this.#grid.walls[cell];
  }

  #nextStep({ route, cell }: Pupil): number {
    return route?.covers(cell) ? route.bestDirection(cell) : NO_STEP;
  }

  #dropRoute(pupil: Pupil): void {
    if (!pupil.route) return;
    pupil.route.clear();
    this.#spareRoutes.push(pupil.route);
    pupil.route = undefined;
  }

  /** Units without a route come first, then those that the policy wants rerouted. */
  *#reroute(turn: number): Search {
    const grid = this.#grid;
    const search = this.#search;
    const lost = this.#pupils.filter((pupil) => !pupil.route && this.#needsRoute(pupil));
    const keen = this.#pupils.filter(({ route, urge }) => route && urge > 0).sort((a, b) => b.urge - a.urge);
    for (const pupil of [...lost, ...keen]) {
      if (this.#allowance <= 0) return;
      if (pupil.route) this.#effort.replans++;
      pupil.route ??= this.#spareRoutes.pop();
      if (!pupil.route && this.#routesToMake > 0) {
        this.#routesToMake--;
        pupil.route = new Route(grid, this.traffic);
      }
      if (!pupil.route) continue;
      const before = search.expansions;
      yield* pupil.route.find(search, pupil.cell, pupil.goal);
      pupil.route.foundAt = turn;
      pupil.urge = 0;
      this.#effort.expansions += search.expansions - before;
      this.#allowance -= search.expansions - before + grid.size / CELLS_CLEARED_PER_EXPANSION;
    }
  }

  #direct(turn: number, { pibt, priorities }: Team): void {
    const pupils = this.#pupils;
    for (const pupil of pupils) pupil.direction = this.#nextStep(pupil);
    this.#policy.survey(pibt, pupils);
    let lowest = 0;
    for (let unit = 0; unit < pupils.length; unit++) {
      const pupil = pupils[unit];
      if (pupil.direction === NO_STEP) continue;
      pibt.guides[unit] = pupil.route as Route;
      const gain = this.#policy.choose(pupil, turn);
      const overdue = turn - pupil.nearestAt > UNIT_PATIENCE;
      if (overdue) pupil.yields = false;
      priorities[unit] += overdue ? FIRST : pupil.yields ? -FIRST : gain;
      lowest = Math.min(lowest, gain);
    }
    // The policy ranks only the units that have routes, and puts none of them behind a unit that was nudged off its goal.
    for (let unit = 0; unit < pupils.length; unit++) {
      if (pupils[unit].fewestSteps === 0) priorities[unit] += lowest;
    }
    pibt.preference = this.#policy.preference;
  }
}
