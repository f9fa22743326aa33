// The shapes drawn on cells. Each is a plain shape of its own: a canvas records those tens of times faster
// than images, and paints them faster than one long path.

import type { DrawContext } from "./canvas.ts";
import type { Corners } from "./lane-styles.ts";
import { MOST_SMALL_RINGS } from "./tuning.ts";

/** Where to draw: x and y by turns, in pixels. */
export type Places = readonly number[];

/** Below this many pixels to a cell, glyphs stop shrinking, so that units stay visible on the largest maps. */
const SMALLEST_CELL = 4;
/** Below this many, they lose their detail. */
const DETAIL_CELL = 12;
/** A unit's radius, in cells. */
const RADIUS = 0.37;

interface Style {
  colour: string;
  alpha?: number;
  /** An outline of this width, in place of a fill. */
  outline?: number;
  dash?: number;
  /** Without them, a circle. */
  corners?: Corners;
}

function cellOf({ scale }: DrawContext): number {
  return Math.max(scale, SMALLEST_CELL);
}

function draw({ context }: DrawContext, places: Places, radius: number, style: Style): void {
  const { colour, alpha = 1, outline, dash, corners } = style;
  context.save();
  context.fillStyle = context.strokeStyle = colour;
  context.globalAlpha *= alpha;
  context.lineWidth = outline ?? 1;
  context.lineJoin = "round";
  if (dash) context.setLineDash([dash]);
  for (let at = 0; at < places.length; at += 2) {
    const x = places[at];
    const y = places[at + 1];
    context.beginPath();
    if (!corners) context.arc(x, y, radius, 0, 2 * Math.PI);
    else {
      for (const corner of corners) context.lineTo(x + corner[0] * radius, y + corner[1] * radius);
      context.closePath();
    }
    if (outline) context.stroke();
    else context.fill();
  }
  context.restore();
}

function drawRectangles(
  dc: DrawContext,
  places: Places,
  width: number,
  height: number,
  { colour, alpha = 1 }: Style,
): void {
  const { context } = dc;
  context.fillStyle = colour;
  context.globalAlpha = alpha;
  for (let at = 0; at < places.length; at += 2) {
    const left = places[at] - width / 2;
    const top = places[at + 1] - height / 2;
    if (width < DETAIL_CELL) context.fillRect(left, top, width, height);
    else {
      context.beginPath();
      context.roundRect(left, top, width, height, width / 5);
      context.fill();
    }
  }
  context.globalAlpha = 1;
}

export function drawUnits(dc: DrawContext, places: Places, colour: string, corners?: Corners): void {
  const cell = cellOf(dc);
  if (cell === SMALLEST_CELL) drawRectangles(dc, places, cell * 0.8, cell * 0.8, { colour });
  else if (cell < DETAIL_CELL) draw(dc, places, cell * RADIUS * 1.15, { colour, corners });
  else {
    // A rim of floor parts a unit from the routes and ghosts beneath it.
    if (cell > 1.5 * DETAIL_CELL) draw(dc, places, cell * RADIUS + 1.3, { colour: dc.palette.floor, corners });
    draw(dc, places, cell * RADIUS, { colour, corners });
  }
}

/** A dashed line inside a slow unit. */
export function drawSlowMarks(dc: DrawContext, places: Places, corners?: Corners): void {
  const radius = dc.scale * RADIUS * 0.72;
  const style = { colour: dc.palette.floor, outline: Math.max(radius / 7, 1), dash: radius / 3, corners };
  if (dc.scale >= DETAIL_CELL) draw(dc, places, radius, style);
}

export function drawGhosts(dc: DrawContext, places: Places, colour: string, corners?: Corners): void {
  const cell = cellOf(dc);
  const radius = cell * RADIUS * 0.86;
  if (cell < DETAIL_CELL / 2) drawRectangles(dc, places, cell * 0.6, cell * 0.6, { colour });
  else {
    if (cell > 1.5 * DETAIL_CELL) draw(dc, places, radius, { colour, alpha: 0.16, corners });
    draw(dc, places, radius, { colour, outline: Math.max(cell / 16, cell < DETAIL_CELL ? 1 : 1.5), corners });
  }
}

export function drawGoals(dc: DrawContext, places: Places, colour: string): void {
  const cell = cellOf(dc);
  drawRectangles(dc, places, cell * 0.8, cell * 0.8, { colour, alpha: cell < DETAIL_CELL ? 0.22 : 0.15 });
  if (cell >= DETAIL_CELL) draw(dc, places, cell * 0.09, { colour, alpha: 0.8 });
}

export function drawParcels(dc: DrawContext, places: Places): void {
  drawRectangles(dc, places, dc.scale / 3, dc.scale / 3, { colour: dc.palette.muted, alpha: 0.7 });
}

/** On small cells a crowd of rings would be a blur, so each becomes a dot. */
export function drawRings(dc: DrawContext, places: Places, colour: string, alpha = 1): void {
  const cell = cellOf(dc);
  const isBlur = cell < DETAIL_CELL && places.length > 2 * MOST_SMALL_RINGS;
  if (isBlur) drawRectangles(dc, places, 3.5, 3.5, { colour, alpha });
  else draw(dc, places, Math.max(cell * RADIUS * 1.3, 3.5), { colour, alpha, outline: Math.min(cell / 11 + 0.4, 2.2) });
}

/** An exclamation mark on a unit's shoulder. */
export function drawAlerts(dc: DrawContext, places: Places): void {
  const { floor, text } = dc.palette;
  const radius = Math.max(dc.scale * 0.22, 4);
  const shifted = (down: number): Places => places.map((value, at) => value + radius * (at % 2 ? down - 1.45 : 1.45));
  draw(dc, shifted(0), radius + 1, { colour: floor });
  draw(dc, shifted(0), radius, { colour: text });
  drawRectangles(dc, shifted(-0.24), radius * 0.3, radius * 0.76, { colour: floor });
  drawRectangles(dc, shifted(0.48), radius * 0.3, radius * 0.3, { colour: floor });
}
