// Tells when a lane is getting nowhere, and says where and why.

import type { Stuck } from "../compare/state.ts";
import type { Grid } from "../world/grid.ts";
import type { Units } from "../world/units.ts";

/** How often units may stand in the same places, with no progress between. Enough for any lane's patience to run out. */
const REPEATS = 12;
const NAMED_UNITS = 3;

/** Watches a lane that plans step by step. Progress is a goal reached, or a new low in the distance left. */
export class ProgressWatch {
  #lowest = Number.POSITIVE_INFINITY;
  #deliveries = 0;
  #goals: readonly (readonly number[])[] = [];
  #turn = -1;
  #idleTurns = 0;
  #stillTurns = 0;
  #lastPlaces = 0;
  readonly #seen = new Map<number, number>();

  /** Looks at a turn. `left` is the turns that the units would need with nobody in their way. */
  check(grid: Grid, troop: Units, left: number): "deadlock" | "livelock" | undefined {
    if (troop.age === this.#turn) return undefined;
    this.#turn = troop.age;
    const newGoals = troop.goals.some((goals, unit) => goals !== this.#goals[unit]);
    if (left < this.#lowest || newGoals || troop.deliveries !== this.#deliveries) {
      [this.#lowest, this.#deliveries, this.#goals] = [left, troop.deliveries, [...troop.goals]];
      this.#idleTurns = 0;
      this.#seen.clear();
    }
    const places = troop.cells.reduce((hash, cell) => (Math.imul(hash, 0x01000193) ^ cell) + (hash >>> 19), 1);
    const visits = (this.#seen.get(places) ?? 0) + 1;
    this.#seen.set(places, visits);
    this.#stillTurns = places === this.#lastPlaces ? this.#stillTurns + 1 : 1;
    this.#lastPlaces = places;
    const slowest = troop.periods.reduce((most, period) => Math.max(most, period), 1);
    if (this.#stillTurns >= REPEATS + slowest) return "deadlock";
    // A detour can be as long as the way round the map, and many units can mill about without ever repeating themselves.
    const patience = 4 * (grid.width + grid.height) * slowest;
    const circling = visits >= (REPEATS + slowest) * slowest && this.#stillTurns <= slowest;
    return circling || ++this.#idleTurns > patience ? "livelock" : undefined;
  }
}

const COMPLAINTS: Record<Stuck["kind"], [one: string, many: string]> = {
  deadlock: ["is shut in by other units", "block each other"],
  livelock: ["keeps moving and gets no nearer", "keep moving and get no nearer"],
  "cut off": ["has no way to its goal", "have no way to their goals"],
  "no plan": ["has no plan that reaches its goal", "have no plan that reaches their goals"],
};

/** Describes a stuck lane, unless no unit is under way. Blocked units are to blame only if no others are under way. */
export function describeStuck(
  grid: Grid,
  troop: Units,
  kind: Stuck["kind"],
  blocked: ReadonlySet<number>,
): Stuck | undefined {
  const underWay = troop.ids().filter((unit) => !troop.hasArrived(unit));
  if (underWay.length === 0) return undefined;
  const free = underWay.filter((unit) => !blocked.has(unit));
  const [units, cause] = free.length > 0 ? [free, kind] : [underWay, "cut off" as const];
  const named = units.slice(0, NAMED_UNITS).map((unit) => `${unit} at ${grid.label(troop.cells[unit])}`);
  if (units.length > NAMED_UNITS) named.push(`${units.length - NAMED_UNITS} more`);
  const list = new Intl.ListFormat("en-GB").format(named);
  const why = units.length === 1 ? `unit ${list} ${COMPLAINTS[cause][0]}` : `units ${list} ${COMPLAINTS[cause][1]}`;
  return { kind: cause, why, units, turn: troop.age };
}
