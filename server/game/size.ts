// Which matches may share the main thread. The bounds keep the worst single piece of work in one to some tens of
// milliseconds, as `npm run bench -- load` shows. A larger match gets a thread, where it can hold up only itself.

import type { MatchState } from "../../shared/compare/state.ts";
import type { Command } from "../../shared/engine/commands.ts";
import type { Race } from "../../shared/engine/race.ts";

const SMALL = {
  cells: 2 ** 17,
  units: 512,
  /** With deliveries, whose deal may search most of the map for each unit. */
  unitsTimesCells: 2 ** 19,
  /** Queued goals in one lane, scripted edits and their cells, and the steps of an imported plan. */
  listed: 2 ** 14,
  /** What it was read from. A small match's own save stays below this, however long it has run. */
  sourceBytes: 5 * 2 ** 20,
};

interface Size {
  cells: number;
  units: number;
  listed: number;
  deliveries: boolean;
}

function fits({ cells, units, listed, deliveries }: Size): boolean {
  if (deliveries && units * cells > SMALL.unitsTimesCells) return false;
  return cells <= SMALL.cells && units <= SMALL.units && listed <= SMALL.listed;
}

const totalLength = (lists: readonly (readonly unknown[])[]): number =>
  lists.reduce((sum, { length }) => sum + length, 0);

export function isSmall({ map, owners, lanes, script }: MatchState, sourceBytes: number): boolean {
  const perLane = lanes.map(({ troop, script = [] }) => totalLength(troop.goals) + totalLength(script));
  const scripted = script.reduce((sum, { add, remove }) => sum + 1 + add.length + remove.length, 0);
  const listed = Math.max(...perLane) + scripted;
  const deliveries = lanes.some(({ troop }) => troop.pool);
  const cells = map.length * map[0].length;
  return sourceBytes <= SMALL.sourceBytes && fits({ cells, units: owners.length, listed, deliveries });
}

/** Whether a small match is sure to be small after some commands too, which have yet to be checked. */
export function staysSmall({ grid, lanes, live }: Race, commands: readonly Command[]): boolean {
  const count = (list: unknown): number => (Array.isArray(list) ? list.length : 0);
  const size = {
    cells: grid.size,
    units: live.units.ids().length,
    listed: 0,
    deliveries: live.units.pool !== undefined,
  };
  for (const { name, payload } of commands) {
    const { cells, units, queue, on } = payload as Record<string, unknown>;
    if (name === "spawn") size.units += count(cells);
    if (name === "order" && queue) size.listed += count(units);
    if (name === "setDeliveries" && on === true) size.deliveries = true;
  }
  if (size.listed > 0) size.listed += Math.max(...lanes.map(({ units }) => totalLength(units.goals)));
  return fits(size);
}
