// Units that each head down their own distance field, and settle each step with their neighbours by PIBT.
// Every step is legal, but nothing promises that all arrive. Lanes `local` and `learned` share all of this.
import { UNREACHABLE } from "../search/distances.ts";
import type { Search } from "../search/search.ts";
import { Pibt } from "../solvers/lacam/pibt.ts";
import { GONE } from "../world/instance.ts";
import { Random } from "../world/random.ts";
import { mayStep } from "../world/rules.ts";
import { Sight } from "./local-sight.ts";
import type { LaneContext, Situation, Step } from "./strategy.ts";
import { LOCAL } from "./tuning.ts";

/** One unit's way to one goal. It holds turns rather than counts, so being asked twice about a turn changes nothing. */
interface Trip {
  goal: number;
  /** The turn on which it began, or on which the unit last stood on its goal. */
  since: number;
  /** Below 1, and more for a longer trip. */
  tieBreak: number;
  nextDoubt: number;
  patience: number;
}

/** Lists are by place in the last situation. */
export class LocalUnits {
  readonly sight: Sight;
  pibt: Pibt;
  /** Steps to each unit's goal on the known walls, or `UNREACHABLE`. */
  stepsLeft = new Int32Array(0);
  /** Higher chooses first. It is the turns that a unit has been under way, so each comes first in the end. */
  priorities = new Float64Array(0);
  /** Whether the steps left have gone long without a new low, at any time since the last new goal or edit. */
  circling = false;
  readonly #context: LaneContext;
  readonly #random: Random;
  /** By unit id. */
  #trips: Trip[] = [];
  #revision: number;
  #fewestSteps = Infinity;
  #progressAt = 0;
  #shuffledAt = 0;

  constructor(context: LaneContext) {
    this.sight = new Sight(context);
    this.#context = context;
    this.#random = new Random(context.seed);
    this.#revision = this.sight.known.revision;
    this.pibt = new Pibt(this.sight.known, 0, this.#random);
  }

  /** Looks around, and gives each unit its guide and its priority. */
  *prepare(situation: Situation): Search {
    const { units, cause } = situation;
    const { sight } = this;
    if (cause === "order") this.#trips = [];
    this.#place(situation);
    sight.look(units);
    yield* this.#guide(situation);
    if (sight.known !== this.#context.grid && this.#losesPatience(situation)) {
      sight.doubt(units);
      yield* this.#guide(situation);
    }
    if (this.#revision !== sight.known.revision) {
      if (cause !== "order") this.#context.effort.replans++;
      this.#revision = sight.known.revision;
      this.#fewestSteps = Infinity;
    }
    this.#watchProgress(situation);
  }

  /** Settles the turn. Units that have arrived or are cut off only give way. */
  step({ units }: Situation): Step {
    const { pibt, priorities, stepsLeft } = this;
    const order: number[] = [];
    for (let unit = 0; unit < units.length; unit++) {
      if (stepsLeft[unit] > 0 && stepsLeft[unit] < UNREACHABLE) order.push(unit);
    }
    order.sort((a, b) => priorities[b] - priorities[a]);
    const cells = pibt.step(pibt.cells, order).slice(0, units.length);
    const { unseen, known, distances } = this.sight;
    return { cells, overlay: { unseen: [...unseen] }, distances: known === this.#context.grid ? distances : undefined };
  }

  #place({ units }: Situation): void {
    if (units.length > this.stepsLeft.length) {
      this.pibt = new Pibt(this.sight.known, units.length, this.#random);
      this.stepsLeft = new Int32Array(units.length);
      this.priorities = new Float64Array(units.length);
    }
    for (let unit = 0; unit < this.stepsLeft.length; unit++) {
      this.pibt.place(unit, unit < units.length ? units[unit].start : GONE);
    }
  }

  *#guide({ units, ids, turn }: Situation): Search {
    const { pibt } = this;
    const { distances } = this.sight;
    const { effort } = this.#context;
    for (let unit = 0; unit < units.length; unit++) {
      const { start, goal, period, rested, vanishes } = units[unit];
      let before = distances.expansions;
      const field = distances.to(goal, start);
      for (; start !== goal && !field.prepare(start); before = distances.expansions) {
        effort.expansions += distances.expansions - before;
        yield;
      }
      const steps = field.from(start);
      effort.expansions += distances.expansions - before;
      let trip = this.#trips[ids[unit]];
      if (trip?.goal !== goal) {
        trip = { goal, since: turn, tieBreak: steps / (steps + 1), nextDoubt: turn, patience: LOCAL.firstPatience };
        this.#trips[ids[unit]] = trip;
        this.#fewestSteps = Infinity;
      }
      if (steps === 0) trip.since = turn;
      pibt.guides[unit] = field;
      pibt.resting[unit] = mayStep(period, rested) ? 0 : 1;
      pibt.passing[unit] = vanishes ? 1 : 0;
      this.stepsLeft[unit] = steps;
      this.priorities[unit] = turn - trip.since + trip.tieBreak;
      if (distances.sliceSpent()) yield;
    }
  }

  /** Fixed priorities can repeat the same few moves for ever, so units that are circling draw new ones now and then. */
  #watchProgress({ units, ids, turn }: Situation): void {
    let steps = 0;
    let slowest = 1;
    for (let unit = 0; unit < units.length; unit++) {
      steps += this.stepsLeft[unit];
      slowest = Math.max(slowest, units[unit].period);
    }
    if (this.#fewestSteps === Infinity) this.circling = false;
    if (steps < this.#fewestSteps) [this.#fewestSteps, this.#progressAt, this.#shuffledAt] = [steps, turn, turn];
    const patience = LOCAL.circlingSteps * slowest;
    this.circling ||= turn - this.#progressAt > patience;
    // The waits grow, because backing out of a long corridor looks like no progress for as long as it takes.
    if (turn - this.#shuffledAt <= patience + (turn - this.#progressAt) / 4) return;
    this.#shuffledAt = turn;
    for (const id of ids) this.#trips[id].since = turn - this.#random.below(units.length);
  }

  /** Whether it is time to doubt the known walls. Doing so ever more rarely lets the other units finish their detours. */
  #losesPatience({ ids, turn }: Situation): boolean {
    let lost = false;
    for (let unit = 0; unit < ids.length; unit++) {
      const trip = this.#trips[ids[unit]];
      if (this.stepsLeft[unit] < UNREACHABLE || turn < trip.nextDoubt) continue;
      trip.nextDoubt = turn + trip.patience;
      trip.patience *= 2;
      lost = true;
    }
    return lost;
  }
}
