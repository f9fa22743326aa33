// A simulation with its scores and its recording. They watch it, and never steer it.
import type { RaceEvent } from "../engine/events.ts";
import type { Race } from "../engine/race.ts";
import { type HostOptions, Simulation, Start } from "../engine/simulation.ts";
import type { SimulationState } from "../engine/state.ts";
import { PastRounds } from "./past-rounds.ts";
import { Recorder, type Recording } from "./recording/recorder.ts";
import { withDistinctHomes } from "./recording/shared-homes.ts";
import { RoundRecord } from "./round.ts";
import { sumRounds } from "./scores.ts";
import type { MatchState, RoundScore, Total } from "./state.ts";
import { type OptimumRoutes, Yardsticks } from "./yardsticks.ts";

/** The state of a match that begins with a simulation's first. */
export function firstMatchState(state: SimulationState): MatchState {
  const round = RoundRecord.opening(1, 0, state.lanes[0].troop, { endless: state.round.endless, cause: "start" });
  return { ...state, round, past: [], earlier: [] };
}

export class Match {
  readonly simulation: Simulation;
  readonly race: Race;
  readonly history: PastRounds;
  round: RoundRecord;
  #yardsticks: Yardsticks;
  readonly #recorder: Recorder;

  /** Starts from a state, or carries on from the end of a recording. */
  constructor(from: MatchState | Recording, options: HostOptions) {
    const state = withDistinctHomes("state" in from ? from.state : from);
    this.simulation = new Simulation(new Start(state, options));
    this.race = this.simulation.race;
    this.round = new RoundRecord(state.round);
    this.history = new PastRounds(state.past, state.earlier);
    this.#yardsticks = new Yardsticks(this.race, this.round.state);
    this.#recorder = new Recorder(from.map, "state" in from ? from.segments : []);
    this.#cut();
    this.#note({ type: "settled" });
    this.simulation.observe((event) => this.#note(event));
  }

  get turn(): number {
    return this.race.turn;
  }

  get optimumRoutes(): OptimumRoutes | undefined {
    return this.#yardsticks.optimumRoutes;
  }

  score(): RoundScore {
    return this.round.score(this.race.lanes, this.race.verdict);
  }

  /** Each lane's sums over all rounds, this one included. */
  totals(): Total[] {
    const { past, earlier } = this.history;
    const score = this.score();
    return sumRounds(score.lanes.some(({ projected }) => projected > 0) ? [...past, score] : past, earlier);
  }

  /** All that is needed to carry on. Plans are left out, and made again. */
  save(): MatchState {
    const { past, earlier } = this.history;
    return { ...this.race.save(), round: this.round.save(), past: [...past], earlier: [...earlier] };
  }

  recording(): Recording {
    return this.#recorder.recording(this.save());
  }

  #note(event: RaceEvent): void {
    const { race, round } = this;
    const recorder = this.#recorder;
    switch (event.type) {
      case "turn":
        if (event.kind === "play") recorder.noteMoves(race.turn - 1, event.moves);
        if (event.kind === "delay") round.state.startTurn++;
        if (event.kind === "delay" || recorder.full) this.#cut();
        return;
      case "edit":
        recorder.noteEdit(race.turn, event.edit);
        if (recorder.full) this.#cut();
        if (round.noteEdit(event.edit, race.lanes)) this.#yardsticks.afterEdit();
        return;
      case "roundEnd":
        this.history.add(this.score(), race);
        return;
      case "round": {
        const about = { endless: race.round.endless, cause: event.cause, by: event.by };
        this.round = new RoundRecord(RoundRecord.opening(race.round.number, race.turn, race.live.units.save(), about));
        this.#yardsticks = new Yardsticks(race, this.round.state);
        this.#cut();
        return;
      }
      case "units":
        if (race.round.endless && !round.state.endless) round.becomeEndless();
        this.#cut();
        return;
      case "plan":
        if (event.lane === race.live) this.#yardsticks.afterPlan(event);
        return;
      case "settled":
        round.observe(race.lanes);
        this.#yardsticks.serve();
    }
  }

  /** Begins a segment of the recording. */
  #cut(): void {
    const { turn, round, owners, lanes } = this.race;
    const saved = lanes.map(({ name, units }) => ({ name, troop: units.save() }));
    this.#recorder.cut({ turn, round: round.number, owners: [...owners], lanes: saved });
  }
}
