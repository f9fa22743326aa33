import type { Saboteur } from "../../bots/saboteur.ts";
import type { Round } from "../../compare/round.ts";
import type { Settings } from "../../compare/state.ts";
import { Yardsticks } from "../../compare/yardsticks.ts";
import { LANE_NAMES, LANES } from "../../strategies/built-in.ts";
import type { Cause } from "../../strategies/strategy.ts";
import type { Edit, Grid } from "../../world/grid.ts";
import { WAIT } from "../../world/rules.ts";
import type { Advance } from "../../world/units.ts";
import { oneOf } from "../checks.ts";
import { DRIVEN, IMPORTED, type Lane } from "../lane.ts";
import type { Answer, Job, OpenPlanner, Reply } from "../planner/jobs.ts";
import { describeStuck } from "../stuck.ts";
import { type Adoption, JointPilot } from "./joint-pilot.ts";
import type { Cockpit, Pilot } from "./pilot.ts";
import { PlannerLine, type Ticket } from "./planner-line.ts";
import { StepwisePilot } from "./stepwise-pilot.ts";

export interface DispatcherOptions {
  planner: OpenPlanner;
  realTime: boolean;
  saboteur: Saboteur;
  afterReply(reply: Reply): void;
  onAdoption(lane: Lane, adoption: Adoption): void;
}

/** Decides which of a match's jobs run when. */
export class Dispatcher implements Cockpit {
  readonly grid: Grid;
  readonly realTime: boolean;
  settings: Settings;
  line: PlannerLine;
  yardsticks: Yardsticks | undefined;
  readonly #options: DispatcherOptions;
  #pilots = new Map<Lane, Pilot>();
  /** Asks for the order that is being worked out. */
  #askOrder: (() => void) | undefined;
  /** The job that is only good for as long as nothing changes. */
  #afterthought: Ticket | undefined;

  constructor(grid: Grid, settings: Settings, options: DispatcherOptions) {
    this.grid = grid;
    this.settings = settings;
    this.realTime = options.realTime;
    this.#options = options;
    this.line = this.#openLine(options.planner);
  }

  /** The pilot of the live lane, which a headless match may be without. */
  get live(): JointPilot | undefined {
    const [first] = this.#pilots.values();
    return first?.lane.name === "live" ? (first as JointPilot) : undefined;
  }

  beginRound(round: Round, lanes: readonly Lane[]): void {
    this.#catchUp();
    this.#pilots.clear();
    this.setLanes(lanes);
    this.yardsticks = this.live && new Yardsticks(round, this.live, this);
  }

  setLanes(lanes: readonly Lane[]): void {
    for (const [lane, pilot] of this.#pilots) if (!lanes.includes(lane)) pilot.interrupt();
    const steered = lanes.filter(({ name }) => name !== IMPORTED && name !== DRIVEN);
    this.#pilots = new Map(steered.map((lane) => [lane, this.#pilots.get(lane) ?? this.#newPilot(lane)]));
  }

  configure(settings: Settings): void {
    this.#catchUp();
    this.settings = settings;
    this.line.configure(settings);
    for (const pilot of this.#pilots.values()) if (pilot instanceof StepwisePilot) pilot.want("order");
  }

  /** Tells every lane that its walls or its goals have changed. */
  wantAll(cause: Cause): void {
    for (const pilot of this.#pilots.values()) pilot.want(cause);
  }

  noteEdit(edit: Edit, counts: boolean): void {
    this.#dropAfterthought();
    this.line.noteEdit(edit);
    this.wantAll("edit");
    if (counts) this.yardsticks?.afterEdit();
  }

  afterTurn(lane: Lane, advance: Advance): void {
    this.#dropAfterthought();
    const pilot = this.#pilots.get(lane);
    if (pilot) pilot.afterTurn(advance);
    else if (lane.name === IMPORTED) this.#watchImported(lane, advance);
  }

  /** An imported plan cannot be changed, so once it is held it only goes on for as long as some unit can. */
  #watchImported(lane: Lane, advance: Advance): void {
    const halted = advance.held.length > 0 && advance.moves.every((move) => move >= WAIT);
    const over = (halted || lane.routes.finished) && !lane.troop.allArrived;
    lane.stuck = over ? (lane.stuck ?? describeStuck(this.grid, lane.troop, "no plan", lane.blocked)) : undefined;
    if (!over) lane.project();
  }

  /** Works out an order ahead of all else. The job is made again if the planner has to be replaced. */
  order(makeJob: () => Job<"order">, handle: (job: Job<"order">, reply: Reply<"order">) => void): void {
    this.#askOrder = () => {
      this.#dropAfterthought();
      if (this.line.behind) this.#catchUp();
      this.live?.interrupt();
      const job = makeJob();
      this.line.ask<"order">(job, (reply) => {
        this.#askOrder = undefined;
        handle(job, reply);
      });
    };
    this.#askOrder();
  }

  /** Works out an order again. The answer is dropped if a move, an edit or a command comes first. */
  whileUnchanged(job: Job<"order">, handle: (answer: Answer<"order">) => void): void {
    const ticket = this.line.ask<"order">(job, ({ answer }) => {
      if (ticket === this.#afterthought && answer) handle(answer);
    });
    this.#afterthought = ticket;
  }

  /** Starts whatever jobs are wanted and may run. */
  serve(): void {
    const ordering = this.#askOrder !== undefined;
    if (this.line.behind) {
      // Were each edit to cancel the live lane's search, someone painting walls could keep it from ever answering.
      if (ordering || this.live?.waiting) return;
      this.#catchUp();
    }
    // Where planning takes no turns, the lanes wait for the saboteur's wall, so that every run is the same.
    if (this.#options.saboteur.serve(this.line) && !this.realTime) return;
    for (const pilot of this.#pilots.values()) if (!ordering || pilot !== this.live) pilot.serve();
    this.yardsticks?.serve();
  }

  /** Moves to another planner, and asks it for all that the old one left undone. */
  reconnect(planner: OpenPlanner): void {
    this.#catchUp();
    this.line.close();
    this.line = this.#openLine(planner);
    this.configure(this.settings);
    this.#askOrder?.();
    this.serve();
  }

  #openLine(planner: OpenPlanner): PlannerLine {
    return new PlannerLine(planner, this.grid, this.settings, (reply) => {
      this.serve();
      this.#options.afterReply(reply);
    });
  }

  #dropAfterthought(): void {
    this.#afterthought?.cancel();
    this.#afterthought = undefined;
  }

  #catchUp(): void {
    this.#dropAfterthought();
    for (const pilot of this.#pilots.values()) pilot.interrupt();
    this.yardsticks?.interrupt();
    this.line.catchUp();
  }

  #newPilot(lane: Lane): Pilot {
    if (LANES[oneOf("lanes", lane.name, LANE_NAMES)].stepwise) return new StepwisePilot(lane, this);
    const pilot = new JointPilot(lane, this);
    pilot.onAdoption = (adoption) => {
      if (pilot === this.live) this.yardsticks?.afterAdoption(adoption);
      this.#options.onAdoption(lane, adoption);
    };
    return pilot;
  }
}
