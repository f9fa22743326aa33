// Lanes `local` and `learned`, which must both do all of this.
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compare } from "../../shared/compare/compare.ts";
import { Lane } from "../../shared/engine/lane.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import { Distances } from "../../shared/search/distances.ts";
import { LANES } from "../../shared/strategies/built-in.ts";
import { NO_WEIGHTS, PARTS, valuesOf, withValues } from "../../shared/strategies/learned/weights.ts";
import { Grid } from "../../shared/world/grid.ts";
import { Random } from "../../shared/world/random.ts";
import { drawnSetup, openMatch, stateOf } from "../support/matches.ts";

/** What a planner would ask a strategy about a lane. */
function situationOf({ units }, cause) {
  const ids = units.ids();
  return { cause, round: 1, turn: units.age, ids, units: ids.map((unit) => units.unit(unit)) };
}

const anyWeights = (random, size) =>
  withValues(
    NO_WEIGHTS,
    PARTS,
    valuesOf(NO_WEIGHTS, PARTS).map(() => size * (2 * random.float() - 1)),
  );

describe.each(["local", "learned"])("lane %s", (name) => {
  const play = (setup) => compare({ ...setup, lanes: [name] }).lanes[name];

  it("walks a lone unit by a shortest route", () => {
    expect(play(drawnSetup(["a..@...", ".@.@.@.", ".@...@A"])).cost).toBe(12);
  });

  it("passes two units in a corridor by backing into its one nook", () => {
    expect(play(drawnSetup(["@@@.@@@@@", "Ba.....bA"])).cost).not.toBeNull();
  });

  it("has an idle unit give way and return", () => {
    const { paths, cost } = play(drawnSetup(["@@.@@", "a.b.A"]));
    expect(cost).not.toBeNull();
    expect(paths[1]).toContainEqual([2, 0]);
  });

  it("files units with one goal through it, even at the mouth of a dead end", () => {
    const units = [0, 1, 2].map((y) => ({ start: [0, y], goal: [3, 1] }));
    expect(play({ map: ["..@@@", ".....", "..@@@"], units, arrival: "vanish" }).cost).toBe(3 + 4 + 5);
  });

  it("learns of a wall only on seeing it", () => {
    const setup = drawnSetup(["a.......A", ".@@@@@@@.", "........."], { events: [{ turn: 1, add: [[7, 0]] }] });
    const furthest = ({ paths }) => Math.max(...paths[0].slice(0, 8).map(([x, y]) => (y === 0 ? x : 0)));
    expect([furthest(play(setup)), furthest(play({ ...setup, sight: 2 }))]).toEqual([1, 5]);
  });

  it("tells the page which edits it has not seen", () => {
    const { match, play: turns } = openMatch(drawnSetup(["a.......A", "........."], { lanes: [name], sight: 2 }));
    match.simulation.editWalls({ add: [[7, 1]] });
    turns(1);
    match.simulation.editWalls({ add: [[6, 1]] });
    turns(1);
    expect(match.race.lanes[1].overlay.unseen).toContain(15);
    turns(4);
    expect(match.race.lanes[1].overlay.unseen).toEqual([]);
  });

  it("goes back to a door that it saw shut, when it knows of no other way", () => {
    const events = [
      { turn: 1, add: [[2, 0]] },
      { turn: 6, add: [[2, 6]], remove: [[2, 0]] },
    ];
    const rows = ["a...A", "..@..", "..@..", "..@..", "..@..", "..@..", "....."];
    expect(play(drawnSetup(rows, { events, sight: 1 })).cost).not.toBeNull();
  });

  it("only ever asks for legal moves, whatever the rules, edits, weights and interruptions", async () => {
    await fc.assert(
      fc.property(fc.noBias(fc.noShrink(fc.nat())), (seed) => {
        const random = new Random(seed);
        const pick = (...choices) => choices[random.below(choices.length)];
        const map = generateMap(pick("open", "rooms", "maze"), { width: 7, height: 7, seed, span: pick(1, 3) });
        const units = scatterUnits(map, pick(1, 5, 16), { seed, furtherGoals: pick(0, 2) });
        const rules = { moves: pick(4, 8), arrival: pick("stay", "vanish") };
        const state = stateOf({ map, units: units.map((unit) => ({ ...unit, period: pick(1, 1, 3) })), ...rules });
        const grid = Grid.fromRows(map, rules.moves);
        const lane = new Lane(state.lanes[0]);
        const plan = LANES[name].start({
          grid,
          distances: new Distances(grid),
          seed,
          // Room for every route, for a few, and for no traffic at all.
          memoryBytes: pick(2 ** 24, 2 ** 15, 2 ** 10),
          sight: pick(undefined, 1, 2),
          weights: pick(undefined, anyWeights(random, pick(2, 100))),
          effort: { expansions: 0, replans: 0 },
        });
        for (let turn = 0; turn < 20; turn++) {
          if (random.below(4) === 0) {
            plan(situationOf(lane, turn === 0 ? "order" : "turn")).next();
            grid.edit({ add: [random.below(grid.size)], remove: [random.below(grid.size)] });
          }
          const situation = situationOf(lane, turn === 0 ? "order" : "turn");
          const { cells } = [...plan(situation)].at(-1);
          lane.steps = Int32Array.from(lane.units.cells);
          for (const [unit, id] of situation.ids.entries()) lane.steps[id] = cells[unit];
          expect(lane.advance(grid).held).toEqual([]);
        }
      }),
      { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 2) },
    );
  });

  it("carries on after being dropped in the middle of a search", () => {
    const map = generateMap("maze", { width: 200, height: 200 });
    const grid = Grid.fromRows(map);
    const lane = new Lane(stateOf({ map, units: scatterUnits(map, 16) }).lanes[0]);
    const distances = new Distances(grid);
    const plan = LANES[name].start({ grid, distances, seed: 0, memoryBytes: 2 ** 26, effort: { expansions: 0 } });
    let answer: unknown;
    let tries = 0;
    for (; !answer; tries++) answer = plan(situationOf(lane, tries === 0 ? "order" : "turn")).next().value;
    lane.steps = answer.cells;
    expect(tries).toBeGreaterThan(1);
    expect(lane.advance(grid).held).toEqual([]);
    expect(lane.units.waits).toBeLessThan(3);
  });
});

