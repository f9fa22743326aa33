// Version 0.1.0 could give several units one home, and wrote that into its saves and recordings.
import { findHomes } from "../../engine/homes.ts";
import type { LaneState } from "../../engine/state.ts";
import { Grid } from "../../world/grid.ts";
import { GONE } from "../../world/instance.ts";
import { Units, type UnitsState } from "../../world/units.ts";
import type { MatchState } from "../state.ts";

/** The state with a home of its own for every unit. Of those that share one, all but one get the nearest free cell. */
export function withDistinctHomes(state: MatchState): MatchState {
  const { cells } = state.lanes[0].troop;
  const parted = (units: UnitsState): Units | undefined => partHomes(state, units, cells);
  const lanes = state.lanes.map((lane): LaneState => {
    const units = parted(lane.troop);
    return units ? { ...lane, troop: units.save(), projected: units.cost, stuck: undefined } : lane;
  });
  const start = parted(state.round.start)?.save();
  // The yardsticks were for the old homes.
  const unmeasured = { atOrder: undefined, fromHere: undefined, hindsight: undefined };
  return { ...state, lanes, round: start ? { ...state.round, ...unmeasured, start } : state.round };
}

/** Undefined if no home is shared. Who keeps one goes by the live lane's cells, so that all lanes run the same race. */
function partHomes({ map, settings }: MatchState, state: UnitsState, liveCells: readonly number[]): Units | undefined {
  const { homes } = state;
  const keepers = new Map<number, number>();
  for (const [unit, home] of homes.entries()) {
    if (!keepers.has(home) || liveCells[unit] === home) keepers.set(home, unit);
  }
  const displaced = [...homes.keys()].filter((unit) => homes[unit] !== GONE && keepers.get(homes[unit]) !== unit);
  if (displaced.length === 0) return undefined;
  const wishes = displaced.map((unit) => homes[unit]);
  const units = new Units(state);
  for (const [at, home] of findHomes(Grid.fromRows(map, settings.moves), wishes, new Set(homes), {
    orWall: true,
  }).entries()) {
    const goals = units.goals[displaced[at]];
    units.send(displaced[at], goals.at(-1) === wishes[at] ? goals.with(-1, home) : goals, home);
  }
  return units;
}
