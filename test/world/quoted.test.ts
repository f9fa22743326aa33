import { describe, expect, test } from "vitest";
import * as muster from "../../shared/index.ts";
import { NO_WEIGHTS } from "../../shared/strategies/learned/weights.ts";
import { quoted } from "../../shared/world/quoted.ts";

const problem = { map: [".."], units: [{ start: [0, 0], goal: [1, 0] }] };
const cyclic = {};
cyclic.self = cyclic;

test.each([
  [Number.NaN, "NaN"],
  ["a\u009b", '"a\ufffd"'],
  [[1, "2", null], '[1,"2",null]'],
  [[[1]], "a list"],
  [4n, "the BigInt 4"],
])("a refusal shows %o as %s", (value, shown) => expect(quoted(value)).toBe(shown));

describe.each([
  ["a deep list", JSON.parse("[".repeat(100_000) + "]".repeat(100_000))],
  ["a long list", Array(100_000).fill(1)],
  ["a long string", "x".repeat(100_000)],
  ["a cycle", cyclic],
  ["an object that cannot become text", { toString: 1 }],
  ["a BigInt", 10n ** 1000n],
  ["a symbol", Symbol("s")],
])("%s", (_, value) => {
  test("makes solve answer `invalid`, briefly", () => {
    for (const key of ["moves", "timeLimitMs", "heuristicWeight"]) {
      const { status, reason } = muster.solve({ ...problem, solver: "od", [key]: value });
      expect([status, reason]).toEqual(["invalid", expect.stringMatching(`^"${key}" is .{10,150}$`)]);
    }
  });

  test("is refused briefly by the rest of the library", () => {
    for (const call of [
      () => muster.compare({ ...problem, turns: value }),
      () => muster.readWeights({ ...NO_WEIGHTS, version: value }),
      () => muster.randomEdits(problem, { count: value }),
      () => muster.scatterUnits(problem.map, value),
      () => muster.readScenario("", problem.map, { units: value }),
      () => muster.generateMap("random", { width: 2, height: 2, density: value }),
      () => muster.generateMap("random", { width: 2, height: 2, seed: value }),
    ]) {
      expect(call).toThrow(muster.InputError);
      expect(call).toThrow(/^.{10,150}$/);
    }
  });
});
