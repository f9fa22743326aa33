// A simulation whose units are moved from outside, by PettingZoo's parallel convention.

import * as v from "valibot";
import { extras } from "../engine/extras.ts";
import { firstState, SETUP_KEYS, type Setup } from "../engine/setup.ts";
import { Simulation, Start } from "../engine/simulation.ts";
import { generateMap, type MapKind, type MapOptions } from "../scenes/maps.ts";
import { scatterUnits } from "../scenes/placement.ts";
import { Distances } from "../search/distances.ts";
import { DRIVEN } from "../strategies/names.ts";
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { quoted } from "../world/quoted.ts";
import { WAIT } from "../world/rules.ts";
import { checkedLater, fields, read, someFields, wholeNumber } from "../world/schema.ts";
import { ACTION_DIRECTIONS, type Observation, observe } from "./observation.ts";

const LARGEST_SEED = 2 ** 31 - 1;
/** Cells in one layer, over all units. */
const MOST_OBSERVED_CELLS = 2_000_000;

export interface EnvironmentSetup extends Omit<Setup, "map" | "units" | "lanes" | "plan" | "sight"> {
  /** Rows, or a kind of map to generate from each episode's seed. */
  map: string[] | (MapOptions & { kind: MapKind });
  /** Units, or how many to scatter from each episode's seed. */
  units: Setup["units"] | number;
  /** For scattered units: the goals that each has after its first. Default 0. */
  furtherGoals?: number;
  /** How far the layers reach from a unit. Default 5. */
  radius?: number;
  /** An episode is truncated after this many turns. Default 256. */
  turns?: number;
}

export interface Info {
  turn: number;
  /** Whether its last action broke a rule, so that it waited instead. */
  held: boolean;
}

/** Each is keyed by agent: `unit_0`, `unit_1` and so on. */
export interface ResetResult {
  observations: Record<string, Observation>;
  infos: Record<string, Info>;
}

export interface StepResult extends ResetResult {
  /** 1 for reaching its next goal, and otherwise 0. */
  rewards: Record<string, number>;
  /** True once the unit has vanished, or all have arrived. */
  terminated: Record<string, boolean>;
  truncated: Record<string, boolean>;
}

interface Episode {
  simulation: Simulation;
  distances: Distances;
}

const { lanes: _, plan: __, sight: ___, ...RULE_KEYS } = SETUP_KEYS;
const environmentSetup = fields({
  ...RULE_KEYS,
  map: checkedLater<EnvironmentSetup["map"]>(),
  units: v.optional(checkedLater<EnvironmentSetup["units"]>()),
  furtherGoals: v.nullish(wholeNumber(0, LIMITS.queuedGoals), 0),
  radius: v.nullish(wholeNumber(1, 64), 5),
  turns: v.nullish(wholeNumber(1, LIMITS.turns), 256),
});
const episodeSetup = someFields(SETUP_KEYS);

export class Environment {
  readonly #setup: v.InferOutput<typeof environmentSetup>;
  #nextSeed: number;
  #episode: Episode | undefined;
  /** The unit ids of the agents that are in play, by name. */
  #agents = new Map<string, number>();

  /** This, `reset` and `step` throw an `InputError` on bad input, and then change nothing. */
  constructor(setup: EnvironmentSetup) {
    this.#setup = read(environmentSetup, setup, "the setup");
    this.#nextSeed = this.#setup.seed;
  }

