// Keeps the planner's copy of a lane up to date. Paths and lists of goals never change, only get replaced, so the
// planner is sent just those that are not the very ones that it has.
import { Units, type UnitsState } from "../../world/units.ts";
import type { Lane } from "../lane.ts";
import { Routes } from "../routes.ts";

type List = readonly number[] | undefined;

/** New lists for some units. */
export interface ListChanges {
  units: number[];
  lists: List[];
}

export interface LaneUpdate {
  name: string;
  round: number;
  units: Omit<UnitsState, "goals" | "pool">;
  goals: ListChanges;
  paths: ListChanges;
  cursors: number[];
  blocked: number[];
}

/** A lane as it was when a job was asked for. It is the job's own. */
export interface LaneSnapshot extends Pick<LaneUpdate, "name" | "round"> {
  units: Units;
  routes: Routes;
  blocked: ReadonlySet<number>;
}

/** The lists that the planner has for one lane. The simulation and the planner each keep one, and they agree. */
export class LaneSync {
  readonly #goals: List[] = [];
  readonly #paths: List[] = [];

  /** On the simulation's side. */
  describe({ name, units, routes, blocked }: Lane, round: number): LaneUpdate {
    const { goals, pool: _, ...rest } = new Units(units);
    const { length } = goals;
    return {
      name,
      round,
      units: rest,
      goals: takeChanges(this.#goals, goals, length),
      paths: takeChanges(this.#paths, routes.paths, length),
      cursors: goals.map((_, unit) => routes.cursors[unit] ?? 0),
      blocked: [...blocked],
    };
  }

  /** On the planner's side. */
  apply({ name, round, units, goals, paths, cursors, blocked }: LaneUpdate): LaneSnapshot {
    applyChanges(this.#goals, goals, cursors.length);
    applyChanges(this.#paths, paths, cursors.length);
    return {
      name,
      round,
      units: new Units({ ...units, goals: this.#goals as UnitsState["goals"] }),
      routes: new Routes(this.#paths, cursors),
      blocked: new Set(blocked),
    };
  }
}

/** Brings `known` up to date, and returns what that changed. */
function takeChanges(known: List[], present: readonly List[], length: number): ListChanges {
  const changes: ListChanges = { units: [], lists: [] };
  for (let unit = 0; unit < length; unit++) {
    if (known[unit] === present[unit]) continue;
    changes.units.push(unit);
    changes.lists.push(present[unit]);
  }
  applyChanges(known, changes, length);
  return changes;
}

export function applyChanges(known: List[], { units, lists }: ListChanges, length: number): void {
  // Filled from the front, because arrays with holes are slow.
  while (known.length < length) known.push(undefined);
  for (let at = 0; at < units.length; at++) known[units[at]] = lists[at];
}
