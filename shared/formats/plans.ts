// Plans as mapf-visualizer, CBSH2-RTC and MAPF Tracker keep them.

import * as v from "valibot";
import { findFault } from "../world/check.ts";
import { Grid, type Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { planCost, trimmed } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import { checkUnitCount, type Problem, toInstance } from "../world/problem.ts";
import { quoted } from "../world/quoted.ts";
import { STEP_X, STEP_Y, WAIT } from "../world/rules.ts";
import { fields, flag, oneOf, read } from "../world/schema.ts";
import { FILE_KEYS, fileTooLong, type ReadOptions, readLines, refusal } from "./lines.ts";

export const PLAN_FORMATS = ["visualizer", "cbs", "tracker"] as const;
export type PlanFormat = (typeof PLAN_FORMATS)[number];

/** `paths[unit][turn]`. */
type Paths = readonly (readonly Readonly<Point>[])[];

const TRACKER_DIRECTIONS: Record<string, number> = { r: 0, l: 1, d: 2, u: 3, w: WAIT };

/** LaCAM and its kin put lines such as `agents=30` above a visualizer plan. */
const SUMMARY_LINE = /^\w+=/;

/** Throws an `InputError` for a plan that is empty or past a limit, since `readPlan` would refuse the file. */
export function writePlan(paths: Paths, format: PlanFormat = "visualizer"): string {
  const chosen = read(oneOf(PLAN_FORMATS), format ?? PLAN_FORMATS[0], '"format"');
  if (paths.length === 0) throw new InputError("the plan is empty");
  checkUnitCount(paths.length);
  const steps = stepsIn(paths, chosen);
  if (steps > LIMITS.planSteps) {
    throw new InputError(`the plan has ${steps} steps in the ${chosen} format; the limit is ${LIMITS.planSteps}`);
  }
  const write = { visualizer: visualizerLines, cbs: cbsLines, tracker: trackerLines };
  const text = `${write[chosen](paths).join("\n")}\n`;
  if (text.length > LIMITS.fileLength) throw fileTooLong("the plan");
  return text;
}

/** As the reader of each format counts them. */
function stepsIn(paths: Paths, format: PlanFormat): number {
  if (format === "visualizer") return paths.length * turnsIn(paths);
  return paths.reduce((sum, { length }) => sum + (format === "cbs" ? length : Math.max(length - 1, 1)), 0);
}

function turnsIn(paths: Paths): number {
  return paths.reduce((longest, path) => Math.max(longest, path.length), 0);
}

/** The format has no way to leave the board, so a unit that vanishes is shown on its goal to the end. */
function visualizerLines(paths: Paths): string[] {
  return Array.from({ length: turnsIn(paths) }, (_, turn) => {
    const points = paths.map((path) => path[Math.min(turn, path.length - 1)]);
    return `${turn}:${points.map(([x, y]) => `(${x},${y}),`).join("")}`;
  });
}

function cbsLines(paths: Paths): string[] {
  return paths.map((path, unit) => `Agent ${unit}: ${path.map(([x, y]) => `(${y},${x})->`).join("")}`);
}

/** A unit that never moves is written as one wait, since an empty line is easily lost. */
function trackerLines(paths: Paths): string[] {
  const directions = Object.entries(TRACKER_DIRECTIONS);
  return paths.map((path, unit) => {
    const letters = path.slice(1).map(([x, y], turn) => {
      const [fromX, fromY] = path[turn];
      const found = directions.find(([, way]) => fromX + STEP_X[way] === x && fromY + STEP_Y[way] === y);
      if (found) return found[0];
      throw new InputError(`the tracker format has no diagonal steps, and unit ${unit} takes one at turn ${turn + 1}`);
    });
    return letters.join("").replace(/r{2,}|l{2,}|d{2,}|u{2,}|w{2,}/g, (run) => `${run.length}${run[0]}`) || "w";
  });
}

export interface PlanOptions extends ReadOptions {
  /** Default: told from the first line. */
  format?: PlanFormat;
  /** For a MAPF Tracker record that says `flip_up_down`: `u` is y + 1. */
  flipUpDown?: boolean;
}

const planOptions = fields({
  ...FILE_KEYS,
  format: v.nullish(oneOf(PLAN_FORMATS)),
  flipUpDown: v.nullish(flag, false),
});

/**
 * Reads a plan into `paths[unit][turn]`, each ending on its unit's last step. The plan may be for just the first of the
 * problem's units. Whether its moves are legal is for `checkPlan` to say.
 */
export function readPlan(text: string, problem: Pick<Problem, "map" | "units">, options: PlanOptions = {}): Point[][] {
  const checked = read(planOptions, options, "the options argument");
  const file = checked.file ?? "plan";
  const grid = Grid.fromRows(problem.map);
  const plan = new PlanReader(grid, problem.units, checked.flipUpDown);
  let { format } = checked;
  readLines(text, file, (line, number) => {
    if (plan.paths.length === 0 && SUMMARY_LINE.test(line)) return;
    format ??= formatOf(line);
    plan[format](line, number);
  });
  if (plan.paths.length === 0) throw refusal(file, 1, "the plan is empty");
  // One point for each cell, however often it is visited, keeps a long plan small.
  const points = new Map<number, Point>();
  const pointAt = (cell: number): Point => points.getOrInsertComputed(cell, () => grid.point(cell));
  return plan.paths.map((path) => trimmed(path).map(pointAt));
}

function formatOf(line: string): PlanFormat {
  if (/^agent/i.test(line)) return "cbs";
  if (/^\d+\s*:/.test(line)) return "visualizer";
  if (/^\d*[udlrw]/i.test(line)) return "tracker";
  throw new InputError(`expected a plan such as "0:(5,16),", "Agent 0: (16,5)->" or "5r2d", but found ${quoted(line)}`);
}

/** Takes a plan line by line, with a method for each format. */
class PlanReader {
  readonly paths: number[][] = [];
  readonly #grid: Grid;
  readonly #units: Problem["units"];
  readonly #flipped: boolean;
  #steps = 0;
  #lastLine = 0;

  constructor(grid: Grid, units: Problem["units"], flipped: boolean) {
    this.#grid = grid;
    this.#units = units;
    this.#flipped = flipped;
  }

  visualizer(line: string): void {
    const turn = this.paths[0]?.length ?? 0;
    const from = numberedStart(line, /^(\d+)\s*:/, turn, `${turn}:(x,y),`);
    let unit = 0;
    readPairs(line, from, /\s*\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*(?:,|$)/y, "(x,y),", (x, y) => {
      if (turn === 0) this.#addPath();
      if (unit === this.paths.length) throw new InputError(`turn ${turn} has more units than the ${unit} of turn 0`);
      this.#count(1);
      this.paths[unit++].push(this.#grid.cellAt([x, y]));
    });
    if (unit < this.paths.length) {
      throw new InputError(`turn ${turn} has ${unit} of the ${this.paths.length} units of turn 0`);
    }
  }

  cbs(line: string): void {
    const unit = this.paths.length;
    const from = numberedStart(line, /^agent\s*(\d+)\s*:/i, unit, `Agent ${unit}: (row,column)->`);
    const path = this.#addPath();
    readPairs(line, from, /\s*\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*(?:->|$)/y, "(row,column)->", (y, x) => {
      this.#count(1);
      path.push(this.#grid.cellAt([x, y]));
    });
  }

  tracker(line: string, number: number): void {
    // A unit that starts on its goal may have an empty line. Any other blank line means nothing.
    const mayBeSkipped = number > this.#lastLine + 1 && !leadsBack(line);
    while (++this.#lastLine < number && mayBeSkipped && this.#nextStartsOnGoal()) this.#addPathAtStart();
    this.#lastLine = number;
    const grid = this.#grid;
    const path = this.#addPathAtStart();
    const what = `unit ${this.paths.length - 1}'s cell`;
    for (const [length, direction] of trackerRuns(line)) {
      this.#count(Math.max(length, 1));
      const from = path[path.length - 1];
      const way = this.#flipped && STEP_Y[direction] !== 0 ? direction ^ 1 : direction;
      grid.cellAt([grid.x(from) + length * STEP_X[way], grid.y(from) + length * STEP_Y[way]], what);
      for (let step = 1; step <= length; step++) path.push(from + step * grid.offsets[way]);
    }
  }

  #nextStartsOnGoal(): boolean {
    const unit = this.#units[this.paths.length];
    return unit !== undefined && `${unit.start}` === `${unit.goal}`;
  }

  #addPath(): number[] {
    const count = this.#units.length;
    if (this.paths.length === count) throw new InputError(`the plan has more units than the scenario's ${count}`);
    const path: number[] = [];
    checkUnitCount(this.paths.push(path));
    return path;
  }

  #addPathAtStart(): number[] {
    const path = this.#addPath();
    path.push(this.#grid.cellAt(this.#units[this.paths.length - 1].start));
    return path;
  }

  #count(steps: number): void {
    this.#steps += steps;
    if (this.#steps > LIMITS.planSteps) {
      throw new InputError(`the plan is too long; the limit is ${LIMITS.planSteps} steps over all units`);
    }
  }
}

/** Checks that a line opens with the next number, and returns where the rest of it begins. */
function numberedStart(line: string, opening: RegExp, expected: number, shape: string): number {
  const match = opening.exec(line);
  if (match && Number(match[1]) === expected) return match[0].length;
  throw new InputError(`expected "${shape}", but found ${quoted(line)}`);
}

function readPairs(line: string, from: number, pair: RegExp, shape: string, take: (a: number, b: number) => void) {
  pair.lastIndex = from;
  do {
    const at = pair.lastIndex;
    const match = pair.exec(line);
    if (!match) throw new InputError(`expected "${shape}" at column ${at + 1}, but found ${quoted(line.slice(at))}`);
    take(Number(match[1]), Number(match[2]));
  } while (pair.lastIndex < line.length);
}

function* trackerRuns(line: string): Generator<[length: number, direction: number]> {
  const run = /(\d*)([udlrw])/iy;
  while (run.lastIndex < line.length) {
    const at = run.lastIndex;
    const match = run.exec(line);
    if (!match) {
      const found = quoted(line.slice(at));
      throw new InputError(`expected steps such as "5r2d3w" (u, d, l, r or w) at column ${at + 1}, but found ${found}`);
    }
    yield [Number(match[1] || 1), TRACKER_DIRECTIONS[match[2].toLowerCase()]];
  }
}

/** Whether a line of steps ends where it began. */
function leadsBack(line: string): boolean {
  let [x, y] = [0, 0];
  for (const [length, direction] of trackerRuns(line)) {
    x += length * STEP_X[direction];
    y += length * STEP_Y[direction];
  }
  return x === 0 && y === 0;
}

export type PlanVerdict = { valid: true; cost: number; lastArrival: number } | { valid: false; reason: string };

/** Holds any solver's plan to the rules. Waits after a unit's last step cost nothing. */
export function checkPlan(problem: Problem, paths: Paths): PlanVerdict {
  const instance = toInstance(problem);
  const cells = paths.map((path, unit) => {
    const what = `unit ${unit}'s cell`;
    return trimmed(path.map((point) => instance.grid.cellAt(point, what)));
  });
  const reason = findFault(instance, cells);
  if (reason) return { valid: false, reason };
  const lastArrival = cells.reduce((latest, path) => Math.max(latest, path.length - 1), 0);
  return { valid: true, cost: planCost(instance.units, cells), lastArrival };
}
