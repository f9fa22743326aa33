import { describe, expect, test } from "vitest";
import { readMap, readScenario, writeMap, writeScenario } from "../../shared/formats/moving-ai.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { asPeopleSaveIt } from "./saved.ts";

const MAP = ["..@", "..."];
const MAP_FILE = "type octile\nheight 2\nwidth 3\nmap\n..@\n...\n";
const UNITS = [
  { start: [0, 0], goal: [2, 1] },
  { start: [1, 1], goal: [0, 1] },
];
const SCENARIO_FILE =
  "version 1\n0\tyard.map\t3\t2\t0\t0\t2\t1\t2.41421356\n0\tyard.map\t3\t2\t1\t1\t0\t1\t1.00000000\n";

describe("a .map file", () => {
  test("is written as the benchmark's own are", () => expect(writeMap(MAP)).toBe(MAP_FILE));

  test.each(asPeopleSaveIt(MAP_FILE))("reads the same %s", (_, text) => expect(readMap(text)).toEqual(MAP));

  test("reads the same with upper-case words and the width first", () => {
    expect(readMap("TYPE OCTILE\nWidth\t3\nHEIGHT  2\nMAP\n..@\n...")).toEqual(MAP);
  });

  test("has floor for ground and swamp, and walls for trees, water and the void", () => {
    expect(readMap("height 1\nwidth 7\nmap\n.GS@OTW")).toEqual(["...@@@@"]);
  });

  test.each([
    [MAP_FILE.replace("...", ".."), "a.map:6: the row has 2 cells, but the map's width is 3"],
    [MAP_FILE.replace("...", "..").replaceAll("\n", "\r\n\r\n"), "a.map:11: the row has 2 cells"],
    [MAP_FILE.replace("@", "#"), 'a.map:5: column 3 is "#"'],
    [MAP_FILE.replace("...\n", ""), "a.map:5: the map ends after 1 of its 2 rows"],
    [`${MAP_FILE}...`, "a.map:7: the map has more rows than its height of 2"],
    [MAP_FILE.replace("width 3\n", ""), "a.map:3: the header gives no width"],
    [MAP_FILE.replace("width 3", "height 3"), "a.map:3: the header gives the height twice"],
    [MAP_FILE.replace("2", "-2"), 'a.map:2: the height is "-2"; expected a whole number'],
    [MAP_FILE.replace("2", "2049"), "a.map:2: the height is 2049; expected 1 to the limit of 2048"],
    [SCENARIO_FILE, 'a.map:1: expected "type octile"'],
    ["", 'a.map:1: the file ends before the line "map"'],
    ["\u001b[2J\u009b", 'but found "\\u001b[2J\ufffd"'],
  ])("is refused with its line and cause: %#", (text, message) => {
    expect(() => readMap(text, { file: "a.map" })).toThrow(message);
  });
});

describe("a .scen file", () => {
  test("is written with tabs and a name that ends in .map", () => {
    expect(writeScenario({ map: MAP, units: UNITS }, "yard")).toBe(SCENARIO_FILE);
    expect(writeScenario({ map: MAP, units: UNITS }, "my\tyard.map")).toContain("\tmy-yard.map\t");
  });

  test.each([
    ...asPeopleSaveIt(SCENARIO_FILE),
    ["with spaces for tabs", SCENARIO_FILE.replaceAll("\t", "  ")],
    ["as VERSION 1.0", SCENARIO_FILE.replace("version 1", "VERSION 1.0")],
    ["with a space in the map's name", SCENARIO_FILE.replaceAll("yard", "back yard 2")],
  ])("reads the same %s", (_, text) => expect(readScenario(text, MAP)).toEqual(UNITS));

  test("gives its first rows, and never looks at the rest", () => {
    expect(readScenario(`${SCENARIO_FILE}torn off`, MAP, { units: 1 })).toEqual(UNITS.slice(0, 1));
  });

  test.each([
    [SCENARIO_FILE.replace("0\t0\t2", "2\t0\t2"), "a.scen:2: the start (2, 0) is inside a wall"],
    [SCENARIO_FILE.replace("0\t2\t1", "0\t2\t7"), "a.scen:2: the goal (2, 7) is outside the 3×2 map"],
    [SCENARIO_FILE.replace("3\t2\t1", "2\t3\t1"), "a.scen:3: the row is for a 2×3 map, but this map is 3×2"],
    [SCENARIO_FILE.replace("1\t1\t0", "0\t0\t0"), "a.scen:3: the start (0, 0) is taken by the unit on line 2"],
    [SCENARIO_FILE.replace("1\t1\t0", "1.5\t1\t0"), 'a.scen:3: the start\'s x is "1.5"'],
    [SCENARIO_FILE.replace("\t1.00000000", ""), "a.scen:3: expected bucket, map, width"],
    [SCENARIO_FILE.replace("version 1", "version 2"), 'a.scen:1: expected "version 1"'],
    ["version 1\n", "a.scen:1: the scenario has no units"],
  ])("is refused with its line and cause: %#", (text, message) => {
    expect(() => readScenario(text, MAP, { file: "a.scen" })).toThrow(message);
  });

  test("is refused when it has fewer rows than were asked for", () => {
    expect(() => readScenario(SCENARIO_FILE, MAP, { units: 3 })).toThrow(
      ":3: the scenario ends after 2 of the 3 units",
    );
  });

  test("is refused at the first row past the limit", () => {
    const map = Array(101).fill(".".repeat(100));
    const units = Array.from({ length: 10_100 }, (_, at) => ({ start: [at % 100, (at / 100) | 0], goal: [0, 0] }));
    const more = writeScenario({ map, units: units.splice(LIMITS.units) }).replace("version 1\n", "");
    const text = writeScenario({ map, units }) + more;
    expect(() => readScenario(text, map)).toThrow(`:${LIMITS.units + 2}: the scenario has more rows than the limit`);
    expect(readScenario(text, map, { units: LIMITS.units })).toHaveLength(LIMITS.units);
  });
});

test("a scenario that could not be read back is not written", () => {
  expect(() => writeScenario({ map: [".@"], units: [] })).toThrow("the scenario has no units");
  expect(() => writeScenario({ map: [".@"], units: [{ start: [0, 0], goal: [1, 0] }] })).toThrow("inside a wall");
});
