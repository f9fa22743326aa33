// Matches on a planner in the same thread, which a test works by hand.

import { firstMatchState, Match } from "../../shared/compare/match.ts";
import { extras } from "../../shared/engine/extras.ts";
import { Planner } from "../../shared/engine/planner/planner.ts";
import { firstState, SETUP_KEYS } from "../../shared/engine/setup.ts";
import { DEFAULT_LANES } from "../../shared/strategies/built-in.ts";
import { fields, read } from "../../shared/world/schema.ts";
import { drawn } from "./instances.ts";

/** A setup drawn as for `drawn`. A unit without a capital has no order. */
export function drawnSetup(rows: string[], options = {}) {
  const { grid, units } = drawn(rows);
  const toUnit = ({ start, goal }) => ({
    start: grid.point(start),
    goal: start === goal ? undefined : grid.point(goal),
  });
  return { map: grid.toRows(), units: units.map(toUnit), ...options };
}

/** The state that a room starts a setup with. */
export function stateOf(given) {
  const setup = read(fields(SETUP_KEYS), given);
  return firstMatchState(firstState({ ...setup, lanes: ["live", ...(setup.lanes ?? DEFAULT_LANES)] }, extras));
}

/** `from` is a setup, a saved state or a recording. Messages are cloned, as they are on their way to a thread. */
export function openMatch(from) {
  const planner = new Planner();
  const events = [];
  const sent = [];
  const replies = [];
  const open = (receive) => {
    const send = planner.open((reply) => {
      replies.push(reply);
      receive(structuredClone(reply));
    }, extras);
    return (message) => {
      sent.push(message);
      send(structuredClone(message));
    };
  };
  const match = new Match("state" in from || "round" in from ? from : stateOf(from), {
    catalog: extras,
    planner: open,
  });
  const { simulation, race } = match;
  simulation.observe((event) => {
    if (event.type === "fault") throw new Error(event.stack);
    events.push(event);
  });
  return {
    match,
    simulation,
    race,
    planner,
    open,
    events,
    sent,
    replies,
    /** Lets the planner finish, and gives the command's outcome. */
    settled(command) {
      planner.workFor();
      return command;
    },
    /** Has the planner work, a slice or so at a time, until something holds. */
    workUntil(holds) {
      while (!holds())
        if (!planner.work({ counted: true, ms: 0 })) throw new Error("the planner has nothing left to do");
    },
    play(turns: number) {
      for (let turn = 0; turn < turns; turn++) {
        planner.workFor();
        simulation.step();
      }
      planner.workFor();
    },
    positions: (lane = 0) => simulation.positionsIn(race.lanes[lane].name),
    lane: (name: string) => match.score().lanes.find(({ lane }) => lane === name),
  };
}
