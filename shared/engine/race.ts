// The board, and the lanes that race on it. Every change to either goes through here.

import { dealJobs, dropJobs } from "../bots/deliveries.ts";
import type { AskForWall, Saboteur } from "../bots/saboteur.ts";
import { DRIVEN, IMPORTED } from "../strategies/names.ts";
import { type Edit, Grid } from "../world/grid.ts";
import { WAIT } from "../world/rules.ts";
import type { Units } from "../world/units.ts";
import type { Catalog } from "./catalog.ts";
import type { ControllerContext, LaneController } from "./control/controller.ts";
import { JointController } from "./control/joint-controller.ts";
import { StepwiseController } from "./control/stepwise-controller.ts";
import { failure } from "./control/stuck.ts";
import type { RaceEvent, RoundStart } from "./events.ts";
import { Lane } from "./lane.ts";
import { PlannerClient } from "./planner/client.ts";
import { PRIORITY, type Reply } from "./planner/jobs.ts";
import { IDLE, type Round, type Settings, type SimulationState, type Verdict } from "./state.ts";

export interface RaceOptions {
  realTime: boolean;
  catalog: Catalog;
  emit(event: RaceEvent): void;
  deliver(reply: Reply, handle: () => void): void;
}

export class Race implements ControllerContext {
  readonly grid: Grid;
  readonly planner: PlannerClient;
  readonly realTime: boolean;
  readonly catalog: Catalog;
  readonly emit: RaceOptions["emit"];
  /** For each unit, the id of the player who owns it. They are only kept here. */
  readonly owners: (string | null)[];
  turn: number;
  round: Round;
  /** The live lane first. */
  lanes: readonly Lane[];
  settings: Settings;
  /** Edits still to come. */
  script: SimulationState["script"];
  readonly #saboteur: Saboteur | undefined;
  #controllers = new Map<Lane, LaneController>();
  /** What was said of the plan when the state was saved. It stands if the round was over. */
  #savedVerdict: Verdict | undefined;
  /** Whether the round may start a turn late, to give its proof time. */
  #mayDelay: boolean;

  constructor(state: SimulationState, { realTime, catalog, emit, deliver }: RaceOptions) {
    [this.realTime, this.catalog, this.emit] = [realTime, catalog, emit];
    this.grid = Grid.fromRows(state.map, state.settings.moves);
    this.planner = new PlannerClient(this, deliver);
    this.owners = [...state.owners];
    [this.turn, this.settings, this.script] = [state.turn, state.settings, state.script];
    this.round = { number: state.round.round, endless: state.round.endless };
    this.lanes = state.lanes.map((lane) => new Lane(lane));
    this.#saboteur = catalog.extras && new catalog.extras.Saboteur(this, this.#askForWall, state.saboteur);
    this.#savedVerdict = state.verdict;
    this.#mayDelay = this.live.routes.finished;
    this.#assignControllers();
  }

  get live(): Lane {
    return this.lanes[0];
  }

