import { expect, it } from "vitest";
import { readRecording } from "../../shared/compare/recording/read-recording.ts";
import { checkRecording } from "../../shared/compare/recording/replay.ts";
import { drawnSetup, openMatch, stateOf } from "../support/matches.ts";

/** A first state in which unit 0 is bound for unit 1's home, as version 0.1.0 could leave it. */
function sharingHome(rows) {
  const state = stateOf(drawnSetup(rows));
  for (const troop of [state.round.start, ...state.lanes.map(({ troop }) => troop)]) {
    [troop.goals[0], troop.homes[0], troop.arrivedAt[0]] = [[troop.homes[1]], troop.homes[1], -1];
  }
  return state;
}

it("of two units with one home, the one that stands on it keeps it, in every lane and in the round's start", () => {
  const state = sharingHome(["a..b"]);
  const before = structuredClone(state);
  const { match, play } = openMatch(state);
  expect(state).toEqual(before);
  play(3);
  for (const { units } of match.race.lanes) expect(units).toMatchObject({ cells: [2, 3], homes: [2, 3] });
  expect(match.score()).toMatchObject({ endless: false, atOrder: { status: "optimal", cost: 2 } });
  checkRecording(readRecording(JSON.stringify(match.recording())));
});

it("a shared home is parted even where walls have left no floor for another", () => {
  const { match } = openMatch({ ...sharingHome(["ab"]), map: ["@."] });
  expect(match.race.live.units.homes).toEqual([0, 1]);
});

it("a unit that stops where every cell in reach is claimed gets a home out of reach", async () => {
  const { match } = openMatch({
    map: ["..@."],
    units: [
      { start: [0, 0], goal: [1, 0] },
      { start: [3, 0], goal: [0, 0] },
    ],
  });
  match.simulation.editWalls({ add: [[1, 0]] });
  await match.simulation.stop({ units: [0] });
  expect(match.race.live.units.homes).toEqual([3, 0]);
});

it("thousands of units with one last goal get the cells nearest to it", () => {
  const units = Array.from({ length: 2113 }, (_, unit) => ({
    start: [unit % 100, Math.floor(unit / 100)],
    goal: [50, 50],
    then: [],
  }));
  const { homes } = stateOf({ map: Array(100).fill(".".repeat(100)), units }).round.start;
  const steps = homes.map((home) => Math.abs((home % 100) - 50) + Math.abs(Math.floor(home / 100) - 50));
  // 2,113 cells are within 32 steps.
  expect([new Set(homes).size, Math.max(...steps)]).toEqual([2113, 32]);
});
