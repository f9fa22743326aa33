import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compare } from "../../shared/compare/compare.ts";
import { readRecording } from "../../shared/compare/recording/read-recording.ts";
import { checkRecording } from "../../shared/compare/recording/replay.ts";
import { mainRegion } from "../../shared/scenes/floor.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import { Random } from "../../shared/world/random.ts";
import { drawnSetup, openMatch } from "../support/matches.ts";

const TWO_DOORS = ["a.......A", "...@@@...", "...@@@...", "........."];
const walls = (match) => match.save().saboteur.walls.map((cell) => match.race.grid.point(cell));

describe("the saboteur", () => {
  it("shuts the short way, and leaves the only other open", () => {
    const { match, play, lane } = openMatch(drawnSetup(TWO_DOORS, { saboteur: { budget: 1 } }));
    play(20);
    expect(walls(match)).toEqual([[expect.toBeOneOf([3, 4, 5]), 0]]);
    expect(lane("live")).toMatchObject({ state: "arrived", cost: 14 });
  });

  it("builds nothing where any wall would seal the goal off", () => {
    const { lanes } = compare(drawnSetup(["a.......A"], { saboteur: { budget: 4 } }));
    expect(lanes.live.cost).toBe(8);
  });

  it("counts in the hindsight optimum like any other edit", () => {
    const { hindsight, score } = compare(drawnSetup(TWO_DOORS, { saboteur: { budget: 1 } }));
    expect([score.atOrder.cost, hindsight.cost]).toEqual([8, 14]);
  });

  it("never splits the floor, covers a next goal or passes its budget, and plays the same every time", async () => {
    await fc.assert(
      fc.property(fc.noBias(fc.noShrink(fc.nat())), (seed) => {
        const random = new Random(seed);
        const pick = (...choices) => choices[random.below(choices.length)];
        const map = generateMap(pick("open", "rooms", "maze"), { width: 8, height: 7, seed, span: pick(1, 2) });
        const saboteur = { budget: pick(1, 4, 30), form: pick("greedy", "trained"), every: pick(1, 3) };
        const units = scatterUnits(map, 4, { seed, furtherGoals: 6 });
        const rules = { moves: pick(4, 8), deliveries: pick(true, false), lanes: ["periodic", "local"], turns: 30 };
        const onTurn = ({ race }) => {
          const { grid, lanes } = race;
          expect(mainRegion(grid).length).toBe(grid.walls.filter((wall) => !wall).length);
          expect(race.save().saboteur.walls.length).toBeLessThanOrEqual(saboteur.budget);
          for (const { units } of lanes) expect(units.ids().some((id) => grid.walls[units.target(id)])).toBe(false);
        };
        const request = { map, units, saboteur, ...rules };
        expect(compare(request, { onTurn }).lanes.local.paths).toEqual(compare(request).lanes.local.paths);
      }),
      { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 8) },
    );
  });

  it("takes its walls down when a player's wall completes the ring", () => {
    const { match, play, lane } = openMatch(drawnSetup(TWO_DOORS, { saboteur: { budget: 1 } }));
    play(3);
    match.simulation.editWalls({ add: [[4, 3]] });
    play(20);
    expect([walls(match), lane("live").state]).toEqual([[], "arrived"]);
  });

  it("can be added to a match, survives a save, and takes its walls along when it goes", () => {
    const first = openMatch(drawnSetup(TWO_DOORS));
    first.match.simulation.configure({ saboteur: { budget: 1, form: "trained" } });
    first.play(3);
    const recording = readRecording(JSON.stringify(first.match.recording()));
    checkRecording(recording);
    const { match, play } = openMatch(recording);
    play(6);
    expect(walls(match)).toEqual(walls(first.match));
    expect(walls(match)).toHaveLength(1);
    match.simulation.configure({ saboteur: null });
    expect(match.race.grid.toRows()).toEqual(drawnSetup(TWO_DOORS).map);
  });

  it("thinks in the planner, and drops an answer that an edit has overtaken", () => {
    const { match, planner, play, events } = openMatch(drawnSetup(TWO_DOORS, { saboteur: { budget: 1 } }));
    planner.workFor();
    match.simulation.step();
    expect(walls(match)).toEqual([]);
    match.simulation.editWalls({ add: [[4, 3]] });
    play(10);
    // The corridor is now the only way, so it settles for a wall beyond it.
    expect(events.filter(({ type }) => type === "edit").flatMap(({ edit }) => edit.add)).toEqual([31, 7]);
  });

  it.each([
    [8, "expected an object"],
    [{ budget: 65 }, "from 1 to 64"],
    [{ budget: 1, form: "sly" }, '"saboteur.form" is "sly"'],
    [{ budget: 1, every: 0 }, '"saboteur.every" is 0'],
  ])("is refused as %j", (saboteur, reason) => {
    expect(() => compare(drawnSetup(TWO_DOORS, { saboteur }))).toThrow(reason);
  });
});
