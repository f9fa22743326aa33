import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { compare } from "../../shared/compare/compare.ts";
import { evolve } from "../../shared/learning/training/evolution.ts";
import { train } from "../../shared/learning/training/train.ts";
import { NO_WEIGHTS, readWeights } from "../../shared/strategies/learned/weights.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { Random } from "../../shared/world/random.ts";
import { drawnSetup, openMatch } from "../support/matches.ts";

const saved = JSON.parse(readFileSync(new URL("../fixtures/weights-v1.json", import.meta.url), "utf8"));
const race = drawnSetup(["a..B", "b..A"], { lanes: ["learned"] });

it("a version 1 file still loads and plays", () => {
  expect(readWeights(saved)).toEqual(saved);
  expect(compare({ ...race, weights: saved }).lanes.learned.cost).not.toBeNull();
});

it.each([
  ["weights", "these are not weights"],
  [{ ...saved, version: 2 }, "version 2, and this Muster reads version 1; upgrade"],
  [{ ...saved, toll: undefined }, '"weights.toll" is undefined; expected an object'],
  [{ ...saved, toll: { ...saved.toll, delay: undefined } }, '"weights.toll.delay" is undefined; expected a number'],
  [{ ...saved, toll: { ...saved.toll, delay: 1e9 } }, "from -100 to 100"],
  [{ ...saved, move: { ...saved.move, speed: 1 } }, '"weights.move" has the unknown key "speed"'],
])("bad weights are refused by a setup, and leave a match as it was: %#", async (weights, reason) => {
  expect(() => compare({ ...race, weights })).toThrow(reason);
  const { match } = openMatch({ ...race, weights: saved });
  await expect(match.simulation.configure({ weights, sight: 3 })).rejects.toThrow(InputError);
  expect([match.race.settings.weights, match.race.settings.sight]).toEqual([saved, undefined]);
});

it("a match keeps nothing of a file but its weights", () => {
  expect(readWeights({ ...NO_WEIGHTS, note: "x".repeat(1000) })).toEqual(NO_WEIGHTS);
});

it("evolution climbs to the top of a hill through noise, and does so again from the same seed", () => {
  const climb = () => {
    const random = new Random(1);
    const draw = () => (values) => 0.05 * random.float() - 0.1 * Math.hypot(values[0] - 2, values[1] + 1);
    return [...evolve([0, 0], { generations: 40, pairs: 16, random, draw })].at(-1);
  };
  const [x, y] = climb();
  expect(Math.hypot(x - 2, y + 1)).toBeLessThan(0.25);
  expect(climb()).toEqual([x, y]);
});

it("training refuses a seed or a length that makes no sense", () => {
  expect(() => train({ generations: 0 }).next()).toThrow('"generations" is 0');
  expect(() => train({ seed: 0.5 }).next()).toThrow('"seed" is 0.5');
});