  /** A comparison may leave the live lane out. */
  get liveController(): JointController | undefined {
    return this.live.name === "live" ? (this.#controllers.get(this.live) as JointController) : undefined;
  }

  get verdict(): Verdict {
    const verdict = this.liveController?.verdict() ?? IDLE;
    if (verdict.state === "idle") return this.#savedVerdict ?? verdict;
    // No search saw all of an endless round's legs at once, so the last leg's bound says nothing of the round.
    const rolling = this.round.endless && verdict.state !== "none" && verdict.state !== "planning";
    return rolling ? { ...verdict, state: "rolling" } : verdict;
  }

  step(mayWait: boolean): void {
    const { lanes, live, grid } = this;
    const unproven = live.units.age === 0 && !live.finished && this.liveController?.proving === true;
    const delayed = mayWait && this.realTime && this.#mayDelay && unproven;
    const plays = !delayed && !lanes.every(({ finished, units }) => finished && units.canRest);
    this.#mayDelay = false;
    if (plays && lanes.filter(({ units, blocked }) => dropJobs(units, blocked)).length > 0)
      this.emit({ type: "units" });
    const turns = plays ? lanes.map((lane) => lane.advance(grid)) : [];
    if (delayed) this.script = this.script.map((edit) => ({ ...edit, turn: edit.turn + 1 }));
    else if (!plays) for (const lane of lanes) lane.rest();
    this.turn++;
    const moves = lanes.map(({ units }, at) => turns[at]?.moves ?? new Uint8Array(units.cells.length).fill(WAIT));
    this.emit({ type: "turn", kind: plays ? "play" : delayed ? "delay" : "rest", moves });
    for (const [at, turn] of turns.entries()) this.#controllers.get(lanes[at])?.afterTurn(turn);
    this.planner.dropStale();
    let due = 0;
    while (this.script[due]?.turn <= this.turn) this.edit(this.script[due++]);
    if (due > 0) this.script = this.script.slice(due);
  }

  edit(wanted: Edit): void {
    const edit = this.grid.edit(wanted);
    if (edit.add.length + edit.remove.length === 0) return;
    for (const controller of this.#controllers.values()) controller.replan("edit");
    this.planner.edit(edit);
    this.emit({ type: "edit", edit });
  }

  /**
   * Begins a round, in which every lane has these units: a changed copy of the live lane's. That lane keeps the routes
   * of all but the `changed` ones. With `again`, the round that has yet to play a turn begins afresh instead.
   */
  beginRound(units: Units, start: RoundStart, { again = false } = {}): void {
    const { changed } = start;
    if (!again) this.emit({ type: "roundEnd" });
    const { routes, blocked } = this.live;
    for (const unit of changed) routes.forget(unit);
    if (!again) this.#mayDelay = routes.finished;
    units.restart();
    dealJobs(this.grid, units);
    this.round = { number: this.round.number + (again ? 0 : 1), endless: units.endless };
    this.planner.dropStale();
    this.lanes = this.lanes.filter(({ name }) => name in this.catalog.lanes).map(({ name }) => Lane.from(name, units));
    Object.assign(this.live, { routes, blocked: blocked.difference(new Set(changed)) });
    this.#savedVerdict = undefined;
    this.#assignControllers();
    this.emit({ type: "round", ...start });
  }

  /** Adds a goal to each unit's others in every lane. The round goes on, and has no end that could be planned for. */
  queueGoals(ids: readonly number[], goals: readonly number[], homes: readonly number[]): void {
    for (const { units } of this.lanes) {
      for (const [at, unit] of ids.entries()) if (units.isOnBoard(unit)) units.queue(unit, goals[at], homes[at]);
    }
    this.round.endless = true;
    for (const controller of this.#controllers.values()) controller.replan("order");
    this.emit({ type: "units" });
  }

  /** A lane that is switched on takes over the live lane's units and cost as they stand. One without a strategy stays. */
  setLanes(names: readonly string[]): void {
    const kept = (name: string): Lane =>
      this.lanes.find((lane) => lane.name === name) ?? Lane.from(name, this.live.units);
    this.lanes = [...names.map(kept), ...this.lanes.filter(({ name }) => !(name in this.catalog.lanes))];
    for (const [lane, controller] of this.#controllers) if (!this.lanes.includes(lane)) controller.close();
    this.#assignControllers();
    this.planner.configure();
    this.emit({ type: "units" });
  }

  configure(settings: Settings): void {
    this.settings = settings;
    this.planner.configure();
    for (const controller of this.#controllers.values()) {
      if (controller instanceof StepwiseController) controller.replan("order");
    }
  }

  /** Has each lane ask for what is due. It changes no wall, so observers who come after it miss nothing. */
  serveLanes(): void {
    for (const controller of this.#controllers.values()) controller.serve();
  }

  /** Lets the saboteur move, and then the lanes. */
  serve(): void {
    this.#saboteur?.retreat();
    // Where planning takes no turns, the lanes wait for the saboteur's wall, so that every run is the same.
    if (this.#saboteur?.serve() && !this.realTime) return;
    this.serveLanes();
  }

  /** Without `withRoutes`, plans are left out, and are made again by whoever carries on. */
  save({ withRoutes = false } = {}): SimulationState {
    return {
      turn: this.turn,
      map: this.grid.toRows(),
      settings: this.settings,
      owners: [...this.owners],
      lanes: this.lanes.map((lane) => lane.save({ withRoutes: withRoutes || lane.name === IMPORTED })),
      script: this.script,
      saboteur: this.#saboteur?.save(),
      round: { round: this.round.number, endless: this.round.endless },
      verdict: this.verdict,
    };
  }

  #assignControllers(): void {
    const before = this.#controllers;
    this.#controllers = new Map();
    for (const lane of this.lanes) {
      const controller = before.get(lane) ?? this.#newController(lane);
      if (controller) this.#controllers.set(lane, controller);
    }
  }

  #newController(lane: Lane): LaneController | undefined {
    const { name } = lane;
    const { lanes, extras } = this.catalog;
    const strategy = lanes[name];
    if (strategy) return strategy.stepwise ? new StepwiseController(lane, this) : new JointController(lane, this);
    if (name === IMPORTED && extras) return new extras.PlaybackController(lane, this);
    // It was saved by a program that had the strategy. It stays for its score, until the next round.
    if (name !== DRIVEN && !lane.finished) lane.stuck = failure(lane, `there is no strategy "${name}" here`);
    return undefined;
  }

  readonly #askForWall: AskForWall = (query, done) => {
    const listener = { onReply: ({ answer = {} }: Reply<{ wall?: number }>) => done(answer), onStale: done };
    this.planner.ask<"sabotage">({ kind: "sabotage", ...query, priority: PRIORITY.LANE }, undefined, listener);
  };
}
