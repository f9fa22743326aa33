// Plays a recording back under the rules. It imports no solver, so the page uses it too.

import { Lane, playTurn } from "../../engine/lane.ts";
import { IDLE } from "../../engine/state.ts";
import { IMPORTED } from "../../strategies/names.ts";
import { Grid } from "../../world/grid.ts";
import { InputError } from "../../world/input-error.ts";
import { Units } from "../../world/units.ts";
import { RoundRecord } from "../round.ts";
import type { MatchState, RoundScore, Segment } from "../state.ts";
import { type Recording, ZERO_CODE } from "./recorder.ts";

/** A match at one turn, after that turn's edits and commands. */
export interface Moment {
  turn: number;
  round: number;
  grid: Grid;
  owners: readonly (string | null)[];
  lanes: { name: string; units: Units }[];
}

/** The first and last turns that a recording holds. */
export function spanOf({ segments, state }: Recording): [first: number, last: number] {
  return [segments[0].turn, state.turn];
}

export function momentAt(recording: Recording, turn: number): Moment {
  const [first, last] = spanOf(recording);
  if (!Number.isInteger(turn) || turn < first || turn > last) {
    throw new InputError(`the recording holds turns ${first} to ${last}, not ${turn}`);
  }
  const grid = Grid.fromRows(recording.map, recording.state.settings.moves);
  const at = recording.segments.findLastIndex((segment) => segment.turn <= turn);
  for (const { edits } of recording.segments.slice(0, at)) for (const edit of edits) grid.edit(edit);
  return play(grid, recording.segments[at], turn);
}

/** A state from which a new match carries on. Before the last turn, it begins a round from the live lane's units. */
export function stateAt(recording: Recording, turn: number): MatchState {
  const { state } = recording;
  if (turn === state.turn) return state;
  const { grid, round, owners, lanes } = momentAt(recording, turn);
  const { units } = lanes[0];
  units.restart();
  return {
    ...state,
    turn,
    map: grid.toRows(),
    owners: [...owners],
    lanes: lanes.filter(({ name }) => name !== IMPORTED).map(({ name }) => Lane.from(name, units).save()),
    round: RoundRecord.opening(round + 1, turn, units.save(), {
      endless: units.endless,
      cause: `carried on from turn ${turn}`,
    }),
    saboteur: state.saboteur && { ...state.saboteur, round: 0, nextTurn: turn },
    verdict: IDLE,
    past: state.past.filter((past) => past.round < round),
  };
}

/** The scores of a recording's rounds, oldest first. */
export function scoresOf({ state }: Recording): RoundScore[] {
  const lanes = state.lanes.map((lane) => new Lane(lane));
  return [...state.past, new RoundRecord(state.round).score(lanes, state.verdict)];
}

/** Replays every move, and throws an `InputError` if one breaks a rule or the moves do not lead to the stated scores. */
export function checkRecording(recording: Recording): void {
  const { segments, state } = recording;
  const grid = Grid.fromRows(recording.map, state.settings.moves);
  const end = { turn: state.turn, round: state.round.round, lanes: state.lanes };
  for (const [index, segment] of segments.entries()) {
    const next = segments[index + 1] ?? end;
    const { lanes } = play(grid, segment, next.turn);
    const stated = next.round === segment.round ? undefined : state.past.find(({ round }) => round === segment.round);
    for (const { name, units } of lanes) {
      const later = next.lanes.find((lane) => lane.name === name && lane.troop.age > 0)?.troop;
      const score = stated?.lanes.find(({ lane, state }) => lane === name && state !== "stuck");
      const strays =
        next.round === segment.round && later && units.cells.some((cell, unit) => cell !== later.cells[unit]);
      const cost = score?.cost ?? (index === segments.length - 1 && later ? new Units(later).cost : units.cost);
      if (strays) throw new InputError(`lane ${name}'s moves do not lead to where it is at turn ${next.turn}`);
      if (cost !== units.cost)
        throw new InputError(`lane ${name}'s moves in round ${segment.round} cost ${units.cost}, not ${cost}`);
    }
  }
  if (grid.toRows().some((row, y) => row !== state.map[y]))
    throw new InputError("the edits do not lead to the last board");
}

/** Plays a segment up to a turn, editing the grid as it goes. */
function play(grid: Grid, segment: Segment, until: number): Moment {
  const lanes = segment.lanes.map(({ name, troop }) => ({ name, units: new Units(troop) }));
  let turn = segment.turn;
  let edited = 0;
  const catchUp = (to: number): void => {
    for (const { units } of lanes) units.rest(to - turn);
    turn = to;
    while (segment.edits[edited]?.turn <= to) grid.edit(segment.edits[edited++]);
  };
  for (const frame of segment.frames) {
    if (frame.turn >= until) break;
    catchUp(frame.turn);
    for (const [index, { name, units }] of lanes.entries()) {
      const digits = frame.moves[index];
      const wanted = new Int32Array(units.cells);
      const movers = Math.min(digits.length, wanted.length);
      for (let unit = 0; unit < movers; unit++) wanted[unit] += grid.offsets[digits.charCodeAt(unit) - ZERO_CODE];
      const [unit] = playTurn(grid, units, wanted).held;
      if (unit !== undefined) throw new InputError(`in lane ${name}, unit ${unit} breaks a rule at turn ${turn + 1}`);
    }
    turn++;
  }
  catchUp(until);
  return { turn, round: segment.round, grid, owners: segment.owners, lanes };
}
