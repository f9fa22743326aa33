import { expect, it } from "vitest";
import * as muster from "../../shared/index.ts";

const map = ["....", "...."];
const request = { map, units: [{ start: [0, 0], goal: [3, 0], id: "a" }], solver: "od", timeLimitMs: 5, lanes: [] };

it.each([
  ["width", () => muster.generateMap("open", { widht: 2, height: 2 })],
  ["seed", () => muster.scatterUnits(map, 1, { sed: 1 })],
  ["crossing", () => muster.squadUnits(map, 1, { cross: true })],
  ["kind", () => muster.randomEdits(request, { count: 1, kinds: "doors" })],
  ["generations", () => muster.train({ generation: 1 }).next()],
  ["file", () => muster.readMap("", { files: "a" })],
  ["file", () => muster.readEdits("", map, { files: "a" })],
  ["units", () => muster.readScenario("", map, { unit: 1 })],
  ["flipUpDown", () => muster.readPlan("", request, { flipUpdown: true })],
])("a mistyped option is refused, and %j is suggested", (nearest, call) => {
  expect(call).toThrow(muster.InputError);
  expect(call).toThrow(`the nearest known key is "${nearest}"`);
});

it("a whole request serves as a problem", () => {
  expect(muster.checkPlan(request, muster.readPlan("3r", request))).toMatchObject({ valid: true, cost: 3 });
  expect(muster.randomEdits(request, { count: 1 })).toHaveLength(1);
  expect(muster.writeScenario(request)).toMatch("version 1");
});
