// A match as users describe it, and its translation into a match's first state.

import { dealJobs, newPool } from "../bots/deliveries.ts";
import { IDLE, Round } from "../compare/round.ts";
import type { MatchState, Settings } from "../compare/state.ts";
import type { WallEvent } from "../formats/edits.ts";
import { DEFAULT_LANES, LANE_NAMES, type LaneName } from "../strategies/built-in.ts";
import { checkWeights } from "../strategies/learned/weights.ts";
import { findIllegalMove } from "../world/check.ts";
import type { Grid, Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE, type Instance, trimmed } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import { DEFAULT_TIME_LIMIT_MS, type Problem, type ProblemUnit, toInstance } from "../world/problem.ts";
import { Units } from "../world/units.ts";
import { atLeast, oneOf, wholeNumber } from "./checks.ts";
import { findHomes } from "./homes.ts";
import { IMPORTED, Lane } from "./lane.ts";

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

export interface MatchSetup extends Omit<Problem, "units"> {
  units?: SetupUnit[];
  events?: WallEvent[];
  /** Default `live`, `resolve`, `on-conflict` and `periodic`. */
  lanes?: LaneName[];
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
}

/** Checks a setup from outside, and throws an `InputError` that names the first thing wrong with it. */
export function firstState(setup: MatchSetup, { needsLive = true } = {}): MatchState {
  if (typeof setup !== "object" || setup === null) throw new InputError("a problem must be a JSON object");
  const given = setup.units ?? [];
  const units = Array.isArray(given) ? given.map((unit) => ({ ...unit, goal: unit?.goal ?? unit?.start })) : given;
  const instance = toInstance({ ...setup, units }, { sharedGoals: true });
  const { grid } = instance;
  const settings: Settings = {
    moves: grid.moves,
    arrival: setup.arrival ?? "stay",
    seed: readSeed(setup.seed),
    // JSON cannot hold Infinity, and this is as good as no limit.
    timeLimitMs: Math.min(atLeast("timeLimitMs", setup.timeLimitMs, 0, DEFAULT_TIME_LIMIT_MS), Number.MAX_SAFE_INTEGER),
    ...readChanges(setup),
  };
  const troop = muster(instance, given);
  const events = readEvents(grid, setup.events ?? []);
  const imported = setup.plan ? [{ ...Lane.from(IMPORTED, troop).save(), script: readPlan(instance, setup.plan) }] : [];
  for (const event of events) if (event.turn === 0) grid.edit(event);
  if (oneOf("deliveries", setup.deliveries, [false, true])) {
    troop.pool = newPool(settings.seed);
    dealJobs(grid, troop);
  }
  const lanes = readLanes(setup.lanes ?? DEFAULT_LANES, needsLive).map((name) => Lane.from(name, troop).save());
  return {
    turn: 0,
    map: grid.toRows(),
    settings,
    owners: units.map(() => null),
    lanes: [...lanes, ...imported],
    script: events.filter(({ turn }) => turn > 0),
    round: Round.opening(1, 0, troop, "start"),
    verdict: IDLE,
    past: [],
    earlier: [],
  };
}

function readSeed(seed: unknown): number {
  if (seed === Infinity) throw new InputError('"seed" is Infinity; expected a finite number of at least 0');
  return atLeast("seed", seed, 0, 0);
}

/** Lanes in the order of the scoreboard. */
export function readLanes(names: readonly unknown[], needsLive: boolean): LaneName[] {
  if (!Array.isArray(names) || (names.length === 0 && !needsLive)) {
    throw new InputError(`"lanes" must be a list of some of ${LANE_NAMES.join(", ")}`);
  }
  const chosen = new Set(names.map((name) => oneOf("lanes", name, LANE_NAMES)));
  return LANE_NAMES.filter((name) => chosen.has(name) || (needsLive && name === "live"));
}

/** Checks the settings that are given, and leaves out the others. */
export function readChanges({ sight, weights, saboteur }: SettingChanges): Pick<Settings, keyof SettingChanges> {
  return {
    ...(sight !== undefined && { sight: sight === null ? undefined : wholeNumber('"sight"', sight, 1, LIMITS.side) }),
    ...(weights !== undefined && { weights: checkWeights(weights) }),
    ...(saboteur !== undefined && { saboteur: saboteur === null ? undefined : readSaboteur(saboteur) }),
  };
}

function readSaboteur(saboteur: SaboteurSetup): Settings["saboteur"] {
  if (typeof saboteur !== "object") throw new InputError('"saboteur" must be an object, such as { "budget": 8 }');
  return {
    budget: wholeNumber(`the saboteur's "budget"`, saboteur.budget, 1, LIMITS.saboteurWalls),
    form: oneOf("form", saboteur.form, ["greedy", "trained"]),
    every: wholeNumber(`the saboteur's "every"`, saboteur.every ?? 4, 1, LIMITS.turns),
  };
}

/** The cells of one side of an edit. */
export function readCells(grid: Grid, points: readonly Point[] | undefined, what: string): number[] {
  if (points !== undefined && !Array.isArray(points)) throw new InputError(`${what} must be a list of [x, y]`);
  return (points ?? []).map((point) => grid.cellAt(point, `a cell of ${what}`));
}

/** The size of an edit that has yet to be checked. */
export function countCells(edit: Partial<Pick<WallEvent, "add" | "remove">> | undefined): number {
  return [edit?.add, edit?.remove].reduce((sum, cells) => sum + (Array.isArray(cells) ? cells.length : 0), 0);
}

function readEvents(grid: Grid, events: readonly WallEvent[]): MatchState["script"] {
  if (!Array.isArray(events)) throw new InputError('"events" must be a list of { "turn", "add", "remove" }');
  const cells = events.reduce((sum, event) => sum + 1 + countCells(event), 0);
  if (cells > LIMITS.editedCells)
    throw new InputError(`the events edit too many cells; the limit is ${LIMITS.editedCells}`);
  return events
    .map((event, index) => ({
      turn: wholeNumber(`event ${index}'s turn`, event?.turn, 0, LIMITS.turns),
      add: readCells(grid, event.add, `event ${index}'s "add"`),
      remove: readCells(grid, event.remove, `event ${index}'s "remove"`),
    }))
    .sort((a, b) => a.turn - b.turn);
}

function muster({ grid, units }: Instance, given: readonly SetupUnit[]): Units {
  const goals = given.map(({ goal, then = [] }, unit) => {
    if (!Array.isArray(then) || then.length > LIMITS.queuedGoals) {
      throw new InputError(`unit ${unit}'s "then" must be a list of at most ${LIMITS.queuedGoals} cells`);
    }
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
  const troop = Units.empty();
  for (const [unit, { start, period }] of units.entries()) {
    troop.place(unit, start, period);
    troop.send(unit, goals[unit], homes[unit] as number);
  }
  return troop;
}

function readPlan(instance: Instance, plan: readonly Point[][]): number[][] {
  if (!Array.isArray(plan) || !plan.every(Array.isArray)) throw new InputError('"plan" must be a list of paths');
  const paths = plan.map((path, unit) =>
    trimmed(path.map((point) => instance.grid.cellAt(point, `a cell of path ${unit}`))),
  );
  const fault = findIllegalMove(instance, paths);
  if (fault) throw new InputError(`the plan breaks a rule: ${fault}`);
  return paths;
}