describe("lane learned", () => {
  const map = generateMap("rooms", { width: 19, height: 19, span: 3, seed: 1 });
  const crowd = { map, units: scatterUnits(map, 70, { furtherGoals: 20 }), turns: 150, lanes: ["local", "learned"] };
  const gain = (request) => {
    const [local, learned] = compare(request).score.lanes;
    return learned.deliveries / local.deliveries;
  };

  it("delivers a fifth more than local in a crowd, on a map that training never saw", () => {
    expect(gain(crowd)).toBeGreaterThan(1.2);
  });

  it("is no better than local without weights", () => {
    expect(gain({ ...crowd, weights: NO_WEIGHTS })).toBeCloseTo(1, 0.6);
  });

  it("shows heat where units lose turns, and none where they do not go", () => {
    const rows = ["ab.@.CD.@.", "EF...gh.@.", "cd.@.AB.@.", "GH.@.ef.@."];
    const { match, play } = openMatch(drawnSetup(rows, { lanes: ["learned"], timeLimitMs: 0 }));
    play(12);
    const { heat } = match.race.lanes[1].overlay;
    expect(Math.max(heat[12], heat[13], heat[14])).toBeGreaterThan(10);
    expect([9, 19, 29, 39].map((cell) => heat[cell])).toEqual([0, 0, 0, 0]);
  });

  it("brings everyone home even with weights that are nonsense", () => {
    const open = generateMap("open", { width: 8, height: 8 });
    for (let seed = 0; seed < 20; seed++) {
      const weights = anyWeights(new Random(seed), 100);
      const request = { map: open, units: scatterUnits(open, 12, { seed }), weights, timeLimitMs: 0 };
      expect(compare({ ...request, lanes: ["learned"] }).lanes.learned.cost).not.toBeNull();
    }
  });
});
