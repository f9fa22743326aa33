import { describe, expect, test } from "vitest";
import { checkPlan, PLAN_FORMATS, readPlan, writePlan } from "../../shared/formats/plans.ts";
import { asPeopleSaveIt } from "./saved.ts";

const points = (text) => text.split(" ").map((point) => point.split(",").map(Number));
const PATHS = [points("0,0 1,0 2,0 2,1"), points("3,1"), points("0,1 0,1 0,0")];
const PROBLEM = { map: ["....", ".@.."], units: PATHS.map((path) => ({ start: path[0], goal: path.at(-1) })) };
const FILES = {
  visualizer: "0:(0,0),(3,1),(0,1),\n1:(1,0),(3,1),(0,1),\n2:(2,0),(3,1),(0,0),\n3:(2,1),(3,1),(0,0),\n",
  cbs: "Agent 0: (0,0)->(0,1)->(0,2)->(1,2)->\nAgent 1: (1,3)->\nAgent 2: (1,0)->(1,0)->(0,0)->\n",
  tracker: "2rd\nw\nwu\n",
};

describe.each(PLAN_FORMATS)("a %s plan", (format) => {
  test("is written as its tool expects", () => expect(writePlan(PATHS, format)).toBe(FILES[format]));

  test.each(asPeopleSaveIt(FILES[format]))("reads the same %s", (_, text) => {
    expect(readPlan(text, PROBLEM)).toEqual(PATHS);
  });

  test("may be for just the first units of a scenario, but not for more", () => {
    expect(readPlan(writePlan(PATHS.slice(0, 2), format), PROBLEM)).toEqual(PATHS.slice(0, 2));
    const fewer = { ...PROBLEM, units: PROBLEM.units.slice(0, 2) };
    expect(() => readPlan(FILES[format], fewer)).toThrow("the plan has more units than the scenario's 2");
  });
});

test("a visualizer plan may come under a solver's summary", () => {
  expect(readPlan(`agents=3\nstarts=(0,0),(3,1),(0,1),\nsolution=\n${FILES.visualizer}`, PROBLEM)).toEqual(PATHS);
});

describe("a tracker plan", () => {
  test("may leave the line of a unit that never moves empty", () => {
    expect(readPlan("rrd\n\nwu", PROBLEM)).toEqual(PATHS);
  });

  test("has up and down the other way round when its record says so", () => {
    expect(readPlan("2ru\nw\nwd", PROBLEM, { flipUpDown: true })).toEqual(PATHS);
  });

  test("cannot hold a diagonal step", () => {
    expect(() => writePlan([points("0,0 1,1")], "tracker")).toThrow(
      "no diagonal steps, and unit 0 takes one at turn 1",
    );
  });

  test.each(["99999999999w", `${"9".repeat(400)}r`, "6000000w\n6000000w"])(
    "is refused for runs past the limit: %#",
    (text) => {
      expect(() => readPlan(text, PROBLEM)).toThrow("the plan is too long; the limit is 10000000 steps");
    },
  );
});

test.each([
  ["\n", "p:1: the plan is empty"],
  ["(0,0)", 'p:1: expected a plan such as "0:(5,16),"'],
  [FILES.visualizer.replace("2:", "3:"), 'p:3: expected "2:(x,y),"'],
  [FILES.visualizer.replace("1:(1,0),", "1:"), "p:2: turn 1 has 2 of the 3 units of turn 0"],
  ["0:(0,0),\n1:(1,0),(3,1),", "p:2: turn 1 has more units than the 1 of turn 0"],
  ["0:(0,0),(3,", 'p:1: expected "(x,y)," at column 9'],
  [FILES.cbs.replace("(1,3)", "(3,1)"), "p:2: the cell (1, 3) is outside the 4×2 map"],
  [FILES.cbs.replace("Agent 1", "Agent 2"), 'p:2: expected "Agent 1: (row,column)->"'],
  ["2rd\nw\nwx", 'p:3: expected steps such as "5r2d3w" (u, d, l, r or w) at column 2'],
  ["5r", "p:1: unit 0's cell (5, 0) is outside the 4×2 map"],
])("a broken plan is refused with its line and cause: %#", (text, message) => {
  expect(() => readPlan(text, PROBLEM, { file: "p" })).toThrow(message);
});

describe("checking a plan", () => {
  test("gives its cost, in which waits after the last step are free", () => {
    const padded = PATHS.map((path) => [...path, path.at(-1)]);
    expect(checkPlan(PROBLEM, padded)).toEqual({ valid: true, cost: 5, lastArrival: 3 });
  });

  test.each([
    ["rdr\nw\nwu", "unit 0 is barred by a wall from (1, 0) to (1, 1) at turn 2"],
    ["w2rd\nw\nu", "units 0 and 2 share (0, 0) at turn 1"],
    ["2r\nw\nwu", "unit 0 ends at (2, 0), not at its goal (2, 1)"],
  ])("names the first rule that it breaks: %#", (text, reason) => {
    expect(checkPlan(PROBLEM, readPlan(text, PROBLEM))).toEqual({ valid: false, reason });
  });
});

test("a plan that could not be read back is not written", () => {
  const oneLong = [Array(10_001).fill([0, 0]), ...Array(999).fill([[1, 0]])];
  expect(() => writePlan(oneLong)).toThrow("10001000 steps in the visualizer format; the limit is 10000000");
  expect(writePlan(oneLong, "tracker")).toMatch(/^10000w\nw\n/);
  for (const format of PLAN_FORMATS) {
    expect(() => writePlan(Array(1000).fill(Array(10_002).fill([0, 0])), format)).toThrow("the limit is 10000000");
    expect(() => writePlan([], format)).toThrow("the plan is empty");
  }
});
