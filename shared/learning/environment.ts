// A match whose units are moved from outside, by PettingZoo's parallel convention.

import { Match } from "../compare/match.ts";
import { wholeNumber } from "../engine/checks.ts";
import { DRIVEN } from "../engine/lane.ts";
import { Planner } from "../engine/planner/planner.ts";
import { firstState, type MatchSetup } from "../engine/setup.ts";
import { generateMap, type MapKind, type MapOptions } from "../scenes/maps.ts";
import { scatterUnits } from "../scenes/placement.ts";
import { Distances } from "../search/distances.ts";
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { quoted } from "../world/quoted.ts";
import { WAIT } from "../world/rules.ts";
import { ACTION_DIRECTIONS, type Observation, observe } from "./observation.ts";

const LARGEST_SEED = 2 ** 31 - 1;
/** Cells in one layer, over all units. */
const MOST_OBSERVED_CELLS = 2_000_000;

export interface EnvironmentSetup extends Omit<MatchSetup, "map" | "units" | "lanes" | "plan" | "sight"> {
  /** Rows, or a kind of map to generate from each episode's seed. */
  map: string[] | (MapOptions & { kind: MapKind });
  /** Units, or how many to scatter from each episode's seed. */
  units: MatchSetup["units"] | number;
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
  match: Match;
  planner: Planner;
  distances: Distances;
}

export class Environment {
  readonly #setup: EnvironmentSetup;
  readonly #radius: number;
  readonly #turns: number;
  #nextSeed: number;
  #episode: Episode | undefined;
  /** The unit ids of the agents that are in play, by name. */
  #agents = new Map<string, number>();

  /** This, `reset` and `step` throw an `InputError` on bad input, and then change nothing. */
  constructor(setup: EnvironmentSetup) {
    if (typeof setup !== "object" || setup === null) throw new InputError("the setup must be an object");
    this.#setup = setup;
    this.#radius = wholeNumber('"radius"', setup.radius ?? 5, 1, 64);
    this.#turns = wholeNumber('"turns"', setup.turns ?? 256, 1, LIMITS.turns);
    this.#nextSeed = setup.seed ?? 0;
  }

  /** The agents that the next `step` moves. The episode is over when there are none. */
  get agents(): string[] {
    return [...this.#agents.keys()];
  }

  /** Begins an episode. Without a seed, it takes the one after the last. */
  reset(seed?: number | null): ResetResult {
    const chosen = wholeNumber('"seed"', seed ?? this.#nextSeed, 0, LARGEST_SEED);
    const state = firstState(this.#matchSetup(chosen));
    const [lane] = state.lanes;
    if (lane.troop.cells.length * (2 * this.#radius + 1) ** 2 > MOST_OBSERVED_CELLS) {
      throw new InputError(`the units would observe over ${MOST_OBSERVED_CELLS} cells a turn; set a smaller "radius"`);
    }
    const planner = new Planner();
    const match = new Match(
      { ...state, lanes: [{ ...lane, name: DRIVEN }] },
      { planner: planner.open, realTime: false },
    );
    this.#episode = { match, planner, distances: new Distances(match.grid) };
    this.#nextSeed = (chosen + 1) % (LARGEST_SEED + 1);
    this.#agents = new Map(match.live.troop.ids().map((unit) => [`unit_${unit}`, unit]));
    return { observations: this.#observe(this.#episode), infos: this.#byAgent(() => ({ turn: 0, held: false })) };
  }

  /** Plays a turn under the rules. An agent without an action waits. */
  step(actions: Readonly<Record<string, number>>): StepResult {
    if (!this.#episode || this.#agents.size === 0) throw new InputError("no episode is under way; call reset");
    const { match, planner } = this.#episode;
    const { troop } = match.live;
    const directions = this.#readActions(actions, match.grid.moves);
    const before = [...troop.cells];
    const goals = troop.goals.map(([goal]) => goal);
    match.live.steps = Int32Array.from(before, (cell, unit) => {
      const direction = directions.get(unit) ?? WAIT;
      return (match.grid.exits[cell] >> direction) & 1 ? cell + match.grid.offsets[direction] : cell;
    });
    match.step();
    planner.drain();

    const { turn } = match;
    const { allArrived } = troop;
    const done = (unit: number): boolean => allArrived || !troop.isOnBoard(unit);
    const held = (unit: number): boolean =>
      (directions.get(unit) ?? WAIT) !== WAIT && troop.cells[unit] === before[unit];
    const result = {
      observations: this.#observe(this.#episode),
      rewards: this.#byAgent((unit) => (troop.cells[unit] === goals[unit] ? 1 : 0)),
      terminated: this.#byAgent(done),
      truncated: this.#byAgent((unit) => turn >= this.#turns && !done(unit)),
      infos: this.#byAgent((unit) => ({ turn, held: held(unit) })),
    };
    for (const [agent, unit] of this.#agents) if (turn >= this.#turns || done(unit)) this.#agents.delete(agent);
    return result;
  }

  #matchSetup(seed: number): MatchSetup {
    const { map: given, units, furtherGoals = 0, ...rules } = this.#setup;
    const generated = typeof given === "object" && given !== null && !Array.isArray(given);
    const map = generated ? generateMap(given.kind, { seed, ...given }) : given;
    const scattered = (count: number): MatchSetup["units"] =>
      scatterUnits(map, wholeNumber('"units"', count, 1, LIMITS.units), {
        seed,
        furtherGoals: wholeNumber('"furtherGoals"', furtherGoals, 0, LIMITS.queuedGoals),
      });
    return { ...rules, map, units: typeof units === "number" ? scattered(units) : units, seed, lanes: ["live"] };
  }

  #readActions(actions: Readonly<Record<string, number>>, moves: number): Map<number, number> {
    if (typeof actions !== "object" || actions === null || Array.isArray(actions)) {
      throw new InputError('the actions must be an object, such as { "unit_0": 4 }');
    }
    const directions = new Map<number, number>();
    for (const [agent, action] of Object.entries(actions)) {
      const unit = this.#agents.get(agent);
      if (unit === undefined) throw new InputError(`no agent ${quoted(agent)} is in play`);
      directions.set(unit, ACTION_DIRECTIONS[wholeNumber(`${agent}'s action`, action, 0, moves)]);
    }
    return directions;
  }

  /** Also tells the match who is cut off, as a lane's strategy would, so that a job nobody can finish is dropped. */
  #observe({ match, distances }: Episode): Record<string, Observation> {
    const { troop } = match.live;
    const occupied = new Set(troop.ids().map((unit) => troop.cells[unit]));
    const blocked = new Set<number>();
    match.live.blocked = blocked;
    return this.#byAgent((id) => {
      const unit = troop.unit(id);
      const goal = troop.isOnBoard(id) ? unit.goal : unit.start;
      const observation = observe(
        match.grid,
        occupied,
        this.#radius,
        { ...unit, goal },
        distances.to(goal, unit.start),
      );
      if (observation.distance === null) blocked.add(id);
      return observation;
    });
  }

  #byAgent<Value>(read: (unit: number) => Value): Record<string, Value> {
    return Object.fromEntries(Array.from(this.#agents, ([agent, unit]) => [agent, read(unit)]));
  }
}
