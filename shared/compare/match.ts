// The simulation: commands in, turns and scores out. It has no clock, and runs both the room and the command line.

import { dealJobs, newPool } from "../bots/deliveries.ts";
import { Saboteur } from "../bots/saboteur.ts";
import { CommandQueue } from "../engine/command-queue.ts";
import { checkRoomInQueue, countOf, readUnits, remove, spawn, stop } from "../engine/commands.ts";
import { Dispatcher } from "../engine/dispatch/dispatcher.ts";
import type { MatchEvent } from "../engine/events.ts";
import { withDistinctHomes } from "../engine/homes.ts";
import { IMPORTED, Lane } from "../engine/lane.ts";
import { orderJob } from "../engine/order-job.ts";
import { type Answer, type Job, type OpenPlanner, PRIORITY } from "../engine/planner/jobs.ts";
import { readCells, readChanges, readLanes, type SettingChanges } from "../engine/setup.ts";
import type { LaneName } from "../strategies/built-in.ts";
import { type Edit, Grid, type Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE } from "../world/instance.ts";
import { WAIT } from "../world/rules.ts";
import { Units } from "../world/units.ts";
import { type Ending, Ledger } from "./past-rounds.ts";
import { Recorder, type Recording } from "./recording/recorder.ts";
import { IDLE, Round } from "./round.ts";
import { sumRounds } from "./scores.ts";
import type { MatchState, RoundScore, Settings, Total, Verdict } from "./state.ts";
import type { OptimumRoutes } from "./yardsticks.ts";

export interface MatchOptions {
  planner: OpenPlanner;
  /** Whether turns pass while the planner works. Default true. If not, drain the planner before each `step`. */
  realTime?: boolean;
  onEvent?: (event: MatchEvent) => void;
}

export class Match {
  turn: number;
  readonly grid: Grid;
  /** For each unit, the id of the player who owns it. The match only keeps them. */
  readonly owners: (string | null)[];
  /** The live lane first. */
  lanes: readonly Lane[];
  round: Round;
  readonly ledger: Ledger;
  readonly saboteur: Saboteur;
  #script: MatchState["script"];
  /** What was said of the plan when the match was saved. It stands if the round was over. */
  #savedVerdict: Verdict | undefined;
  #mayPause = true;
  readonly #dispatcher: Dispatcher;
  readonly #commands = new CommandQueue();
  readonly #recorder: Recorder;
  readonly #emit: (event: MatchEvent) => void;

