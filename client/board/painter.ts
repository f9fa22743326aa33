// Draws one frame. It knows how things look, and nothing of the rules.
import type { Point } from "../../shared/world/grid.ts";
import type { InspectorView } from "../inspector/view.ts";
import { type Area, type Camera, clamp, originOf, type Size, visibleArea } from "./camera.ts";
import { LaneView } from "./lane-view.ts";
import type { Hue, Look } from "./looks.ts";
import {
  type Draft,
  drawBox,
  drawCursor,
  drawDraft,
  drawInspected,
  drawPing,
  drawSpark,
  PING_MS,
  type Ping,
} from "./marks.ts";
import { Overlays } from "./overlays.ts";
import type { Pane } from "./panes.ts";
import { type Palette, type Pen, stroke } from "./pen.ts";
import type { Flash, LanePicture, Picture, Spark } from "./picture.ts";
import { Terrain } from "./terrain.ts";

export const FLASH_MS = 2200;

export interface Frame {
  picture: Picture;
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
  lookOf(lane: string): Look;
  selection: ReadonlySet<number>;
  othersSelections: readonly { hue: Hue; units: readonly number[] }[];
  flash?: Flash;
  /** Oldest first. */
  sparks: readonly Spark[];
  ping?: Ping;
  draft?: Draft;
  box?: Area;
  cursor?: { cell: Point; isBold: boolean };
  inspected?: InspectorView;
}

/** The terrain has a canvas of its own, under the rest, and is drawn again only when it or the camera changes. */
export class Painter {
  readonly #ground: HTMLCanvasElement;
  readonly #figures: HTMLCanvasElement;
  readonly #terrain = new Terrain();
  readonly #overlays = new Overlays();
  #groundShows: readonly unknown[] = [];

  constructor(ground: HTMLCanvasElement, figures: HTMLCanvasElement) {
    this.#ground = ground;
    this.#figures = figures;
  }

  /** Returns whether something is still moving, so that another frame is due. */
  draw(frame: Frame, now: number): boolean {
    const { picture, flash, ping } = frame;
    const ground = [picture.grid, picture.grid.revision, frame.panes, frame.camera, frame.palette, devicePixelRatio];
    if (ground.some((part, index) => part !== this.#groundShows[index])) {
      drawPanes(this.#ground, frame, (pen) => this.#terrain.draw(pen, picture.grid));
    }
    this.#groundShows = ground;

    const progress = frame.reducedMotion ? 1 : clamp((now - picture.movedAt) / picture.glideMs, 0, 1);
    drawPanes(this.#figures, frame, (pen, index) => {
      if (frame.inspected) drawInspected(pen, frame.inspected);
      else this.#drawLanes(pen, frame, index, progress, now);
      drawMarks(pen, frame, now);
    });
    const ages = [ageOf(flash, FLASH_MS, now), ageOf(frame.sparks.at(-1), FLASH_MS, now), ageOf(ping, PING_MS, now)];
    return Math.min(progress, ...ages) < 1;
  }

  #drawLanes(pen: Pen, frame: Frame, index: number, progress: number, now: number): void {
    const { picture, panes, selection } = frame;
    const viewOf = (lane: LanePicture): LaneView =>
      new LaneView(pen, picture, lane, frame.lookOf(lane.name), frame.hues, progress);
    const view = viewOf(picture.lanes[index]);
    const ghosts = frame.ghosts ? picture.lanes.slice(1).map(viewOf) : [];
    const heated = [view, ...ghosts].find(({ lane }) => lane.heat);
    const fogged = [view, ...ghosts].find(({ lane }) => lane.sight !== undefined);
    const flashAge = index === 0 ? ageOf(frame.flash, FLASH_MS, now) : 1;

    if (heated) this.#overlays.drawHeat(pen, heated);
    if (fogged) this.#overlays.drawFog(pen, fogged, picture.grid, panes[index], originOf(frame.camera, panes[index]));
    if (index === 0) {
      view.traceRoutes(picture.optimum);
      stroke(pen, { colour: pen.palette.green, width: Math.max(pen.scale * 0.4, 3), alpha: 0.16 });
    }
    view.drawGoals();
    view.drawRoutes(selection);
    if (frame.flash && flashAge < 1) drawFlash(pen, view, frame.flash, picture.turn, fade(frame, flashAge));
    for (const ghost of ghosts) ghost.drawGhosts(view.lane);
    view.drawUnits();
    for (const { hue, units } of frame.othersSelections) view.drawRings(units, pen.palette[hue]);
    view.drawRings(selection, pen.palette.text);
    for (const shown of [...ghosts, view]) shown.drawAlerts();
  }
}

/** Clears a canvas, and draws in each of its panes. */
function drawPanes(canvas: HTMLCanvasElement, frame: Frame, draw: (pen: Pen, index: number) => void): void {
  const { size, camera, palette } = frame;
  const map = frame.picture.grid;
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

function drawFlash(pen: Pen, view: LaneView, { turn, before, after }: Flash, now: number, alpha: number): void {
  const width = Math.min(Math.max(pen.scale / 9, 1.5), 5);
  view.traceRoutes(before);
  stroke(pen, { colour: pen.palette.danger, width: width * 0.7, alpha: alpha * 0.7, dash: 2 * width });
  view.traceRoutes(after.map(({ unit, path }) => ({ unit, path: path.slice(Math.max(now - turn, 0)) })));
  stroke(pen, { colour: pen.palette.flash, width, alpha });
  const touched = after.map(({ unit }) => unit);
  view.drawRings(touched, pen.palette.flash, alpha);
}

function drawMarks(pen: Pen, frame: Frame, now: number): void {
  const { sparks, draft, box, cursor, ping, reducedMotion } = frame;
  for (const spark of sparks) {
    const age = ageOf(spark, FLASH_MS, now);
    if (age < 1) drawSpark(pen, spark, fade(frame, age));
  }
  if (draft) drawDraft(pen, draft);
  if (box) drawBox(pen, box);
  if (cursor) drawCursor(pen, cursor.cell, cursor.isBold);
  const age = ageOf(ping, PING_MS, now);
  if (ping && age < 1) drawPing(pen, ping, reducedMotion ? 0.4 : age);
}
