// The engine: commands in, turns out. It has no clock and no thread. A game, the command line and a room all drive it.

import * as v from "valibot";
import type { UserStrategies } from "../strategies/user-strategy.ts";
import { Emitter } from "../world/emitter.ts";
import type { Grid, Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { fields, flag, number, read, wholeNumber } from "../world/schema.ts";
import { Announcer, type SimulationEvents } from "./announcer.ts";
import { type Catalog, checkSettings, defaults, userStrategies, withStrategies } from "./catalog.ts";
import { CommandQueue, type QueueOptions } from "./command-queue.ts";
import type { Command, CommandName, Payload, Result } from "./commands.ts";
import type { RaceEvent } from "./events.ts";
import type { OpenPlanner, Reply } from "./planner/jobs.ts";
import { Planner } from "./planner/planner.ts";
import { type PlannerPort, plannerAt } from "./planner/port.ts";
import { Race } from "./race.ts";
import { readSaved, SAVED_FORMAT, SAVED_VERSION, type SavedSimulation } from "./saved.ts";
import { firstState, SETUP_KEYS, type Setup } from "./setup.ts";
import type { SimulationState, Verdict } from "./state.ts";

export interface SimulationSetup extends Setup {
  /** The user's own strategies, by their lanes' names. */
  strategies?: UserStrategies;
}

export interface SimulationOptions {
  /** A worker that has called `servePlanner`. It then does all the planning, and `think` has nothing to do. */
  planner?: PlannerPort;
  /** The export `extras`. In a browser, it brings the other built-in lanes and the saboteur into the bundle. */
  extras?: Catalog;
}

/** How long `think` goes on: for a time, or for an amount of work. With neither, until there is nothing left to plan. */
export interface Budget {
  ms?: number;
  /** Each is about a millisecond. Time limits then count work too, so every machine plays the same match. */
  work?: number;
}

/** A start from a state that has been checked, with the options that a room and `compare` have beyond a game's. */
export class Start {
  readonly state: SimulationState;
  readonly options: HostOptions;

  constructor(state: SimulationState, options: HostOptions) {
    this.state = state;
    this.options = options;
  }
}

export interface HostOptions extends Pick<QueueOptions, "authorize"> {
  catalog: Catalog;
  planner?: OpenPlanner;
  /** Whether turns pass while the planner works. Default true. If not, let it finish before each `step`. */
  realTime?: boolean;
  /** Puts off each command that has waited behind an order, so that many of them do not hold the thread at once. */
  defer?(start: () => void): void;
}

const simulationSetup = fields({ ...SETUP_KEYS, strategies: userStrategies });
const OPTION_KEYS = {
  planner: v.optional(v.custom<PlannerPort>((port) => "postMessage" in Object(port), "a worker or a port")),
  extras: v.optional(
    v.custom<Catalog>((given) => "lanes" in Object(given), "the export of that name"),
    () => defaults.catalog,
  ),
};
const budget = fields({ ms: v.optional(number(0, Infinity), Infinity), work: v.optional(wholeNumber(0)) });
const stepOptions = fields({ mayWait: v.optional(flag, true) });

export class Simulation extends Emitter<SimulationEvents> {
  /** The board and the lanes, for those who keep score, record or publish. It is no part of the stable interface. */
  readonly race: Race;
  readonly #queue: CommandQueue;
  readonly #announcer: Announcer;
  readonly #observers: ((event: RaceEvent) => void)[] = [];
  /** Unless planning is done elsewhere. */
  readonly #planner: Planner | undefined;
  readonly #defer: HostOptions["defer"];
  #deferred = false;

  /** Throws an `InputError` that names the first thing wrong with the setup. */
  constructor(setup: SimulationSetup | Start, options: SimulationOptions = {}) {
    super();
    const { state, options: host } = setup instanceof Start ? setup : startFrom(setup, options);
    const { catalog, realTime = true, authorize } = host;
    this.race = new Race(state, {
      realTime,
      catalog,
      emit: (event) => this.#tell(event),
      deliver: (reply, handle) => this.#takeReply(reply, handle),
    });
    this.#announcer = new Announcer(this.race);
    this.#queue = new CommandQueue(this.race, {
      authorize,
      onRefusal: ({ name }, { message }) => this.#announcer.noteRefusal(name, message),
    });
    this.#defer = host.defer;
    const planner = host.planner ? undefined : new Planner();
    this.#planner = planner;
    this.race.planner.connect(host.planner ?? ((receive) => (planner as Planner).open(receive, catalog)));
    this.race.serveLanes();
  }

  /** Carries on from what `toJSON` gave. Strategies are code, and must be given again. */
  static fromJSON(saved: unknown, options: SimulationOptions & Pick<SimulationSetup, "strategies"> = {}): Simulation {
    const { state, commands, underWay } = readSaved(saved);
    const { strategies, ...rest } = read(
      fields({ ...OPTION_KEYS, strategies: userStrategies }),
      options,
      "the options",
    );
    const host = hostOptions(rest, strategies);
    const simulation = new Simulation(
      new Start({ ...state, settings: checkSettings(host.catalog, state.settings) }, host),
    );
    for (const unit of underWay) simulation.#announcer.underWay.add(unit);
    // They start with the next call, so that their events can be heard.
    for (const command of commands) void simulation.#queue.add(command);
    return simulation;
  }

  get turn(): number {
    return this.race.turn;
  }

  get grid(): Grid {
    return this.race.grid;
  }

  /** The live lane: `[x, y]` by unit id, and null for a unit that is not on the board. */
  get positions(): (Point | null)[] {
    return this.positionsIn("live");
  }

  /** The units that have no way to their goals. */
  get blocked(): number[] {
    return [...this.race.live.blocked].sort((a, b) => a - b);
  }

  /** What can be said of the live lane's plan. */
  get verdict(): Verdict {
    return this.race.verdict;
  }

  /** The commands that have yet to take effect. */
  get pending(): Command[] {
    return this.#queue.pending;
  }

  positionsIn(name: string): (Point | null)[] {
    const { lanes, grid } = this.race;
    const lane = lanes.find((lane) => lane.name === name);
    if (!lane)
      throw new InputError(`there is no lane "${name}"; the lanes are ${lanes.map(({ name }) => name).join(", ")}`);
    return lane.units.cells.map((cell) => (cell < 0 ? null : grid.point(cell)));
  }

  /** Where the live lane's plan has a unit on each turn, from this one on. Empty while it has no plan. */
  route(unit: number): Point[] {
    return (this.race.live.routes.remaining(unit) ?? []).map((cell) => this.grid.point(cell));
  }

  order(order: Payload<"order">): Promise<void> {
    return this.command("order", order);
  }

  stop(units: Payload<"stop">): Promise<void> {
    return this.command("stop", units);
  }

  /** Resolves with the new units' ids. */
  spawn(units: Payload<"spawn">): Promise<number[]> {
    return this.command("spawn", units);
  }

  remove(units: Payload<"remove">): Promise<void> {
    return this.command("remove", units);
  }

  editWalls(edit: Payload<"editWalls">): Promise<void> {
    return this.command("editWalls", edit);
  }

  setLanes(lanes: string[]): Promise<void> {
    return this.command("setLanes", { lanes });
  }

  setDeliveries(on: boolean): Promise<void> {
    return this.command("setDeliveries", { on });
  }

  configure(changes: Payload<"configure">): Promise<void> {
    return this.command("configure", changes);
  }

  /** Any command, by name. It resolves once it has taken effect, or rejects with an `InputError` and changes nothing. */
  command<Name extends CommandName>(name: Name, payload: Payload<Name>, by?: string): Promise<Result<Name>> {
    const isFirst = !this.#queue.ready;
    const answer = this.#queue.add({ name, payload, by });
    if (isFirst && this.#queue.ready) this.#queue.startNext();
    this.#settle();
    return answer as Promise<Result<Name>>;
  }

  /** Plans on this thread. Returns whether there is more to plan. */
  think(limits: Budget = {}): boolean {
    const { ms, work } = read(budget, limits, "the budget");
    if (this.#queue.ready) this.#settle();
    const planner = this.#planner;
    if (!planner) return false;
    if (work === undefined) planner.workFor(ms);
    else if (ms < Infinity) throw new InputError('the budget has both "ms" and "work"; expected one of them');
    else for (let left = work; left > 0 && planner.work({ counted: true }); left--);
    return planner.depth > 0;
  }

  /**
   * Plays one turn in every lane, on the plans at hand. It never waits for the planner, but unless `mayWait` is false, a
   * new round's units may stand for this one turn while their plan is being proven.
   */
  step(options: { mayWait?: boolean } = {}): void {
    this.race.step(read(stepOptions, options, "the options").mayWait);
    this.#settle();
  }

  /** All that is needed to carry on, the running plans and the commands that are waiting included. */
  toJSON(): SavedSimulation {
    const state = this.race.save({ withRoutes: true });
    const underWay = [...this.#announcer.underWay];
    return { format: SAVED_FORMAT, version: SAVED_VERSION, state, commands: this.pending, underWay };
  }

  observe(observer: (event: RaceEvent) => void): void {
    this.#observers.push(observer);
  }

  /** Moves to another planner, after the old one has died, and asks it for all that was left undone. */
  reconnect(planner: OpenPlanner): void {
    this.race.planner.connect(planner);
    this.#settle();
  }

  /** Frees the planner's memory, and refuses the commands that are waiting. */
  close(): void {
    this.#queue.close();
    this.race.planner.close();
  }

  #takeReply({ fault, effort }: Reply, handle: () => void): void {
    handle();
    this.#tell(fault ? { type: "fault", stack: fault } : { type: "work", ms: effort.ms });
    this.#settle();
  }

  #tell(event: RaceEvent): void {
    this.#announcer.note(event);
    for (const observer of this.#observers) observer(event);
  }

  /** Follows every command, turn and reply. */
  #settle(): void {
    const queue = this.#queue;
    if (!this.#defer) while (queue.ready) queue.startNext();
    else if (queue.ready && !this.#deferred) {
      this.#deferred = true;
      this.#defer(() => {
        this.#deferred = false;
        if (queue.ready) queue.startNext();
        this.#settle();
      });
    }
    this.race.serve();
    this.#tell({ type: "settled" });
    this.#announcer.flush((name, value) => this.emit(name, value));
  }
}

function startFrom(setup: SimulationSetup, options: SimulationOptions): Start {
  const { strategies, ...checked } = read(simulationSetup, setup, "the setup");
  const host = hostOptions(read(fields(OPTION_KEYS), options, "the options"), strategies);
  const lanes = ["live", ...(checked.lanes ?? Object.keys(strategies))];
  return new Start(firstState({ ...checked, lanes }, host.catalog), host);
}

function hostOptions(
  { planner, extras }: SimulationOptions & { extras: Catalog },
  strategies: UserStrategies,
): HostOptions {
  return { catalog: withStrategies(extras, strategies), planner: planner && plannerAt(planner) };
}
