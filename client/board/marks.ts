// What people are doing on the board: pointing, boxing, painting and ordering, and the search node that they study.
import type { Point } from "../../shared/world/grid.ts";
import type { InspectorView } from "../inspector/view.ts";
import type { Area } from "./camera.ts";
import { type DrawContext, fill, stroke, traceCell } from "./canvas.ts";
import type { WallHighlight } from "./snapshot.ts";

/** Cells that have been painted, and that the server has yet to confirm. */
export interface PendingCells {
  kind: "wall" | "erase" | "spawn";
  cells: readonly number[];
}

/** An order's target, which is marked at once, before the server answers. */
export interface OrderMarker {
  at: number;
  cell: Point;
}

export function drawPendingCells(dc: DrawContext, { kind, cells }: PendingCells): void {
  const { context, palette } = dc;
  context.beginPath();
  for (const cell of cells) traceCell(dc, cell, kind === "spawn" ? 0.2 : 0.02);
  fill(dc, { wall: palette.wall, erase: palette.floor, spawn: palette.accent }[kind], 0.6);
}

export function drawWallHighlight(dc: DrawContext, { cells }: WallHighlight, alpha: number): void {
  dc.context.beginPath();
  for (const cell of cells) traceCell(dc, cell, Math.min(0.04, 0.5 - 3 / dc.scale));
  fill(dc, dc.palette.danger, 0.45 * alpha);
  stroke(dc, { colour: dc.palette.danger, width: Math.min(dc.scale / 10, 2.5), alpha });
}

export function drawBox(dc: DrawContext, { left, top, right, bottom }: Area): void {
  const { context, scale, palette } = dc;
  context.beginPath();
  context.roundRect(left * scale, top * scale, (right - left) * scale, (bottom - top) * scale, 3);
  fill(dc, palette.accent, 0.1);
  stroke(dc, { colour: palette.accent, width: 1.5 });
}

/** The cell under the pointer, or, more boldly, under the keyboard's cursor. */
export function drawCursor(dc: DrawContext, [x, y]: Point, isBold: boolean): void {
  dc.context.beginPath();
  traceCell(dc, y * dc.map.width + x, isBold ? Math.min(0, 0.5 - 6 / dc.scale) : 0.03);
  if (isBold) stroke(dc, { colour: dc.palette.floor, width: 5 });
  stroke(dc, { colour: dc.palette[isBold ? "text" : "accent"], width: isBold ? 2.5 : 1.5, alpha: isBold ? 1 : 0.55 });
}

/** `age` runs from 0 to 1. */
export function drawOrderMarker(dc: DrawContext, { cell: [x, y] }: OrderMarker, age: number): void {
  const { context, scale, palette } = dc;
  context.beginPath();
  context.arc((x + 0.5) * scale, (y + 0.5) * scale, Math.max(scale, 16) * (0.25 + 0.75 * (1 - age) ** 2), 0, 7);
  stroke(dc, { colour: palette.accent, width: 2.5, alpha: 1 - age ** 3 });
}

/** A node of the search, in place of the units in play. */
export function drawInspected(dc: DrawContext, { units }: InspectorView): void {
  const { context, scale, palette, map } = dc;
  const middle = ([x, y]: Point): Point => [(x + 0.5) * scale, (y + 0.5) * scale];
  const letter = (name: string, at: Point, colour: string, size: number): void => {
    const [x, y] = middle(at);
    context.font = `700 ${scale * size}px ${palette.sans}`;
    context.fillStyle = colour;
    context.fillText(name, x, y + scale * size * 0.36, scale * 0.75);
  };
  context.textAlign = "center";
  for (const sharing of Map.groupBy(units, ({ goal }) => goal.join()).values()) {
    const [{ goal }] = sharing;
    context.beginPath();
    traceCell(dc, goal[1] * map.width + goal[0], 0.09);
    fill(dc, palette.accent, 0.15);
    letter(sharing.map(({ name }) => name.toLowerCase()).join(" "), [goal[0], goal[1] + 0.22], palette.accent, 0.3);
  }
  for (const { at, chosen, pruned, held } of units) {
    context.beginPath();
    for (const to of held) traceMove(dc, middle(at), middle(to));
    stroke(dc, { colour: palette.muted, width: Math.max(scale / 18, 1), dash: scale / 16 });
    context.beginPath();
    if (chosen) traceMove(dc, middle(at), middle(chosen));
    stroke(dc, { colour: pruned ? palette.danger : palette.text, width: Math.max(scale / 12, 1.5) });
  }
  for (const { name, at } of units) {
    context.beginPath();
    context.arc(...middle(at), scale * 0.34, 0, 7);
    fill(dc, palette.accent);
    letter(name, at, palette.floor, 0.42);
  }
}

/** An arrow, or a ring for a wait. */
function traceMove({ context, scale }: DrawContext, [fromX, fromY]: Point, [toX, toY]: Point): void {
  if (fromX === toX && fromY === toY) {
    context.moveTo(toX + scale * 0.45, toY);
    context.arc(toX, toY, scale * 0.45, 0, 7);
    return;
  }
  const angle = Math.atan2(fromY - toY, fromX - toX);
  context.moveTo(fromX, fromY);
  context.lineTo(toX, toY);
  for (const barb of [angle - 0.6, angle + 0.6]) {
    context.moveTo(toX, toY);
    context.lineTo(toX + (Math.cos(barb) * scale) / 4, toY + (Math.sin(barb) * scale) / 4);
  }
}
