// Looks for a plan in which some literals hold. Each unit holds one route that obeys the literals in force. Where two
// routes collide, a clause says that one of them must give way, and the search chooses which. Where a unit has no
// route, a clause says why. Dead ends teach clauses that hold in every branch and under every later assumption.
import type { Search } from "../../search/search.ts";
import type { Path, Unit } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { Bans } from "./bans.ts";
import { Clauses, FALSE, type Literal, OPEN } from "./clauses.ts";
import { Corridors } from "./corridors.ts";
import { rectangleBarriers } from "./rectangles.ts";
import { Router } from "./router.ts";
import { type Collision, Routes } from "./routes.ts";
import { SpaceTime } from "./space-time.ts";
import { Traveller } from "./traveller.ts";

const WORK_PER_SLICE = 8000;
const DEAD_ENDS_PER_RESTART = 100;
/** The level that holds all the assumptions. */
const ASSUMED = 1;
const WORK_PER_COLLISION = 40;
/** A unit that keeps missing deadlines is tried at twice its delay, so that a long detour takes few searches. */
const MISSES_BEFORE_LEAP = 3;
/** Every delay literal costs time at each restart, so they are made only this far past twice a unit's present delay. */
const DELAYS_AHEAD = 32;

/** A plan, or assumptions that no plan meets together, or neither if memory ran out. */
export interface Outcome {
  paths?: Path[];
  core?: Literal[];
}

export class PlanSearch {
  readonly clauses = new Clauses();
  readonly #attempt: Attempt;
  /** By variable: the traveller that it speaks of, if any. */
  readonly #owners: Traveller[] = [];
  readonly #space: SpaceTime;
  readonly #bans: Bans;
  readonly #routes: Routes;
  readonly #router: Router;
  readonly #corridors: Corridors;
  /** The travellers whose routes may break a literal in force. */
  readonly #doubted: Traveller[] = [];
  #work = 0;
  #pause = WORK_PER_SLICE;

  constructor(attempt: Attempt) {
    const { grid } = attempt.instance;
    this.#attempt = attempt;
    this.#space = new SpaceTime(grid);
    this.#bans = new Bans(this.clauses, this.#space, this.#owners);
    this.#routes = new Routes(grid, this.#space);
    this.#router = new Router(attempt.instance, this.clauses, this.#space, this.#bans, this.#routes);
    this.#corridors = new Corridors(grid);
  }

  include(unit: Unit): Traveller {
    const field = this.#attempt.distances.to(unit.goal, unit.start);
    const traveller = new Traveller(this.#routes.travellers.length, unit, field, this.clauses, this.#owners);
    this.#routes.include(traveller);
    this.#doubt(traveller);
    return traveller;
  }

  /** Gives a traveller a legal route to try first. */
  suggest(traveller: Traveller, path: Path): void {
    this.#routes.count(traveller, -1);
    this.#routes.lay(traveller, path);
    // The choices of recent dead ends would undo it.
    this.clauses.agenda.cool();
    this.#doubt(traveller);
  }

  /** The assumptions must give every unit a deadline. It leaves the clauses on level 0. */
  *run(assumptions: readonly Literal[]): Search<Outcome> {
    for (;;) {
      const outcome = this.#advance(assumptions);
      if (outcome) {
        this.clauses.backtrack(0);
        return outcome;
      }
      if (this.#bytes > this.#attempt.memoryBytes) return {};
      yield;
      this.#pause = this.#spent + WORK_PER_SLICE;
    }
  }

  get #spent(): number {
    return this.#work + this.#router.work + this.#routes.work + this.clauses.work / 8;
  }

  get #bytes(): number {
    return this.clauses.bytes + this.#space.bytes + this.#bans.bytes + this.#router.bytes + this.#routes.bytes;
  }

  /** Searches for a slice of time. */
  #advance(assumptions: readonly Literal[]): Outcome | undefined {
    const { clauses } = this;
    while (this.#spent < this.#pause && !this.#attempt.distances.sliceSpent()) {
      if (this.#router.traveller) this.#reroute(this.#router.traveller);
      else if (!clauses.propagate()) {
        if (clauses.level <= ASSUMED) return { core: clauses.blame() };
        clauses.learn(ASSUMED);
        if (clauses.deadEnds % DEAD_ENDS_PER_RESTART === 0) clauses.backtrack(0);
      } else if (clauses.level === 0) {
        const refuted = assumptions.find((literal) => clauses.values[literal] === FALSE);
        if (refuted) return { core: [refuted] };
        clauses.tidy();
        clauses.descend();
        for (const literal of assumptions) if (clauses.values[literal] === OPEN) clauses.choose(literal);
      } else if (!clauses.chooseActive() && !this.#settleDoubt() && !this.#branch()) {
        return { paths: this.#routes.travellers.map(({ path }) => path) };
      }
    }
    return undefined;
  }

  #doubt(traveller: Traveller): void {
    if (traveller.doubted) return;
    traveller.doubted = true;
    this.#doubted.push(traveller);
  }

