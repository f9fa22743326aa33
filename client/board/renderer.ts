// Draws one frame. It knows how things look, and nothing of the rules.
import type { Point } from "../../shared/world/grid.ts";
import type { InspectorView } from "../inspector/view.ts";
import { type Area, type Camera, clamp, originOf, type Size, visibleArea } from "./camera.ts";
import { type DrawContext, type Palette, stroke } from "./canvas.ts";
import { LaneRenderer } from "./lane-renderer.ts";
import type { Hue, LaneStyle } from "./lane-styles.ts";
import {
  drawBox,
  drawCursor,
  drawInspected,
  drawOrderMarker,
  drawPendingCells,
  drawWallHighlight,
  type OrderMarker,
  type PendingCells,
} from "./marks.ts";
import { Overlays } from "./overlays.ts";
import type { Pane } from "./panes.ts";
import type { LaneSnapshot, RepairHighlight, Snapshot, WallHighlight } from "./snapshot.ts";
import { Terrain } from "./terrain.ts";
import { HIGHLIGHT_MS, ORDER_MARKER_MS } from "./tuning.ts";

export interface Frame {
  snapshot: Snapshot;
  size: Size;
  /** One for each lane, or one for the live lane. */
  panes: readonly Pane[];
  camera: Camera;
  palette: Palette;
  /** Whether a single pane shows the other lanes too. */
  ghosts: boolean;
  reducedMotion: boolean;
  /** The players' colours, by their ids. */
  hues: ReadonlyMap<string, Hue>;
  styleOf(lane: string): LaneStyle;
  selection: ReadonlySet<number>;
  othersSelections: readonly { hue: Hue; units: readonly number[] }[];
  repairHighlight?: RepairHighlight;
  /** Oldest first. */
  wallHighlights: readonly WallHighlight[];
  orderMarker?: OrderMarker;
  pendingCells?: PendingCells;
  box?: Area;
  cursor?: { cell: Point; isBold: boolean };
  inspected?: InspectorView;
}

/** The terrain has a canvas of its own, under the rest, and is drawn again only when it or the camera changes. */
export class Renderer {
  readonly #terrainCanvas: HTMLCanvasElement;
  readonly #unitCanvas: HTMLCanvasElement;
  readonly #terrain = new Terrain();
  readonly #overlays = new Overlays();
  #terrainInputs: readonly unknown[] = [];

  constructor(terrainCanvas: HTMLCanvasElement, unitCanvas: HTMLCanvasElement) {
    this.#terrainCanvas = terrainCanvas;
    this.#unitCanvas = unitCanvas;
  }

  /** Returns whether something is still moving, so that another frame is due. */
  draw(frame: Frame, now: number): boolean {
    const { snapshot, repairHighlight, orderMarker } = frame;
    const inputs = [snapshot.grid, snapshot.grid.revision, frame.panes, frame.camera, frame.palette, devicePixelRatio];
    if (inputs.some((part, index) => part !== this.#terrainInputs[index])) {
      drawPanes(this.#terrainCanvas, frame, (dc) => this.#terrain.draw(dc, snapshot.grid));
    }
    this.#terrainInputs = inputs;

    const progress = frame.reducedMotion ? 1 : clamp((now - snapshot.movedAt) / snapshot.tweenMs, 0, 1);
    drawPanes(this.#unitCanvas, frame, (dc, index) => {
      if (frame.inspected) drawInspected(dc, frame.inspected);
      else this.#drawLanes(dc, frame, index, progress, now);
      drawMarks(dc, frame, now);
    });
    const ages = [
      ageOf(repairHighlight, HIGHLIGHT_MS, now),
      ageOf(frame.wallHighlights.at(-1), HIGHLIGHT_MS, now),
      ageOf(orderMarker, ORDER_MARKER_MS, now),
    ];
    return Math.min(progress, ...ages) < 1;
  }

  #drawLanes(dc: DrawContext, frame: Frame, index: number, progress: number, now: number): void {
    const { snapshot, panes, selection } = frame;
    const viewOf = (lane: LaneSnapshot): LaneRenderer =>
      new LaneRenderer(dc, snapshot, lane, frame.styleOf(lane.name), frame.hues, progress);
    const view = viewOf(snapshot.lanes[index]);
    const ghosts = frame.ghosts ? snapshot.lanes.slice(1).map(viewOf) : [];
    const heated = [view, ...ghosts].find(({ lane }) => lane.heat);
    const fogged = [view, ...ghosts].find(({ lane }) => lane.sight !== undefined);
    const repairAge = index === 0 ? ageOf(frame.repairHighlight, HIGHLIGHT_MS, now) : 1;

    if (heated) this.#overlays.drawHeat(dc, heated);
    if (fogged) this.#overlays.drawFog(dc, fogged, snapshot.grid, panes[index], originOf(frame.camera, panes[index]));
    if (index === 0) {
      view.traceRoutes(snapshot.optimum);
      stroke(dc, { colour: dc.palette.green, width: Math.max(dc.scale * 0.4, 3), alpha: 0.16 });
    }
    view.drawGoals();
    view.drawRoutes(selection);
    if (frame.repairHighlight && repairAge < 1)
      drawRepairHighlight(dc, view, frame.repairHighlight, snapshot.turn, fade(frame, repairAge));
    for (const ghost of ghosts) ghost.drawGhosts(view.lane);
    view.drawUnits();
    for (const { hue, units } of frame.othersSelections) view.drawRings(units, dc.palette[hue]);
    view.drawRings(selection, dc.palette.text);
    for (const shown of [...ghosts, view]) shown.drawAlerts();
  }
}

