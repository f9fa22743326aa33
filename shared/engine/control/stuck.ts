// Tells when a lane is getting nowhere, and says where and why.

import type { Grid } from "../../world/grid.ts";
import type { Units } from "../../world/units.ts";
import type { Lane } from "../lane.ts";
import type { Stuck } from "../state.ts";
import { CONTROL } from "../tuning.ts";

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
  check(grid: Grid, units: Units, left: number): "deadlock" | "livelock" | undefined {
    if (units.age === this.#turn) return undefined;
    this.#turn = units.age;
    const newGoals = units.goals.some((goals, unit) => goals !== this.#goals[unit]);
    if (left < this.#lowest || newGoals || units.deliveries !== this.#deliveries) {
      [this.#lowest, this.#deliveries, this.#goals] = [left, units.deliveries, [...units.goals]];
      this.#idleTurns = 0;
      this.#seen.clear();
    }
    const places = units.cells.reduce((hash, cell) => (Math.imul(hash, 0x01000193) ^ cell) + (hash >>> 19), 1);
    const visits = (this.#seen.get(places) ?? 0) + 1;
    this.#seen.set(places, visits);
    this.#stillTurns = places === this.#lastPlaces ? this.#stillTurns + 1 : 1;
    this.#lastPlaces = places;
    const slowest = units.periods.reduce((most, period) => Math.max(most, period), 1);
    if (this.#stillTurns >= CONTROL.repeats + slowest) return "deadlock";
    // A detour can be as long as the way round the map, and many units can mill about without ever repeating themselves.
    const patience = 4 * (grid.width + grid.height) * slowest;
    const circling = visits >= (CONTROL.repeats + slowest) * slowest && this.#stillTurns <= slowest;
    return circling || ++this.#idleTurns > patience ? "livelock" : undefined;
  }
}

const COMPLAINTS: Record<Exclude<Stuck["kind"], "failed">, [one: string, many: string]> = {
  deadlock: ["is shut in by other units", "block each other"],
  livelock: ["keeps moving and gets no nearer", "keep moving and get no nearer"],
  "cut off": ["has no way to its goal", "have no way to their goals"],
  "no plan": ["has no plan that reaches its goal", "have no plan that reaches their goals"],
};

/** Describes a stuck lane, unless no unit is under way. Blocked units are to blame only if no others are under way. */
export function describeStuck(grid: Grid, { units, blocked }: Lane, kind: keyof typeof COMPLAINTS): Stuck | undefined {
  const underWay = units.ids().filter((unit) => !units.hasArrived(unit));
  if (underWay.length === 0) return undefined;
  const free = underWay.filter((unit) => !blocked.has(unit));
  const [stuck, cause] = free.length > 0 ? [free, kind] : [underWay, "cut off" as const];
  const named = stuck.slice(0, NAMED_UNITS).map((unit) => `${unit} at ${grid.label(units.cells[unit])}`);
  if (stuck.length > NAMED_UNITS) named.push(`${stuck.length - NAMED_UNITS} more`);
  const [one, many] = COMPLAINTS[cause];
  const last = named.pop();
  const why = stuck.length === 1 ? `unit ${last} ${one}` : `units ${named.join(", ")} and ${last} ${many}`;
  return { kind: cause, why, units: stuck, turn: units.age };
}

/** A lane whose strategy cannot go on. It rests until the next round. */
export function failure({ units }: Lane, why: string): Stuck {
  return { kind: "failed", why, units: [], turn: units.age };
}
