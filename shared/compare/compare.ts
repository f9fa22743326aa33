// The library's `compare`: a match in which planning takes no turns.

import * as v from "valibot";
import { userStrategies, withStrategies } from "../engine/catalog.ts";
import { extras } from "../engine/extras.ts";
import { findOptimum } from "../engine/planner/optimum.ts";
import { Planner } from "../engine/planner/planner.ts";
import { firstState, SETUP_KEYS } from "../engine/setup.ts";
import type { SimulationSetup } from "../engine/simulation.ts";
import { DEFAULT_LANES } from "../strategies/built-in.ts";
import { Grid, type Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import type { Path } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import { toPoints } from "../world/points.ts";
import { withId } from "../world/problem.ts";
import { WAIT } from "../world/rules.ts";
import { fields, read, wholeNumber } from "../world/schema.ts";
import { Units } from "../world/units.ts";
import { firstMatchState, Match } from "./match.ts";
import type { MatchState, RoundScore, Yardstick } from "./state.ts";

export interface CompareRequest extends SimulationSetup {
  /** Stop after this many turns. Delivery mode needs it. */
  turns?: number;
}

export interface CompareOptions {
  /** Called after every turn. */
  onTurn?: (match: Match) => void;
}

export interface LaneResult {
  /** `paths[unit][turn]`, ending on the unit's last move. */
  paths: Point[][];
  /** Null if a unit never arrived. */
  cost: number | null;
  replans: number;
  expansions: number;
  /** The lane's own planning after its first plan. */
  replanMs: number;
  /** Why a user's strategy failed, if it did. */
  error?: string;
}

export interface CompareResult {
  id?: unknown;
  lanes: Record<string, LaneResult>;
  /** Absent when units have further goals. */
  hindsight?: Yardstick;
  /** The whole scoreboard. */
  score: RoundScore;
}

const compareRequest = fields({
  ...SETUP_KEYS,
  strategies: userStrategies,
  turns: v.optional(wholeNumber(0, LIMITS.turns)),
});

/** Plays the same orders and edits under several strategies. Throws an `InputError` if the request is invalid. */
export function compare(request: CompareRequest, options?: CompareOptions): CompareResult {
  const planner = new Planner();
  const match = play(request, planner, options);
  for (;;) {
    const { done, value } = match.next();
    if (done) return value;
    planner.refuseWaiting("the strategy answered with a promise, which needs compareAsync");
  }
}

/** As `compare`, for strategies that answer with promises. */
export async function compareAsync(request: CompareRequest, options?: CompareOptions): Promise<CompareResult> {
  const match = play(request, new Planner(), options);
  for (;;) {
    const { done, value } = match.next();
    if (done) return value;
    await value;
  }
}

/** Yields whenever all that is left to plan is waiting for a user's strategy. */
function* play(
  request: CompareRequest,
  planner: Planner,
  { onTurn }: CompareOptions = {},
): Generator<Promise<void>, CompareResult> {
  const { strategies, turns = Infinity, ...setup } = read(compareRequest, request, "the request");
  if (setup.deliveries && turns === Infinity) throw new InputError('deliveries never end, so "turns" is needed');
  const lanes = setup.lanes ?? [...DEFAULT_LANES, ...Object.keys(strategies)];
  const catalog = withStrategies(extras, strategies);
  const state = firstMatchState(firstState({ ...setup, lanes }, catalog));
  const match = new Match(state, { catalog, planner: (receive) => planner.open(receive, catalog), realTime: false });
  const { simulation, race } = match;
  const trails = state.lanes.map(({ troop }) => troop.cells.map((cell) => [cell]));
  let steps = 0;
  simulation.observe((event) => {
    if (event.type === "fault") throw new Error(`a lane's strategy failed: ${event.stack}`);
    if (event.type !== "turn") return;
    for (const [at, moves] of event.moves.entries())
      steps += extend(trails[at], moves, race.lanes[at].units, race.turn);
    if (steps > LIMITS.planSteps) {
      throw new InputError(`the paths pass the limit of ${LIMITS.planSteps} steps; set fewer "turns"`);
    }
  });
  const isOver = (): boolean =>
    race.lanes.every(
      ({ units, stuck }) => units.allArrived || (stuck && (stuck.kind === "failed" || race.script.length === 0)),
    );
  for (;;) {
    planner.workFor();
    const { waking } = planner;
    if (waking) yield waking;
    else if (race.turn >= turns || isOver()) break;
    else {
      simulation.step();
      onTurn?.(match);
    }
  }
  const further = setup.units.some(({ then }) => then !== undefined) || state.round.endless;
  return withId(request, resultOf(match, state, trails, { further, cutShort: !isOver() }));
}

function resultOf(
  match: Match,
  first: MatchState,
  trails: number[][][],
  { further, cutShort }: { further: boolean; cutShort: boolean },
): CompareResult {
  const arrived = match.race.lanes.map(({ units }) => units.allArrived);
  // A saboteur's walls are known only now, and not at all if they were too many to keep.
  const script = first.settings.saboteur ? match.round.state.edits : first.script;
  const plans = trails.filter((_, lane) => arrived[lane]);
  const hindsight = further || !script ? undefined : findHindsight({ ...first, script }, match, plans);
  const score = { ...match.score(), hindsight, cutShort };
  if (script?.length !== 0) score.edited = true;
  else if (!further) score.atOrder = hindsight;
  const lanes = score.lanes.map(({ lane, cost, replans, expansions, replanMs, stuck }, at): [string, LaneResult] => {
    const paths = toPoints(match.race.grid, trails[at]);
    const failure = stuck?.kind === "failed" && { error: stuck.why };
    return [lane, { paths, cost: arrived[at] ? cost : null, replans, expansions, replanMs, ...failure }];
  });
  return { lanes: Object.fromEntries(lanes), hindsight, score };
}

/** Adds a turn's steps to the trails, with the waits that came before them. Returns how many cells it added. */
function extend(trails: number[][], moves: Uint8Array, units: Units, turn: number): number {
  let added = 0;
  for (let unit = 0; unit < moves.length; unit++) {
    if (moves[unit] >= WAIT) continue;
    const trail = trails[unit];
    added += turn + 1 - trail.length;
    while (trail.length < turn) trail.push(trail[trail.length - 1]);
    trail.push(units.cells[unit]);
  }
  return added;
}

function findHindsight({ map, settings, script, round }: MatchState, match: Match, plans: Path[][]): Yardstick {
  const proven = match.round.state.atOrder;
  if (script.length === 0 && proven?.status === "optimal") return proven;
  const deadline = performance.now() + settings.timeLimitMs;
  let known: Yardstick = { status: "timeout", lowerBound: 0 };
  for (known of findOptimum(Grid.fromRows(map, settings.moves), new Units(round.start), script, settings, plans)) {
    if (performance.now() >= deadline) break;
  }
  return known;
}
