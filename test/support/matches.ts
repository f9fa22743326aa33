// Matches on a planner in the same thread, which a test works by hand.
import { Match } from "../../shared/compare/match.ts";
import { Planner } from "../../shared/engine/planner/planner.ts";
import { firstState } from "../../shared/engine/setup.ts";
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

/** `from` is a setup, a saved state or a recording. Messages are cloned, as they are on their way to a thread. */
export function openMatch(from) {
  const planner = new Planner();
  const events = [];
  const open = (receive) => {
    const send = planner.open((reply) => receive(structuredClone(reply)));
    return (message) => send(structuredClone(message));
  };
  const onEvent = (event) => {
    if (event.type === "fault") throw new Error(event.stack);
    events.push(event);
  };
  const match = new Match("state" in from || "round" in from ? from : firstState(from), { planner: open, onEvent });
  return {
    match,
    planner,
    events,
    /** Lets the planner finish, and gives the command's outcome. */
    settled(command) {
      planner.drain();
      return command;
    },
    play(turns: number) {
      for (let turn = 0; turn < turns; turn++) {
        planner.drain();
        match.step();
      }
      planner.drain();
    },
    positions: (lane = 0) => match.lanes[lane].troop.cells.map((cell) => (cell < 0 ? null : match.grid.point(cell))),
    lane: (name: string) => match.score().lanes.find(({ lane }) => lane === name),
  };
}
