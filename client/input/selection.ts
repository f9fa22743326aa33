// Which units a click or a box takes. A player picks only those that they may command.
import { effect } from "@preact/signals";
import type { Point } from "../../shared/world/grid.ts";
import type { Area } from "../board/camera.ts";
import { plural } from "../format.ts";
import { announcement, notify } from "../state/notices.ts";
import { me, players } from "../state/room.ts";
import { selection } from "../state/view.ts";
import { camera, snapshot } from "../state/viewport.ts";
import { BOX_REACH_CELLS, CLICK_REACH_PIXELS } from "./tuning.ts";

/** The player who owns a unit, if that is somebody else. */
function otherOwnerOf(unit: number): string | undefined {
  const owner = snapshot.value?.owners[unit];
  return owner === me.value?.id ? undefined : players.value.find(({ id }) => id === owner)?.name;
}

function isSelectable(unit: number): boolean {
  return (snapshot.value?.lanes[0].cells[unit] ?? -1) >= 0 && otherOwnerOf(unit) === undefined;
}

export function selectableUnits(): number[] {
  return [...(snapshot.value?.lanes[0].cells.keys() ?? [])].filter(isSelectable);
}

/** The middles of a lane's units as they show now, part of the way through their steps. */
function placesIn(lane: number): (Point | undefined)[] {
  if (!snapshot.value) return [];
  const { grid, lanes, movedAt, tweenMs } = snapshot.value;
  const { cells, before } = lanes[lane];
  const progress = Math.min((performance.now() - movedAt) / tweenMs, 1);
  return cells.map((cell, unit) => {
    const from = before[unit] >= 0 ? before[unit] : cell;
    const x = grid.x(from) + (grid.x(cell) - grid.x(from)) * progress;
    const y = grid.y(from) + (grid.y(cell) - grid.y(from)) * progress;
    return cell < 0 ? undefined : [x + 0.5, y + 0.5];
  });
}

export function unitNear([x, y]: Point, lane: number): number | undefined {
  let reach = Math.max(0.6, CLICK_REACH_PIXELS / camera.value.scale);
  let nearest: number | undefined;
  for (const [unit, place] of placesIn(lane).entries()) {
    const distance = place ? Math.hypot(place[0] - x, place[1] - y) : Infinity;
    if (distance < reach) [nearest, reach] = [unit, distance];
  }
  return nearest;
}

export function unitsIn({ left, top, right, bottom }: Area, lane: number): number[] {
  return placesIn(lane).flatMap((place, unit) =>
    place && Math.max(left - place[0], place[0] - right, top - place[1], place[1] - bottom) < BOX_REACH_CELLS
      ? [unit]
      : [],
  );
}

/** With `adding`, units join the selection, or leave it if all of them are in it already. */
export function select(units: readonly number[], adding = false): void {
  const allowed = units.filter(isSelectable);
  const owner = allowed.length === 0 && units.map(otherOwnerOf).find((name) => name !== undefined);
  if (owner) notify(`Only ${owner} can command ${units.length === 1 ? "that unit" : "those units"}.`, true);
  const before = new Set(adding ? selection.value : []);
  const picked = new Set(allowed);
  const chosen = picked.isSubsetOf(before) ? before.difference(picked) : before.union(picked);
  selection.value = chosen;
  announcement.value = `${plural(chosen.size, "unit")} selected`;
}

effect(() => {
  const kept = [...selection.value].filter(isSelectable);
  if (kept.length < selection.value.size) selection.value = new Set(kept);
});