/** Clears a canvas, and draws in each of its panes. */
function drawPanes(canvas: HTMLCanvasElement, frame: Frame, draw: (dc: DrawContext, index: number) => void): void {
  const { size, camera, palette } = frame;
  const map = frame.snapshot.grid;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  const ratio = devicePixelRatio;
  const pixels = (length: number): number => Math.round(length * ratio);
  const [width, height] = [pixels(size.width), pixels(size.height)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.clearRect(0, 0, width, height);
  for (const [index, pane] of frame.panes.entries()) {
    const [x, y] = originOf(camera, pane);
    context.save();
    context.beginPath();
    context.rect(pixels(pane.left), pixels(pane.top), pixels(pane.width), pixels(pane.height));
    context.clip();
    context.setTransform(ratio, 0, 0, ratio, pixels(pane.left + x), pixels(pane.top + y));
    draw({ context, palette, map, area: visibleArea(camera, map, pane), scale: camera.scale, ratio }, index);
    context.restore();
  }
}

/** From 0 to 1 while something shows, and 1 or more after it. */
function ageOf(thing: { at: number } | undefined, lifeMs: number, now: number): number {
  return thing ? Math.max(now - thing.at, 0) / lifeMs : 1;
}

function fade({ reducedMotion }: Frame, age: number): number {
  return reducedMotion ? 1 : 1 - age ** 3;
}

function drawRepairHighlight(
  dc: DrawContext,
  view: LaneRenderer,
  { turn, before, after }: RepairHighlight,
  now: number,
  alpha: number,
): void {
  const width = clamp(dc.scale / 9, 1.5, 5);
  view.traceRoutes(before);
  stroke(dc, { colour: dc.palette.danger, width: width * 0.7, alpha: alpha * 0.7, dash: 2 * width });
  view.traceRoutes(after.map(({ unit, path }) => ({ unit, path: path.slice(Math.max(now - turn, 0)) })));
  stroke(dc, { colour: dc.palette.flash, width, alpha });
  const touched = after.map(({ unit }) => unit);
  view.drawRings(touched, dc.palette.flash, alpha);
}

function drawMarks(dc: DrawContext, frame: Frame, now: number): void {
  const { wallHighlights, pendingCells, box, cursor, orderMarker, reducedMotion } = frame;
  for (const highlight of wallHighlights) {
    const age = ageOf(highlight, HIGHLIGHT_MS, now);
    if (age < 1) drawWallHighlight(dc, highlight, fade(frame, age));
  }
  if (pendingCells) drawPendingCells(dc, pendingCells);
  if (box) drawBox(dc, box);
  if (cursor) drawCursor(dc, cursor.cell, cursor.isBold);
  const age = ageOf(orderMarker, ORDER_MARKER_MS, now);
  if (orderMarker && age < 1) drawOrderMarker(dc, orderMarker, reducedMotion ? 0.4 : age);
}
