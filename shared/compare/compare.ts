// The library's `compare`: a match in which planning takes no turns.

import { wholeNumber } from "../engine/checks.ts";
import type { MatchEvent } from "../engine/events.ts";
import { findOptimum } from "../engine/planner/optimum.ts";
import { Planner } from "../engine/planner/planner.ts";
import { firstState, type MatchSetup } from "../engine/setup.ts";
import { Grid, type Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import type { Path } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import { toPoints } from "../world/points.ts";
import { WAIT } from "../world/rules.ts";
import { Units } from "../world/units.ts";
import { Match } from "./match.ts";
import type { MatchState, RoundScore, Yardstick } from "./state.ts";

export interface CompareRequest extends MatchSetup {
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
}

export interface CompareResult {
  lanes: Record<string, LaneResult>;
  /** Absent when units have further goals. */
  hindsight?: Yardstick;
  /** The whole scoreboard. */
  score: RoundScore;
}

/** Plays the same orders and edits under several strategies. Throws an `InputError` if the request is invalid. */
export function compare(request: CompareRequest, { onTurn }: CompareOptions = {}): CompareResult {
  const state = firstState(request, { needsLive: false });
  if (request.deliveries && request.turns === undefined)
    throw new InputError('deliveries never end, so "turns" is needed');
  const turns = request.turns === undefined ? Infinity : wholeNumber('"turns"', request.turns, 0, LIMITS.turns);
  const trails = state.lanes.map(({ troop }) => troop.cells.map((cell) => [cell]));
  const planner = new Planner();
  let steps = 0;
  const onEvent = (event: MatchEvent): void => {
    if (event.type === "fault") throw new Error(`a lane's strategy failed: ${event.stack}`);
    if (event.type !== "turn") return;
    for (const [lane, moves] of event.moves.entries())
      steps += extend(trails[lane], moves, match.lanes[lane].troop, event.turn);
    if (steps > LIMITS.planSteps)
      throw new InputError(`the paths pass the limit of ${LIMITS.planSteps} steps; set fewer "turns"`);
  };
  const match = new Match(state, { planner: planner.open, realTime: false, onEvent });
  const over = (): boolean =>
    match.lanes.every(({ troop, stuck }) => troop.allArrived || (stuck && match.nextEventTurn === undefined));
  for (planner.drain(); match.turn < turns && !over(); planner.drain()) {
    match.step();
    onTurn?.(match);
  }

  const arrived = match.lanes.map(({ troop }) => troop.allArrived);
  const further = request.units?.some(({ then }) => then !== undefined) || state.round.endless;
  // A saboteur's walls are known only now, and not at all if they were too many to keep.
  const script = state.settings.saboteur ? match.round.state.edits : state.script;
  const hindsight =
    further || !script
      ? undefined
      : findHindsight(
          { ...state, script },
          match,
          trails.filter((_, lane) => arrived[lane]),
        );
  const score = { ...match.score(), hindsight, cutShort: !over() };
  if (script?.length !== 0) score.edited = true;
  else if (!further) score.atOrder = hindsight;
  const lanes = score.lanes.map(({ lane, cost, replans, expansions, replanMs }, index): [string, LaneResult] => {
    const paths = toPoints(match.grid, trails[index]);
    return [lane, { paths, cost: arrived[index] ? cost : null, replans, expansions, replanMs }];
  });
  return { lanes: Object.fromEntries(lanes), hindsight, score };
}

/** Adds a turn's steps to the trails, with the waits that came before them. Returns how many cells it added. */
function extend(trails: number[][], moves: Uint8Array, troop: Units, turn: number): number {
  let added = 0;
  for (let unit = 0; unit < moves.length; unit++) {
    if (moves[unit] >= WAIT) continue;
    const trail = trails[unit];
    added += turn + 1 - trail.length;
    while (trail.length < turn) trail.push(trail[trail.length - 1]);
    trail.push(troop.cells[unit]);
  }
  return added;
}

function findHindsight({ map, settings, script, round }: MatchState, match: Match, plans: Path[][]): Yardstick {
  const proven = match.round.state.atOrder;
  if (script.length === 0 && proven?.status === "optimal") return proven;
  const troop = new Units(round.start);
  const ids = troop.ids();
  const units = ids.map((unit) => troop.unit(unit));
  const onBoard = plans.map((paths) => ids.map((unit) => paths[unit]));
  const deadline = performance.now() + settings.timeLimitMs;
  let known: Yardstick = { status: "timeout", lowerBound: 0 };
  for (known of findOptimum(Grid.fromRows(map, settings.moves), units, script, settings, onBoard)) {
    if (performance.now() >= deadline) break;
  }
  return known;
}