  /** Clears or starts to replace a route that may break a literal. False if there is none. */
  #settleDoubt(): boolean {
    const { clauses } = this;
    while (clauses.read < clauses.trailLength) {
      const literal = clauses.trail[clauses.read++];
      const owner = this.#owners[literal >> 1];
      if (owner === undefined || owner.doubted) continue;
      if (literal & 1 ? owner.isLate : this.#bans.isBroken(literal)) this.#doubt(owner);
    }
    if (this.#doubted.length === 0) {
      for (const { first, second, turn } of this.#routes.collisions) {
        if (turn > first.arrival && first.dueBy(turn) !== 0) this.#doubt(second);
      }
    }
    const traveller = this.#doubted.at(-1);
    if (!traveller) return false;
    this.#work += 1 + (traveller.path.length >> 3);
    if (
      traveller.path.length > 0 &&
      !traveller.isLate &&
      this.#bans.allow(traveller) &&
      this.#routes.allow(traveller)
    ) {
      this.#clear(traveller);
    } else {
      this.#routes.count(traveller, -1);
      const { earliest } = traveller;
      if (earliest <= traveller.missed) traveller.misses = 0;
      const leap = traveller.misses >= MISSES_BEFORE_LEAP ? earliest - traveller.soonest : 0;
      this.#router.begin(traveller, earliest + leap);
    }
    return true;
  }

  #clear(traveller: Traveller): void {
    this.#doubted.pop();
    traveller.doubted = false;
  }

  #reroute(traveller: Traveller): void {
    const router = this.#router;
    if (!router.advance()) return;
    this.#attempt.expansions++;
    const { path, deadline, blamed } = router;
    traveller.misses = path ? 0 : traveller.misses + 1;
    if (path && path.length - 1 <= traveller.earliest) {
      this.#routes.lay(traveller, path);
      this.#clear(traveller);
      return;
    }
    this.#routes.count(traveller, 1);
    // A leap that finds a late route shows nothing.
    if (path) return;
    traveller.missed = deadline;
    this.clauses.add([traveller.after(deadline), ...blamed.map((literal) => this.#lifting(literal))], true);
  }

  /** What it takes to lift a blamed literal. A parked unit must come after the first turn that it was in the way. */
  #lifting(literal: Literal): Literal {
    const turn = this.#router.firstBarred.get(literal);
    if (turn === undefined) return literal ^ 1;
    const parked = this.#owners[literal >> 1];
    return parked.after(Math.min(turn, 2 * parked.latest - parked.soonest + DELAYS_AHEAD));
  }

  /** Decides on an unpaid delay or on a collision. False if there is neither: the routes are a plan. */
  #branch(): boolean {
    const { clauses } = this;
    const { travellers, collisions } = this.#routes;
    let best = 0;
    const consider = (literal: Literal): void => {
      if (clauses.values[literal] !== OPEN) return;
      if (best === 0 || clauses.agenda.activity[literal >> 1] > clauses.agenda.activity[best >> 1]) best = literal;
    };
    for (const traveller of travellers) {
      if (traveller.arrival > traveller.soonest) consider(traveller.after(traveller.arrival - 1));
    }
    this.#work += (travellers.length + collisions.length) >> 2;
    for (const collision of collisions) {
      if (!collision.choices && this.#spent > this.#pause + WORK_PER_SLICE) return true;
      collision.choices ??= this.#choicesAt(collision);
      for (const choice of collision.choices) consider(choice);
    }
    if (!clauses.quiet) return true;
    if (best === 0) return collisions.length > 0;
    clauses.descend();
    clauses.choose(best);
    return true;
  }

  /** Adds the clauses that a collision breaks, and returns choices that bring it nearer to an end. */
  #choicesAt(collision: Collision): Literal[] {
    const { first, second, spot, turn } = collision;
    this.#work += WORK_PER_COLLISION;
    // To lift one unit's ban is to give it the spot, which bans all the others.
    const claims = [this.#bans.from(first, spot) ^ 1, this.#bans.from(second, spot) ^ 1];
    // Target reasoning (Li et al. 2021): either the parked unit comes later, or its goal is barred for good.
    if (turn > first.arrival) return [first.after(turn), ...claims];
    const barriers = this.#corridors.barriers(collision) ?? rectangleBarriers(this.#attempt.instance.grid, collision);
    return barriers ? [...this.#bans.oneOf(barriers).map((ban) => ban ^ 1), ...claims] : claims;
  }
}
