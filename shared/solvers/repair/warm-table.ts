// Reserving every path would be most of a repair's work in a busy room, so each repair leaves its table to the next,
// which moves it on by the turns played since. A path that has changed meanwhile is simply reserved again.
import { NOBODY, Reservations } from "../../search/reservations.ts";
import type { Search } from "../../search/search.ts";
import type { Path } from "../../world/instance.ts";
import type { Attempt } from "../attempt.ts";
import { countTurns, type PartialPlan, type Reserved } from "../lns/partial-plan.ts";
import { MOST_BLOAT, MOST_PAST, PATHS_PER_SLICE, SAMPLES, SPARE_BYTES } from "./settings.ts";

type Stored = Pick<PartialPlan, "search" | "units" | "paths">;

/** Where one lane's repairs leave their table. */
export interface WarmTable {
  left?: Stored;
}

/** Hands on a plan's table. No unit may be unplanned, and the plan must not be used again. */
export function storeTable(warm: WarmTable, { attempt, search, units, paths }: PartialPlan): void {
  const mostBytes = MOST_BLOAT * Reservations.bytesFor(attempt.instance.grid, countTurns(paths)) + SPARE_BYTES;
  if (search.bytes <= mostBytes) warm.left = { search, units, paths };
}

/** The last repair's table, holding just those of `paths` that go on as they were, or undefined if it is of no use. */
export function* takeTable(
  warm: WarmTable,
  attempt: Attempt,
  paths: readonly (Path | undefined)[],
): Search<Reserved | undefined> {
  const { units } = attempt.instance;
  const old = warm.left;
  warm.left = undefined;
  const played = old && turnsPlayed(old.paths, paths);
  if (!old || played === undefined) return undefined;
  const { table } = old.search;
  const newNumbers = new Int32Array(old.units.length).fill(NOBODY);
  let renumbered = false;
  const held = paths.map((path, unit) => {
    const was = path ? oldNumber(old, played, unit, path, units[unit].vanishes) : NOBODY;
    if (was === NOBODY) return undefined;
    newNumbers[was] = unit;
    renumbered ||= was !== unit;
    return path;
  });
  for (let was = newNumbers.indexOf(NOBODY), freed = 1; was >= 0; was = newNumbers.indexOf(NOBODY, was + 1), freed++) {
    table.remove(old.paths[was] as Path);
    if (freed % PATHS_PER_SLICE === 0) yield;
  }
  table.now += played;
  if (renumbered || table.now > MOST_PAST) yield* table.compact(newNumbers);
  return { search: old.search, paths: held };
}

/** The number under which the table holds a path, or `NOBODY`. It changes when a unit before it leaves the board. */
function oldNumber(old: Stored, played: number, unit: number, path: Path, vanishes: boolean): number {
  if (unit < old.units.length && holds(old, unit, played, path, vanishes)) return unit;
  const { table } = old.search;
  const was = table.occupant(path[0], table.now + played);
  return was !== NOBODY && holds(old, was, played, path, vanishes) ? was : NOBODY;
}

function holds({ units, paths }: Stored, unit: number, played: number, path: Path, vanishes: boolean): boolean {
  const earlier = paths[unit] as Path;
  if (units[unit].vanishes !== vanishes || (vanishes && played >= earlier.length)) return false;
  return continues(earlier, played, path);
}

function turnsPlayed(old: readonly (Path | undefined)[], paths: readonly (Path | undefined)[]): number | undefined {
  let samples = 0;
  for (const path of paths) {
    if (!path || path.length === 1) continue;
    for (const earlier of old as Path[]) {
      const played = earlier.length - path.length;
      if (played >= 0 && continues(earlier, played, path)) return played;
    }
    if (++samples === SAMPLES) break;
  }
  return undefined;
}

/** Whether a path is what is left of an earlier one after some turns. */
function continues(earlier: Path, played: number, path: Path): boolean {
  const from = Math.min(played, earlier.length - 1);
  if (path.length !== earlier.length - from) return false;
  for (let turn = 0; turn < path.length; turn++) if (path[turn] !== earlier[from + turn]) return false;
  return true;
}
