// The Moving AI benchmark's .map and .scen files.
import * as v from "valibot";
import { Grid, type Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import type { Problem, ProblemUnit } from "../world/problem.ts";
import { quoted } from "../world/quoted.ts";
import * as schema from "../world/schema.ts";
import { FILE_KEYS, fileNameIn, type ReadOptions, readLines, refusal, wholeNumber } from "./lines.ts";

/** A scenario row is a bucket, a map's name that may hold spaces, and then this many numbers. */
const NUMBERS_AFTER_NAME = 7;
const LONGEST_SCENARIO_ROW = 4096;

/** Reads a .map file into rows of `.` (floor) and `@` (wall). */
export function readMap(text: string, options: ReadOptions = {}): string[] {
  const file = fileNameIn(options, "map");
  const size = { width: 0, height: 0 };
  const rows: string[] = [];
  let inHeader = true;
  const lastLine = readLines(text, file, (line) => {
    if (inHeader) inHeader = readHeaderLine(line, size);
    else if (rows.length < size.height) rows.push(readRow(line, size.width));
    else throw new InputError(`the map has more rows than its height of ${size.height}`);
  });
  if (inHeader) throw refusal(file, lastLine, 'the file ends before the line "map"; is it a Moving AI .map file?');
  if (rows.length < size.height) {
    throw refusal(file, lastLine, `the map ends after ${rows.length} of its ${size.height} rows`);
  }
  return rows;
}

/** Returns whether more of the header follows. */
function readHeaderLine(line: string, size: { width: number; height: number }): boolean {
  const [word, value = "", extra] = line.split(/\s+/, 3);
  const key = word.toLowerCase();
  if (key === "type") return true;
  if (key === "map" && !value) {
    if (size.width && size.height) return false;
    throw new InputError(`the header gives no ${size.width ? "height" : "width"}`);
  }
  if ((key !== "width" && key !== "height") || extra) {
    throw new InputError(`expected "type octile", "height H", "width W" or "map", but found ${quoted(line)}`);
  }
  if (size[key]) throw new InputError(`the header gives the ${key} twice`);
  size[key] = wholeNumber(value, `the ${key}`);
  if (size[key] >= 1 && size[key] <= LIMITS.side) return true;
  throw new InputError(`the ${key} is ${size[key]}; expected 1 to the limit of ${LIMITS.side}`);
}

function readRow(line: string, width: number): string {
  if (line.length !== width) throw new InputError(`the row has ${line.length} cells, but the map's width is ${width}`);
  const x = line.search(/[^.GS@OTW]/);
  if (x >= 0) {
    throw new InputError(`column ${x + 1} is ${quoted(line[x])}; expected floor (. G S) or a wall (@ O T W)`);
  }
  return line.replace(/[GS]/g, ".").replace(/[OTW]/g, "@");
}

export function writeMap(map: readonly string[]): string {
  const { width, height } = Grid.fromRows(map);
  return `type octile\nheight ${height}\nwidth ${width}\nmap\n${map.join("\n")}\n`;
}

export interface ScenarioOptions extends ReadOptions {
  /** Take the first so many rows. Default: all of them. */
  units?: number;
}

const scenarioOptions = schema.fields({ ...FILE_KEYS, units: v.nullish(schema.wholeNumber(1, LIMITS.units)) });

/** Reads the units of a .scen file, and checks them against their map. */
export function readScenario(text: string, map: readonly string[], options: ScenarioOptions = {}): ProblemUnit[] {
  const { file: name, units: wanted } = schema.read(scenarioOptions, options, "the options argument");
  const file = name ?? "scenario";
  const grid = Grid.fromRows(map);
  const units: ProblemUnit[] = [];
  const lineOfStart = new Map<number, number>();
  const lastLine = readLines(text, file, (line, number) => {
    if (units.length === 0 && /^version\b/i.test(line)) return checkVersion(line);
    if (units.length === LIMITS.units) {
      throw new InputError(`the scenario has more rows than the limit of ${LIMITS.units} units; ask for fewer`);
    }
    const unit = readScenarioRow(line, grid);
    const start = grid.floorAt(unit.start, "the start");
    grid.floorAt(unit.goal, "the goal");
    if (lineOfStart.has(start)) {
      throw new InputError(`the start ${grid.label(start)} is taken by the unit on line ${lineOfStart.get(start)}`);
    }
    lineOfStart.set(start, number);
    return units.push(unit) < (wanted ?? Infinity);
  });
  if (units.length === 0) throw refusal(file, lastLine, "the scenario has no units");
  if (units.length < (wanted ?? 0)) {
    throw refusal(file, lastLine, `the scenario ends after ${units.length} of the ${wanted} units asked for`);
  }
  return units;
}

function checkVersion(line: string): void {
  if (!/^version\s+1(\.0)?$/i.test(line)) throw new InputError(`expected "version 1", but found ${quoted(line)}`);
}

function readScenarioRow(line: string, grid: Grid): ProblemUnit {
  const words = line.length > LONGEST_SCENARIO_ROW ? [] : line.split(/\s+/);
  if (words.length < 2 + NUMBERS_AFTER_NAME) {
    throw new InputError(
      `expected bucket, map, width, height, start x, start y, goal x, goal y and length, but found ${quoted(line)}`,
    );
  }
  const [width, height, startX, startY, goalX, goalY] = words.slice(-NUMBERS_AFTER_NAME);
  const size = `${wholeNumber(width, "the map's width")}×${wholeNumber(height, "the map's height")}`;
  if (size !== `${grid.width}×${grid.height}`) {
    throw new InputError(`the row is for a ${size} map, but this map is ${grid.width}×${grid.height}`);
  }
  return {
    start: [wholeNumber(startX, "the start's x"), wholeNumber(startY, "the start's y")],
    goal: [wholeNumber(goalX, "the goal's x"), wholeNumber(goalY, "the goal's y")],
  };
}

/**
 * Writes a .scen file, or throws an `InputError` if `readScenario` would refuse it. Its length column, which multi-agent
 * solvers ignore, is the distance over open ground.
 */
export function writeScenario({ map, units }: Pick<Problem, "map" | "units">, mapName = "muster.map"): string {
  const name = `${mapName.replace(/\.map$/i, "").replace(/\s+/g, "-")}.map`;
  const rows = units.map(({ start, goal }) => {
    const length = octileDistance(start, goal);
    return [Math.floor(length / 4), name, map[0].length, map.length, ...start, ...goal, length.toFixed(8)].join("\t");
  });
  const text = `${["version 1", ...rows].join("\n")}\n`;
  readScenario(text, map, { file: "the new scenario" });
  return text;
}

function octileDistance([fromX, fromY]: Point, [toX, toY]: Point): number {
  const dx = Math.abs(toX - fromX);
  const dy = Math.abs(toY - fromY);
  return Math.max(dx, dy) + (Math.SQRT2 - 1) * Math.min(dx, dy);
}
