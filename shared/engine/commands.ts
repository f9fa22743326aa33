// What each command takes, and what it does. Each checks all of its input before it changes anything.
import * as v from "valibot";
import { newPool } from "../bots/deliveries.ts";
import type { Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { GONE } from "../world/instance.ts";
import { LIMITS } from "../world/limits.ts";
import { checkUnitCount, UNIT_KEYS } from "../world/problem.ts";
import { quoted } from "../world/quoted.ts";
import { checkedLater, fields, flag, rawList } from "../world/schema.ts";
import { Units } from "../world/units.ts";
import { findHomes, homesBesides } from "./homes.ts";
import { countOf, type Order } from "./order.ts";
import type { Race } from "./race.ts";
import { EDIT_KEYS, readEdit, readLanes, SETTING_KEYS, type SettingChanges, withChanges } from "./setup.ts";

/** Each command: what it is given, and what it answers. */
export interface Commands {
  spawn: [{ cells: Point[]; period?: number }, number[]];
  remove: [{ units: number[] }, undefined];
  order: [{ units: number[]; target: Point; queue?: boolean }, undefined];
  stop: [{ units: number[] }, undefined];
  editWalls: [{ add?: Point[]; remove?: Point[] }, undefined];
  setLanes: [{ lanes: string[] }, undefined];
  setDeliveries: [{ on: boolean }, undefined];
  configure: [SettingChanges, undefined];
}

export type CommandName = keyof Commands;
export type Payload<Name extends CommandName> = Commands[Name][0];
export type Result<Name extends CommandName> = Commands[Name][1];

/** A command as it waits, and as it is saved. `by` is the id of the player who gave it. */
export interface Command {
  name: CommandName;
  payload: unknown;
  by?: string;
}

interface Handler<Name extends CommandName> {
  schema: v.GenericSchema<unknown, Payload<Name>>;
  /** Whether it may go ahead while an order is being worked out. Those that begin a round may not. */
  passesOrders?: true;
  /** An order's answer is what is left for the planner to do. */
  run(race: Race, payload: Payload<Name>, by?: string): Name extends "order" ? Order : Result<Name>;
}

const some = <Item>(what: string): v.GenericSchema<Item[]> =>
  v.pipe(rawList<Item>(what), v.minLength(1, `a list of one or more ${what}`));
const unitIds = some<number>("unit ids");

export const COMMANDS: { [Name in CommandName]: Handler<Name> } = {
  order: {
    schema: fields({ units: unitIds, target: checkedLater<Point>(), queue: v.nullish(flag, false) }),
    run({ grid, live, lanes }, { units: ids, target, queue }, by) {
      const units = onBoard(live.units, ids);
      const queued = queue === true && units.some((unit) => !live.units.hasArrived(unit));
      // A goal is queued in every lane, and one that has fallen behind the live lane has more of them left.
      const full = units.find(
        (unit) => queued && lanes.some((lane) => lane.units.goals[unit].length > LIMITS.queuedGoals),
      );
      if (full !== undefined) {
        throw new InputError(`unit ${full} already has ${LIMITS.queuedGoals} goals queued, which is the limit`);
      }
      return { units, target: grid.floorAt(target, "the target"), queued, by };
    },
  },

  stop: {
    schema: fields({ units: unitIds }),
    run(race, payload, by) {
      const units = new Units(race.live.units);
      const ids = onBoard(units, payload.units);
      stop(race, units, ids);
      race.beginRound(units, { changed: ids, cause: `stop of ${countOf(ids)}`, by });
    },
  },

  /** New units take the lowest ids that are not in use. */
  spawn: {
    schema: fields({ cells: some<Point>("[x, y]"), period: UNIT_KEYS.period }),
    run(race, { cells: points, period = 1 }, by) {
      const { grid, owners } = race;
      const units = new Units(race.live.units);
      checkUnitCount(units.cells.filter((cell) => cell !== GONE).length + points.length);
      const taken = new Set(units.cells);
      const cells = points.map((point) => {
        const cell = grid.floorAt(point);
        if (taken.has(cell)) throw new InputError(`there is already a unit at ${grid.label(cell)}`);
        taken.add(cell);
        return cell;
      });
      const homes = findHomes(grid, cells, new Set(units.homes));
      let unit = 0;
      const ids = cells.map((cell, at) => {
        while (unit < units.cells.length && units.cells[unit] !== GONE) unit++;
        units.place(unit, cell, period);
        units.send(unit, [], homes[at]);
        owners[unit] = by ?? null;
        return unit;
      });
      race.beginRound(units, { changed: ids, cause: `spawn of ${countOf(ids)}`, by });
      return ids;
    },
  },

  remove: {
    schema: fields({ units: unitIds }),
    run(race, payload, by) {
      const units = new Units(race.live.units);
      const ids = onBoard(units, payload.units);
      for (const unit of ids) {
        units.place(unit, GONE, 1);
        units.send(unit, [], GONE);
        race.owners[unit] = null;
      }
      race.beginRound(units, { changed: ids, cause: `removal of ${countOf(ids)}`, by });
    },
  },

  setDeliveries: {
    schema: fields({ on: flag }),
    run(race, { on }, by) {
      const units = new Units(race.live.units);
      const carriers = [...(units.pool?.carriers ?? [])];
      stop(race, units, carriers);
      units.pool = on ? newPool(race.settings.seed) : undefined;
      race.beginRound(units, { changed: carriers, cause: `deliveries ${on ? "on" : "off"}`, by });
    },
  },

  editWalls: {
    schema: fields(EDIT_KEYS),
    passesOrders: true,
    run: (race, edit) => void race.edit(readEdit(race.grid, edit)),
  },

  setLanes: {
    schema: fields({ lanes: rawList<string>("lanes") }),
    passesOrders: true,
    run: (race, { lanes }) => void race.setLanes(readLanes(["live", ...lanes], race.catalog)),
  },

  configure: {
    schema: fields(SETTING_KEYS),
    passesOrders: true,
    run: (race, changes) => void race.configure(withChanges(race.catalog, race.settings, changes)),
  },
};

/** The units named, once each. One that is just vanishing is left out, since players still see it on its goal. */
function onBoard(units: Units, ids: readonly number[]): number[] {
  for (const unit of ids) {
    if (!Number.isInteger(unit) || !(units.cells[unit] >= 0)) {
      throw new InputError(`there is no unit ${quoted(unit)} on the board`);
    }
  }
  const staying = [...new Set(ids)].filter((unit) => units.isOnBoard(unit));
  if (staying.length === 0) throw new InputError(`unit ${ids[0]} has arrived and is leaving the board`);
  return staying;
}

/** Ends units' orders. Each stays where it is, or as near as it can if that cell is another's goal. */
function stop({ grid }: Race, units: Units, ids: readonly number[]): void {
  const cells = ids.map((unit) => units.cells[unit]);
  const homes = findHomes(grid, cells, new Set(homesBesides(units, ids)));
  for (const [at, unit] of ids.entries()) units.send(unit, [], homes[at]);
}