  /** The agents that the next `step` moves. The episode is over when there are none. */
  get agents(): string[] {
    return [...this.#agents.keys()];
  }

  /** Begins an episode. Without a seed, it takes the one after the last. */
  reset(seed?: number | null): ResetResult {
    const chosen = read(wholeNumber(0, LARGEST_SEED), seed ?? this.#nextSeed, '"seed"');
    const setup = read(episodeSetup, this.#episodeSetup(chosen), "the setup");
    const first = firstState({ ...setup, lanes: ["live"] }, extras);
    const state = { ...first, lanes: [{ ...first.lanes[0], name: DRIVEN }] };
    if (state.owners.length * (2 * this.#setup.radius + 1) ** 2 > MOST_OBSERVED_CELLS) {
      throw new InputError(`the units would observe over ${MOST_OBSERVED_CELLS} cells a turn; set a smaller "radius"`);
    }
    const simulation = new Simulation(new Start(state, { catalog: extras, realTime: false }));
    this.#episode = { simulation, distances: new Distances(simulation.grid) };
    this.#nextSeed = (chosen + 1) % (LARGEST_SEED + 1);
    this.#agents = new Map(simulation.race.live.units.ids().map((unit) => [`unit_${unit}`, unit]));
    return { observations: this.#observe(this.#episode), infos: this.#byAgent(() => ({ turn: 0, held: false })) };
  }

  /** Plays a turn under the rules. An agent without an action waits. */
  step(actions: Readonly<Record<string, number>>): StepResult {
    if (!this.#episode || this.#agents.size === 0) throw new InputError("no episode is under way; call reset");
    const { simulation } = this.#episode;
    const { grid, live } = simulation.race;
    const { units } = live;
    const directions = this.#readActions(actions, grid.moves);
    const before = [...units.cells];
    const goals = units.goals.map(([goal]) => goal);
    live.steps = Int32Array.from(before, (cell, unit) => {
      const direction = directions.get(unit) ?? WAIT;
      return (grid.exits[cell] >> direction) & 1 ? cell + grid.offsets[direction] : cell;
    });
    simulation.step();
    simulation.think();

    const { turn } = simulation;
    const { allArrived } = units;
    const done = (unit: number): boolean => allArrived || !units.isOnBoard(unit);
    const held = (unit: number): boolean =>
      (directions.get(unit) ?? WAIT) !== WAIT && units.cells[unit] === before[unit];
    const result = {
      observations: this.#observe(this.#episode),
      rewards: this.#byAgent((unit) => (units.cells[unit] === goals[unit] ? 1 : 0)),
      terminated: this.#byAgent(done),
      truncated: this.#byAgent((unit) => turn >= this.#setup.turns && !done(unit)),
      infos: this.#byAgent((unit) => ({ turn, held: held(unit) })),
    };
    for (const [agent, unit] of this.#agents) if (turn >= this.#setup.turns || done(unit)) this.#agents.delete(agent);
    return result;
  }

  #episodeSetup(seed: number): Setup {
    const { map: given, units, furtherGoals, ...rules } = this.#setup;
    const generated = typeof given === "object" && given !== null && !Array.isArray(given);
    const map = generated ? generateMap(given.kind, { seed, ...given }) : given;
    const scattered = (count: number): Setup["units"] =>
      scatterUnits(map, read(wholeNumber(1, LIMITS.units), count, '"units"'), { seed, furtherGoals });
    return { ...rules, map, units: typeof units === "number" ? scattered(units) : units, seed } as Setup;
  }

  #readActions(actions: Readonly<Record<string, number>>, moves: number): Map<number, number> {
    if (typeof actions !== "object" || actions === null || Array.isArray(actions)) {
      throw new InputError('the actions must be an object, such as { "unit_0": 4 }');
    }
    const directions = new Map<number, number>();
    for (const [agent, action] of Object.entries(actions)) {
      const unit = this.#agents.get(agent);
      if (unit === undefined) throw new InputError(`no agent ${quoted(agent)} is in play`);
      directions.set(unit, ACTION_DIRECTIONS[read(wholeNumber(0, moves), action, `${agent}'s action`)]);
    }
    return directions;
  }

  /** Also tells the match who is cut off, as a lane's strategy would, so that a job nobody can finish is dropped. */
  #observe({ simulation, distances }: Episode): Record<string, Observation> {
    const { grid, live } = simulation.race;
    const { units } = live;
    const occupied = new Set(units.ids().map((unit) => units.cells[unit]));
    const blocked: number[] = [];
    const observations = this.#byAgent((id) => {
      const unit = units.unit(id);
      const goal = units.isOnBoard(id) ? unit.goal : unit.start;
      const observation = observe(
        grid,
        occupied,
        this.#setup.radius,
        { ...unit, goal },
        distances.to(goal, unit.start),
      );
      if (observation.distance === null) blocked.push(id);
      return observation;
    });
    live.blocked = blocked;
    return observations;
  }

  #byAgent<Value>(read: (unit: number) => Value): Record<string, Value> {
    return Object.fromEntries(Array.from(this.#agents, ([agent, unit]) => [agent, read(unit)]));
  }
}
