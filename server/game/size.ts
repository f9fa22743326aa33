// Which matches may share the main thread. The bounds keep the worst single piece of work in one to some tens of
// milliseconds, as `npm run bench -- stalls` shows. A larger match gets a thread, where it can hold up only itself.
import type { Match } from "../../shared/match/match.ts";
import type { MatchState } from "../../shared/match/state.ts";
import type { Payload } from "../../shared/protocol/commands.ts";
import type { GameCommand } from "./commands.ts";

const SMALL = {
  cells: 2 ** 17,
  units: 512,
  /** Dealing deliveries may search most of the map for each unit. */
  unitsTimesCells: 2 ** 22,
  /** Queued goals in one lane, scripted edits and their cells, and the steps of an imported plan. */
  listed: 2 ** 14,
  /** What it was read from. A small match's own save stays below this, however long it has run. */
  sourceBytes: 5 * 2 ** 20,
};

function fits(cells: number, units: number, listed: number): boolean {
  return (
    cells <= SMALL.cells && units <= SMALL.units && units * cells <= SMALL.unitsTimesCells && listed <= SMALL.listed
  );
}

const totalLength = (lists: readonly (readonly unknown[])[]): number =>
  lists.reduce((sum, { length }) => sum + length, 0);

export function isSmall({ map, owners, lanes, script }: MatchState, sourceBytes: number): boolean {
  const perLane = lanes.map(({ troop, script = [] }) => totalLength(troop.goals) + totalLength(script));
  const scripted = script.reduce((sum, { add, remove }) => sum + 1 + add.length + remove.length, 0);
  const listed = Math.max(...perLane) + scripted;
  return sourceBytes <= SMALL.sourceBytes && fits(map.length * map[0].length, owners.length, listed);
}

/** Whether a small match is sure to be small after a command too. */
export function staysSmall({ grid, lanes, live }: Match, name: GameCommand, payload: unknown): boolean {
  const { cells, units, queue } = payload as Partial<Payload<"spawn"> & Payload<"order">>;
  const count = (list: unknown): number => (Array.isArray(list) ? list.length : 0);
  if (name === "spawn") return fits(grid.size, live.troop.ids().length + count(cells), 0);
  if (name !== "order" || !queue) return true;
  return fits(grid.size, 0, Math.max(...lanes.map(({ troop }) => totalLength(troop.goals))) + count(units));
}
