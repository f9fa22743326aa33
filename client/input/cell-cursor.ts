// The keyboard's pointer: a cursor on a cell, and a box that Shift stretches from it.
import type { Point } from "../../shared/world/grid.ts";
import { clamp } from "../board/camera.ts";
import { announcement } from "../state/notices.ts";
import { box, cursor, selection, tool } from "../state/view.ts";
import { camera, mapSize, panBy, reveal, snapshot } from "../state/viewport.ts";
import { Brush } from "./brush.ts";
import { order } from "./commands.ts";
import { spanning } from "./pointer.ts";
import { select, selectableUnits, unitsIn } from "./selection.ts";
import { PAN_PIXELS } from "./tuning.ts";

let anchor: Point = [0, 0];

/** The cursor's cell. Before it has shown, that is the middle of the view. */
function here(): Point {
  return onMap(cursor.value?.cell ?? [Math.floor(camera.value.x), Math.floor(camera.value.y)]);
}

function onMap([x, y]: Point): Point {
  return [clamp(x, 0, mapSize.value.width - 1), clamp(y, 0, mapSize.value.height - 1)];
}

function moveTo(cell: Point): void {
  cursor.value = { cell, isBold: true };
  reveal(cell);
  if (!snapshot.value) return;
  const { grid, lanes } = snapshot.value;
  const at = grid.cellAt(cell);
  const unit = lanes[0].cells.indexOf(at);
  announcement.value = `${grid.label(at)}, ${unit >= 0 ? `unit ${unit}` : grid.walls[at] ? "wall" : "floor"}`;
}

export function moveCursor([dx, dy]: Point, stretching: boolean): void {
  if (tool.value === "pan") {
    panBy([-dx * PAN_PIXELS, -dy * PAN_PIXELS]);
    return;
  }
  const from = here();
  const to = onMap([from[0] + dx, from[1] + dy]);
  if (!box.value) anchor = from;
  box.value = stretching ? spanning(anchor, to, 1) : undefined;
  moveTo(to);
}

/** Does to the box, or else to the cursor's cell, what a click with the tool would. */
export function applyTool(adding: boolean): void {
  const area = box.value ?? spanning(here(), here(), 1);
  box.value = undefined;
  cursor.value = { cell: here(), isBold: true };
  if (tool.value === "select" || tool.value === "pan") {
    select(unitsIn(area, 0), adding);
    return;
  }
  const brush = new Brush(tool.value, area.right - area.left + area.bottom - area.top > 2 ? anchor : here());
  brush.fill(area);
  brush.finish();
}

export function orderToCursor(queue: boolean): void {
  order(here(), queue);
}

/** Selects the unit after, or before, the last one selected, and takes the cursor to it. */
export function selectNext(step: 1 | -1): void {
  const units = selectableUnits();
  const last = units.indexOf([...selection.value].at(-1) ?? -1);
  const unit = units.at(last < 0 ? Math.min(step, 0) : (last + step) % units.length);
  const cell = unit === undefined ? -1 : (snapshot.value?.lanes[0].cells[unit] ?? -1);
  if (unit === undefined || !snapshot.value || cell < 0) return;
  select([unit]);
  moveTo(snapshot.value.grid.point(cell));
}
