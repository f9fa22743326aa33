// A simulation as users describe it, and its translation into a first state.

import * as v from "valibot";
import { dealJobs, newPool } from "../bots/deliveries.ts";
import type { WallEvent } from "../formats/edits.ts";
import type { LaneName } from "../strategies/built-in.ts";
import { IMPORTED } from "../strategies/names.ts";
import type { Edit, Grid, Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE, type Instance } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import {
  PLANNING_KEYS,
  PROBLEM_KEYS,
  type Problem,
  type ProblemUnit,
  placeUnits,
  UNIT_KEYS,
} from "../world/problem.ts";
import { quoted } from "../world/quoted.ts";
import { checkedLater, fields, flag, id, listOf, oneOf, rawList, wholeNumber } from "../world/schema.ts";
import type { TimedEdit } from "../world/timeline.ts";
import { Units } from "../world/units.ts";
import { type Catalog, checkSettings, NEEDS_EXTRAS } from "./catalog.ts";
import { findHomes } from "./homes.ts";
import { Lane } from "./lane.ts";
import { IDLE, type Settings, type SimulationState } from "./state.ts";

export interface SetupUnit extends Omit<ProblemUnit, "goal"> {
  /** Without one, the unit has no order. */
  goal?: Point;
  /** Further goals, taken in order. */
  then?: Point[];
}

/** A bot that drops walls where they delay the units most. */
export interface SaboteurSetup {
  /** The walls that it may build in a round. In an endless round, each delivery lets it move its oldest. */
  budget: number;
  /** Default `"greedy"`. */
  form?: "greedy" | "trained";
  /** Turns between its moves. Default 4. */
  every?: number;
}

/** The settings that may change during a match. Null goes back to the default. */
export interface SettingChanges {
  sight?: number | null;
  weights?: unknown;
  saboteur?: SaboteurSetup | null;
}

export interface Setup extends Omit<Problem, "units"> {
  units?: SetupUnit[];
  events?: WallEvent[];
  /** Built-in ones, and the user's own. */
  lanes?: (LaneName | (string & {}))[];
  /** Free units take pick-up and drop-off jobs, without end. */
  deliveries?: boolean;
  /** How far the units of lanes `local` and `learned` see. Default everywhere. */
  sight?: number;
  /** The contents of a weights file, for lane `learned`. */
  weights?: unknown;
  saboteur?: SaboteurSetup;
  /** Another solver's plan, to be played as the lane `imported`. */
  plan?: Point[][];
  /** The most that one planning call may take. Default 2000. */
  timeLimitMs?: number;
  seed?: number;
  /** The user's own data. */
  id?: unknown;
}

const points = rawList<Point>("[x, y]");

export const EDIT_KEYS = { add: v.optional(points), remove: v.optional(points) };

export const SETTING_KEYS = {
  sight: v.nullish(wholeNumber(1, LIMITS.side)),
  weights: v.optional(v.unknown()),
  saboteur: v.nullish(
    fields({
      budget: wholeNumber(1, LIMITS.saboteurWalls),
      form: v.nullish(oneOf(["greedy", "trained"]), "greedy"),
      every: v.nullish(wholeNumber(1, LIMITS.turns), 4),
    }),
  ),
};

const setupUnit = fields({
  ...UNIT_KEYS,
  goal: v.nullish(checkedLater<Point>()),
  then: v.optional(rawList<Point>("cells", LIMITS.queuedGoals)),
});

export const SETUP_KEYS = {
  ...PROBLEM_KEYS,
  ...PLANNING_KEYS,
  ...SETTING_KEYS,
  units: v.nullish(listOf(setupUnit, "units", LIMITS.units), []),
  events: v.nullish(
    listOf(fields({ turn: wholeNumber(0, LIMITS.turns), ...EDIT_KEYS, id }), "edits", LIMITS.editedCells),
    [],
  ),
  lanes: v.nullish(rawList<string>("lanes")),
  deliveries: v.nullish(flag, false),
  plan: v.nullish(rawList<Point[]>("paths", Infinity, Array.isArray)),
};

/** A setup whose shape has been checked against `SETUP_KEYS`. */
type Checked = v.InferOutput<v.ObjectSchema<typeof SETUP_KEYS, undefined>>;