  /** Starts from a state, or carries on from the end of a recording. */
  constructor(from: MatchState | Recording, { planner, realTime = true, onEvent = () => {} }: MatchOptions) {
    const saved = "state" in from ? from.state : from;
    this.grid = Grid.fromRows(saved.map, saved.settings.moves);
    const state = withDistinctHomes(this.grid, saved);
    this.turn = state.turn;
    this.owners = [...state.owners];
    this.lanes = state.lanes.map((lane) => new Lane(lane));
    this.round = new Round(new Round(state.round).save());
    this.ledger = new Ledger(state.past, state.earlier);
    this.saboteur = new Saboteur(this, state.saboteur);
    this.#script = state.script;
    this.#savedVerdict = state.verdict;
    this.#emit = onEvent;
    this.#recorder = new Recorder(from.map, "state" in from ? from.segments : []);
    this.#dispatcher = new Dispatcher(this.grid, state.settings, {
      planner,
      realTime,
      saboteur: this.saboteur,
      onAdoption: (lane, { situation, changes }) =>
        onEvent({ type: "plan", lane: lane.name, cause: situation.cause, turn: situation.turn, changes }),
      afterReply: ({ fault, effort }) => {
        if (this.saboteur.mustRetreat) this.#settle();
        this.round.observe(this.lanes);
        onEvent(fault ? { type: "fault", stack: fault } : { type: "work", ms: effort.ms });
      },
    });
    this.#dispatcher.beginRound(this.round, this.lanes);
    this.#cut();
    this.#settle();
  }

  get live(): Lane {
    return this.lanes[0];
  }

  get settings(): Settings {
    return this.#dispatcher.settings;
  }

  /** The turn of the next scripted edit. */
  get nextEventTurn(): number | undefined {
    return this.#script[0]?.turn;
  }

  get optimumRoutes(): OptimumRoutes | undefined {
    return this.#dispatcher.yardsticks?.optimumRoutes;
  }

  score(): RoundScore {
    return this.round.score(this.lanes, this.#verdict());
  }

  /** Each lane's sums over all rounds, this one included. */
  totals(): Total[] {
    const score = this.score();
    const begun = score.lanes.some(({ projected }) => projected > 0);
    return sumRounds(begun ? [...this.ledger.past, score] : this.ledger.past, this.ledger.earlier);
  }

  /**
   * Plays one turn in every lane, on the plans at hand. It never waits for the planner, but unless `mayWait` is false, a
   * new round's units may stand for this one turn while their plan is being proven.
   */
  step({ mayWait = true } = {}): void {
    const paused = mayWait && this.#waitsForProof();
    const still = paused || this.lanes.every(({ finished, troop }) => finished && troop.canRest);
    this.#mayPause = false;
    if (!still) this.#dropBlockedJobs();
    const advances = still ? [] : this.lanes.map((lane) => lane.advance(this.grid));
    if (!still)
      this.#recorder.noteMoves(
        this.turn,
        advances.map(({ moves }) => moves),
      );
    else if (!paused) for (const { troop } of this.lanes) troop.rest(1);
    this.turn++;
    if (paused) {
      this.round.state.startTurn++;
      this.#script = this.#script.map((edit) => ({ ...edit, turn: edit.turn + 1 }));
    }
    if (paused || this.#recorder.full) this.#cut();
    const moves = this.lanes.map(
      ({ troop }, lane) => advances[lane]?.moves ?? new Uint8Array(troop.cells.length).fill(WAIT),
    );
    this.#emit({ type: "turn", turn: this.turn, moves });
    for (const [lane, advance] of advances.entries()) this.#dispatcher.afterTurn(this.lanes[lane], advance);
    const due = this.#script.findIndex(({ turn }) => turn > this.turn);
    if (due !== 0) {
      for (const edit of due < 0 ? this.#script : this.#script.slice(0, due)) this.#edit(edit);
      this.#script = due < 0 ? [] : this.#script.slice(due);
    }
    this.#settle();
  }

  editWalls({ add, remove }: { add?: readonly Point[]; remove?: readonly Point[] }): void {
    this.#edit({ add: readCells(this.grid, add, '"add"'), remove: readCells(this.grid, remove, '"remove"') });
    this.#settle();
  }

  /** Resolves with the new units' ids. */
  spawn(cells: readonly Point[], { period = 1, by }: { period?: number; by?: string } = {}): Promise<number[]> {
    return this.#roster(by, () => {
      const units = spawn(this.grid, this.live.troop, cells, period);
      for (const unit of units) this.owners[unit] = by ?? null;
      return { units, cause: `spawn of ${countOf(units)}` };
    });
  }

  remove(ids: readonly number[], { by }: { by?: string } = {}): Promise<number[]> {
    return this.#roster(by, () => {
      const units = readUnits(this.live.troop, ids);
      remove(this.live.troop, units);
      for (const unit of units) this.owners[unit] = null;
      return { units, cause: `removal of ${countOf(units)}` };
    });
  }

  stop(ids: readonly number[], { by }: { by?: string } = {}): Promise<number[]> {
    return this.#roster(by, () => {
      const units = readUnits(this.live.troop, ids);
      stop(this.grid, this.live.troop, units);
      return { units, cause: `stop of ${countOf(units)}` };
    });
  }

  setDeliveries(on: boolean, { by }: { by?: string } = {}): Promise<number[]> {
    return this.#roster(by, () => {
      const { troop } = this.live;
      const units = [...(troop.pool?.carriers ?? [])];
      stop(this.grid, troop, units);
      troop.pool = on ? newPool(this.settings.seed) : undefined;
      return { units, cause: `deliveries ${on ? "on" : "off"}` };
    });
  }

  /** Sends units to a target, or with `queue` adds it to their goals. Rejects with an `InputError` if it cannot be done. */
  order(
    ids: readonly number[],
    point: Point,
    { queue = false, by }: { queue?: boolean; by?: string } = {},
  ): Promise<void> {
    return this.#commands.run((finish) => {
      const { troop } = this.live;
      const units = readUnits(troop, ids);
      const target = this.grid.floorAt(point, "the target");
      const queued = queue && units.some((unit) => !troop.hasArrived(unit));
      if (queued) checkRoomInQueue(this.lanes, units);
      this.#dispatcher.order(
        () => orderJob(this.live, units, target, queued),
        (job, { answer, refusal }) =>
          finish(() => {
            if (!answer) throw new InputError(refusal ?? "the planner failed on this order");
            if (queued) this.#queueGoals(job, answer);
            else this.#takeOrder(job, answer, by);
            if (!queued && answer.improvable) this.#reconsider(units, target, by);
          }),
      );
    });
  }

  /** A lane that is switched on takes over the live lane's units and cost as they stand. */
  setLanes(names: readonly LaneName[]): void {
    const kept = (name: string): Lane =>
      this.lanes.find((lane) => lane.name === name) ?? Lane.from(name, this.live.troop);
    this.lanes = [...readLanes(names, true).map(kept), ...this.lanes.filter(({ name }) => name === IMPORTED)];
    this.#dispatcher.setLanes(this.lanes);
    this.#announceUnits();
  }

  /** Changes what the local lanes see, the weights or the saboteur, which takes its walls along when it goes. */
  configure(changes: SettingChanges): void {
    this.#dispatcher.configure({ ...this.settings, ...readChanges(changes) });
    this.#settle();
  }

  /** Moves to another planner, after the old one has died. */
  reconnect(planner: OpenPlanner): void {
    this.ledger.reconnect();
    this.#dispatcher.reconnect(planner);
    this.#settle();
  }

  close(): void {
    this.#dispatcher.line.close();
    this.#commands.refuseAll("the match has ended");
  }

  /** All that is needed to carry on. Plans are left out, and made again. */
  save(): MatchState {
    return {
      turn: this.turn,
      map: this.grid.toRows(),
      settings: this.settings,
      owners: [...this.owners],
      lanes: this.lanes.map((lane) => lane.save()),
      script: this.#script,
      saboteur: this.saboteur.save(),
      round: this.round.save(),
      verdict: this.#verdict(),
      past: [...this.ledger.past],
      earlier: [...this.ledger.earlier],
    };
  }

  recording(): Recording {
    return this.#recorder.recording(this.save());
  }

  #verdict(): Verdict {
    const verdict = this.#dispatcher.live?.verdict() ?? IDLE;
    if (verdict.state === "idle") return this.#savedVerdict ?? verdict;
    // No search saw all of an endless round's legs at once, so the last leg's bound says nothing of the round.
    const rolling = this.round.state.endless && verdict.state !== "none" && verdict.state !== "planning";
    return rolling ? { ...verdict, state: "rolling" } : verdict;
  }

  /** A round in which nobody else is walking starts a turn late, in all lanes alike, if its proof needs the time. */
  #waitsForProof(): boolean {
    const { realTime, live } = this.#dispatcher;
    return realTime && this.#mayPause && this.live.troop.age === 0 && !this.live.finished && live?.proving === true;
  }

  /** A unit that a wall has cut off from its delivery takes another. */
  #dropBlockedJobs(): void {
    let dropped = false;
    for (const { troop, blocked } of this.lanes) {
      for (const unit of troop.pool?.carriers.intersection(blocked) ?? []) {
        troop.send(unit, [], troop.homes[unit]);
        dropped = true;
      }
    }
    if (dropped) this.#cut();
  }

  #edit(wanted: Edit): void {
    const edit = this.grid.edit(wanted);
    if (edit.add.length + edit.remove.length === 0) return;
    this.#recorder.noteEdit(this.turn, edit);
    if (this.#recorder.full) this.#cut();
    this.#dispatcher.noteEdit(edit, this.round.noteEdit(edit, this.lanes));
    this.#emit({ type: "edit", edit });
  }

  /** Runs a command that changes the live lane's units at once, and so begins a round. */
  #roster(by: string | undefined, change: () => { units: number[]; cause: string }): Promise<number[]> {
    return this.#commands.now(() => {
      const ending = this.#ending();
      const { units, cause } = change();
      this.#beginRound(ending, units, cause, by);
      this.#announceUnits();
      return units;
    });
  }

  /** The round as it stands, before a command changes the live lane. */
  #ending(): Ending {
    return {
      score: this.score(),
      underWay: this.lanes
        .filter(({ finished }) => !finished)
        .map(({ name, troop }) => ({ name, troop: new Units(troop) })),
    };
  }

  #beginRound(ending: Ending, changed: readonly number[], cause: string, by?: string): void {
    const { troop, routes, blocked } = this.live;
    for (const unit of changed) routes.set(unit, undefined);
    troop.restart();
    dealJobs(this.grid, troop);
    this.lanes = this.lanes.filter(({ name }) => name !== IMPORTED).map(({ name }) => Lane.from(name, troop));
    Object.assign(this.live, { routes, blocked });
    this.round = new Round(Round.opening(this.round.state.round + 1, this.turn, troop, cause, by));
    this.#mayPause = routes.finished;
    this.#savedVerdict = undefined;
    this.#dispatcher.beginRound(this.round, this.lanes);
    this.ledger.close(ending, this.#dispatcher.line);
  }

  #takeOrder({ situation, ordered }: Job<"order">, { goals, plan }: Answer<"order">, by?: string): void {
    const ending = this.#ending();
    const { troop } = this.live;
    const turns = troop.age - situation.turn;
    const units = ordered.map((index) => situation.ids[index]);
    for (const [index, unit] of units.entries()) {
      if (troop.isOnBoard(unit)) troop.send(unit, [goals[index]], this.#homeAt(goals[index]));
    }
    this.#beginRound(ending, units, `order of ${countOf(units)}`, by);
    if (plan) this.#dispatcher.live?.follow(situation, plan, turns);
    this.#announceUnits();
  }

  /** Shares out a hasty order's goals again, with queueing counted. The round starts afresh if nobody has moved by then. */
  #reconsider(units: readonly number[], target: number, by?: string): void {
    const job = { ...orderJob(this.live, units, target, false), hasty: false, priority: PRIORITY.LANE };
    this.#dispatcher.whileUnchanged(job, (answer) => {
      const mayPause = this.#mayPause;
      this.round.state.round--;
      this.#takeOrder(job, answer, by);
      this.#mayPause = mayPause;
    });
  }

  #queueGoals({ situation, ordered }: Job<"order">, { goals }: Answer<"order">): void {
    for (const { troop } of this.lanes) {
      for (const [index, place] of ordered.entries()) {
        const unit = situation.ids[place];
        if (troop.isOnBoard(unit)) troop.queue(unit, goals[index], this.#homeAt(goals[index]));
      }
    }
    Object.assign(this.round.state, { endless: true, chart: {}, edits: undefined });
    this.#dispatcher.wantAll("order");
    this.#announceUnits();
  }

  #homeAt(goal: number): number {
    return this.settings.arrival === "vanish" ? GONE : goal;
  }

  #announceUnits(): void {
    this.#cut();
    this.#emit({ type: "units" });
    this.#settle();
  }

  #cut(): void {
    const lanes = this.lanes.map(({ name, troop }) => ({ name, troop: troop.save() }));
    this.#recorder.cut({ turn: this.turn, round: this.round.state.round, owners: [...this.owners], lanes });
  }

  #settle(): void {
    this.#edit({ add: [], remove: this.saboteur.surrender() });
    this.#dispatcher.serve();
    this.round.observe(this.lanes);
  }
}
