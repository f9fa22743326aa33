// Seeded ways to put units on a map. Every unit can reach its goal when alone.
import * as v from "valibot";
import { Flood } from "../search/nearest-cell.ts";
import { Grid, type Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { toPoints } from "../world/points.ts";
import { checkUnitCount, type ProblemUnit } from "../world/problem.ts";
import { Random } from "../world/random.ts";
import { anySeed, fields, flag, read, wholeNumber } from "../world/schema.ts";
import { mainRegion } from "./floor.ts";

const scatterOptions = fields({ seed: anySeed, furtherGoals: v.nullish(wholeNumber(0), 0) });
const squadOptions = fields({ seed: anySeed, crossing: v.nullish(flag, false) });

/** Starts and goals anywhere. With `furtherGoals`, each unit has that many more in `then`, no two in a row alike. */
export function scatterUnits(
  map: readonly string[],
  count: number,
  options: { seed?: number; furtherGoals?: number } = {},
): (ProblemUnit & { then?: Point[] })[] {
  const { seed, furtherGoals } = read(scatterOptions, options, "the options argument");
  const grid = Grid.fromRows(map);
  const random = new Random(seed);
  const region = regionFor(grid, count);
  const starts = random.shuffle(region).slice(0, count);
  const goals = random.shuffle(region);
  const further = starts.map((_, unit) => {
    let at = unit;
    return Array.from({ length: furtherGoals }, () => {
      at = (at + 1 + random.below(goals.length - 1)) % goals.length;
      return goals[at];
    });
  });
  return toPoints(grid, further).map((then, unit) => {
    const placed = { start: grid.point(starts[unit]), goal: grid.point(goals[unit]) };
    return furtherGoals === 0 ? placed : { ...placed, then };
  });
}

/** A squad that stands together and is sent far away. With `crossing`, two squads that trade places. */
export function squadUnits(
  map: readonly string[],
  count: number,
  options: { seed?: number; crossing?: boolean } = {},
): ProblemUnit[] {
  const { seed, crossing } = read(squadOptions, options, "the options argument");
  const grid = Grid.fromRows(map);
  const random = new Random(seed);
  const size = crossing ? Math.ceil(count / 2) : count;
  const region = regionFor(grid, crossing ? 2 * size : size);
  const flood = new Flood(grid);
  const byDistance = flood.from(region[random.below(region.length)]).all();
  const home = byDistance.slice(0, size);
  const atHome = new Set(crossing ? home : []);
  const target = byDistance[byDistance.length - 1 - random.below(byDistance.length / 2)];
  const away = flood
    .from(target)
    .all()
    .filter((cell) => !atHome.has(cell));
  const march = (starts: number[], goals: number[]): ProblemUnit[] => {
    const places = random.shuffle(goals.slice(0, starts.length));
    return starts.map((start, unit) => ({ start: grid.point(start), goal: grid.point(places[unit]) }));
  };
  return [...march(home, away), ...march(away.slice(0, count - size), home)];
}

function regionFor(grid: Grid, count: number): number[] {
  checkUnitCount(read(wholeNumber(0), count, "the number of units"));
  const region = mainRegion(grid);
  if (region.length >= count) return region;
  throw new InputError(`${count} units do not fit on the map's ${region.length} connected cells`);
}