/** Checks a setup against its board, and throws an `InputError` that names the first thing wrong with it. */
export function firstState(setup: Checked & { lanes: string[] }, catalog: Catalog): SimulationState {
  const { moves, arrival, seed } = setup;
  const placed = setup.units.map((unit) => ({ ...unit, goal: unit.goal ?? unit.start }));
  const instance = placeUnits({ ...setup, units: placed }, { sharedGoals: true });
  const { grid } = instance;
  // JSON cannot hold Infinity, and this is as good as no limit.
  const timeLimitMs = Math.min(setup.timeLimitMs, Number.MAX_SAFE_INTEGER);
  const settings = withChanges(catalog, { moves, arrival, seed, timeLimitMs }, setup);
  const units = giveOrders(instance, setup.units);
  const events = readEvents(grid, setup.events);
  if (setup.plan && !catalog.extras) throw new InputError(NEEDS_EXTRAS);
  const imported = setup.plan && {
    ...Lane.from(IMPORTED, units).save(),
    script: catalog.extras?.readImportedPlan(instance, events, setup.plan),
  };
  for (const event of events) if (event.turn === 0) grid.edit(event);
  if (setup.deliveries) {
    units.pool = newPool(seed);
    dealJobs(grid, units);
  }
  const lanes = readLanes(setup.lanes, catalog).map((name) => Lane.from(name, units).save());
  return {
    turn: 0,
    map: grid.toRows(),
    settings,
    owners: placed.map(() => null),
    lanes: imported ? [...lanes, imported] : lanes,
    script: events.filter(({ turn }) => turn > 0),
    round: { round: 1, endless: units.endless },
    verdict: IDLE,
  };
}

/** The lanes that are named, once each, in the catalog's order. */
export function readLanes(names: readonly unknown[], { lanes, extras }: Catalog): string[] {
  const known = Object.keys(lanes);
  const stray = names.findIndex((name) => !known.includes(name as string));
  if (names.length > 0 && stray < 0) return known.filter((name) => names.includes(name));
  const complaint = `"lanes" ${stray < 0 ? "is empty" : `has ${quoted(names[stray])}`}; expected some of ${known.join(", ")}`;
  throw new InputError(extras ? complaint : `${complaint}; ${NEEDS_EXTRAS}`);
}

/** For changes whose shape has been checked against `SETTING_KEYS`. */
export function withChanges(
  catalog: Catalog,
  settings: Settings,
  { sight, weights, saboteur }: SettingChanges,
): Settings {
  return checkSettings(catalog, {
    ...settings,
    ...(sight !== undefined && { sight: sight ?? undefined }),
    ...(weights !== undefined && { weights }),
    ...(saboteur !== undefined && { saboteur: (saboteur ?? undefined) as Settings["saboteur"] }),
  });
}

/** `whose` begins the name of a cell that is refused. */
export function readEdit(grid: Grid, { add = [], remove = [] }: Omit<WallEvent, "turn">, whose = ""): Edit {
  const cells = (points: Point[], key: string): number[] => {
    const what = `a cell of ${whose}"${key}"`;
    return points.map((point) => grid.cellAt(point, what));
  };
  return { add: cells(add, "add"), remove: cells(remove, "remove") };
}

/** The size of an edit that has yet to be checked. */
export function countCells(edit: Omit<WallEvent, "turn"> | undefined): number {
  return [edit?.add, edit?.remove].reduce((sum, cells) => sum + (Array.isArray(cells) ? cells.length : 0), 0);
}

function readEvents(grid: Grid, events: readonly WallEvent[]): TimedEdit[] {
  if (events.reduce((sum, event) => sum + 1 + countCells(event), 0) > LIMITS.editedCells) {
    throw new InputError(`the events edit too many cells; the limit is ${LIMITS.editedCells}`);
  }
  return events
    .map((event, index) => ({ turn: event.turn, ...readEdit(grid, event, `event ${index}'s `) }))
    .sort((a, b) => a.turn - b.turn);
}

function giveOrders({ grid, units }: Instance, given: Checked["units"]): Units {
  const goals = given.map(({ goal, then = [] }, unit) => {
    const further = then.map((point) => grid.floorAt(point, `unit ${unit}'s further goal`));
    return goal ? [units[unit].goal, ...further] : further;
  });
  const mayCoincide = given.some(({ then }) => then !== undefined);
  const holders = new Map<number, number>();
  const homes: (number | undefined)[] = goals.map((own, unit) => {
    const last = own.at(-1);
    if (last === undefined) return undefined;
    if (units[unit].vanishes) return GONE;
    if (!holders.has(last)) holders.set(last, unit);
    else if (mayCoincide) return undefined;
    else
      throw new InputError(`units ${holders.get(last)} and ${unit} cannot both stay on the goal ${grid.label(last)}`);
    return last;
  });
  const homeless = [...homes.keys()].filter((unit) => homes[unit] === undefined);
  const wishes = homeless.map((unit) => goals[unit].at(-1) ?? units[unit].start);
  for (const [index, home] of findHomes(grid, wishes, new Set(holders.keys())).entries()) homes[homeless[index]] = home;
  const placed = Units.empty();
  for (const [unit, { start, period }] of units.entries()) {
    placed.place(unit, start, period);
    placed.send(unit, goals[unit], homes[unit] as number);
  }
  return placed;
}
