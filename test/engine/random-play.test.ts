// Random commands and edits, with a planner that is now quick and now late.
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { readRecording } from "../../shared/compare/recording/read-recording.ts";
import { checkRecording, momentAt, stateAt } from "../../shared/compare/recording/replay.ts";
import { LANE_NAMES } from "../../shared/strategies/built-in.ts";
import { findIllegalMove } from "../../shared/world/check.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { Random } from "../../shared/world/random.ts";
import { bruteForce } from "../support/brute-force.ts";
import { randomInstance } from "../support/instances.ts";
import { openMatch } from "../support/matches.ts";

const seeds = fc.noBias(fc.noShrink(fc.nat()));
const presentOf = ({ race: { grid } }, { units }) => ({ grid, units: units.ids().map((unit) => units.unit(unit)) });

async function playAtRandom(seed, afterAction = () => {}) {
  const random = new Random(seed);
  const { grid, units } = randomInstance(seed, { maxUnits: 3, midMatch: false });
  const opened = openMatch({
    map: grid.toRows(),
    moves: grid.moves,
    arrival: units[0].vanishes ? "vanish" : "stay",
    units: units.map(({ start, goal, period }) => ({ start: grid.point(start), goal: grid.point(goal), period })),
    lanes: LANE_NAMES,
    timeLimitMs: 30_000,
  });
  const { match, planner } = opened;
  const point = () => grid.point(random.below(grid.size));
  const someUnits = () => [0, 1, 2].filter(() => random.below(2) === 0);
  const commands = [];
  const give = (command) => commands.push(command.catch((error) => expect(error).toBeInstanceOf(InputError)));
  const rare = [
    () => give(match.simulation.order({ units: someUnits(), target: point(), queue: true })),
    () => give(match.simulation.stop({ units: someUnits() })),
    () =>
      give(
        match.simulation
          .remove({ units: [random.below(3)] })
          .then(() => match.simulation.spawn({ cells: [point()], period: 1 + random.below(2) })),
      ),
    () => give(match.simulation.setDeliveries(random.below(3) === 0)),
    () => match.simulation.setLanes(LANE_NAMES.filter(() => random.below(4) > 0)),
    () => match.simulation.reconnect(opened.open),
  ];
  const step = () => {
    const before = match.race.lanes.map((lane) => ({ ids: lane.units.ids(), instance: presentOf(match, lane) }));
    match.simulation.step();
    for (const [lane, { ids, instance }] of before.entries()) {
      const { cells } = match.race.lanes[lane].units;
      const walkers = instance.units.map((unit) => ({ ...unit, vanishes: false }));
      const paths = ids.map((unit, index) => [walkers[index].start, cells[unit]]);
      expect(findIllegalMove({ ...instance, units: walkers }, paths)).toBeUndefined();
    }
    history.set(
      match.turn - 1,
      before[0].instance.units.map(({ start }) => start),
    );
  };
  const history = new Map();
  const actions = [
    ...[
      step,
      step,
      step,
      step,
      () => planner.workFor(),
      () => planner.workFor(),
      () => planner.work(),
      () => planner.work(),
    ],
    () => give(match.simulation.order({ units: someUnits(), target: point() })),
    () => match.simulation.editWalls(random.below(2) ? { add: [point()] } : { remove: [point(), point()] }),
    () => rare[random.below(rare.length)](),
  ];
  for (let action = 0; action < 80; action++) {
    actions[random.below(actions.length)]();
    await null;
    afterAction(match);
  }
  give(match.simulation.setDeliveries(false));
  for (let pass = 0; pass < 4; pass++) await opened.settled(null);
  await Promise.all(commands);
  return { ...opened, history };
}

it("no commands and edits make a collision, and in the end the live lane arrives if any plan can", async () => {
  await fc.assert(
    fc.property(seeds, async (seed) => {
      const { match, play } = await playAtRandom(seed);
      for (let turn = 0; turn < 300 && !match.race.live.finished; turn++) play(1);
      expect(match.race.live.finished).toBe(true);
      if (match.race.live.stuck)
        expect(bruteForce(presentOf(match, match.race.live)), match.race.live.stuck.why).toBeNull();
    }),
  );
});

it('a plan that is called "optimal" is the best from where its units stand', async () => {
  let claims = 0;
  await fc.assert(
    fc.property(seeds, async (seed) => {
      let checked = "";
      await playAtRandom(seed, (match) => {
        const { verdict, round } = match.score();
        const claim = JSON.stringify([round, verdict.cost, match.race.grid.revision, verdict.fromTurn]);
        if (verdict.state !== "optimal" || verdict.blocked > 0 || match.race.live.finished || claim === checked) return;
        checked = claim;
        claims++;
        expect(match.race.live.units.cost + bruteForce(presentOf(match, match.race.live))).toBe(verdict.cost);
      });
    }),
  );
  expect(claims).toBeGreaterThan(50);
});

it("a recording replays to the same cells at every turn, and a match carries on from any of them", async () => {
  await fc.assert(
    fc.property(seeds, async (seed) => {
      const { match, history } = await playAtRandom(seed);
      const recording = readRecording(JSON.stringify(match.recording()));
      checkRecording(recording);
      for (const [turn, cells] of history) {
        const { units } = momentAt(recording, turn).lanes[0];
        expect(units.ids().map((unit) => units.cells[unit])).toEqual(cells);
      }
      const again = openMatch(recording).match;
      const plain = ({ lanes, past, map, turn, owners }) =>
        JSON.parse(JSON.stringify({ lanes, past, map, turn, owners }));
      expect(plain(again.save())).toEqual(plain(match.save()));
      const resumed = openMatch(stateAt(recording, seed % (match.turn + 1)));
      resumed.play(5);
      checkRecording(readRecording(JSON.stringify(resumed.match.recording())));
    }),
  );
});
