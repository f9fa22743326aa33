import type { Area, Size } from "./camera.ts";
import { HUES } from "./lane-styles.ts";

const VARIABLES = [
  ...HUES,
  "floor",
  "grid",
  "wall",
  "fog",
  "heat",
  "flash",
  "muted",
  "text",
  "accent",
  "danger",
  "sans",
] as const;

export type Palette = Record<(typeof VARIABLES)[number], string>;

/** The theme's colours and font, which a canvas cannot take from CSS by itself. */
export function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement);
  return Object.fromEntries(VARIABLES.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Palette;
}

/** All that it takes to draw in one pane. The context's origin is the map's top left corner, in CSS pixels. */
export interface DrawContext {
  context: CanvasRenderingContext2D;
  palette: Palette;
  map: Size;
  /** The visible cells. */
  area: Area;
  /** CSS pixels to a cell. */
  scale: number;
  /** Device pixels to a CSS pixel. */
  ratio: number;
}

export function middleX({ map, scale }: DrawContext, cell: number): number {
  return ((cell % map.width) + 0.5) * scale;
}

export function middleY({ map, scale }: DrawContext, cell: number): number {
  return (Math.floor(cell / map.width) + 0.5) * scale;
}

export function isInSight({ area, scale }: DrawContext, x: number, y: number): boolean {
  return (
    x > (area.left - 1) * scale &&
    x < (area.right + 1) * scale &&
    y > (area.top - 1) * scale &&
    y < (area.bottom + 1) * scale
  );
}

/** Adds a cell's square to the path, smaller by `inset` cells on each side. */
export function traceCell(dc: DrawContext, cell: number, inset = 0): void {
  const side = Math.max(dc.scale * (1 - 2 * inset), 2);
  dc.context.roundRect(middleX(dc, cell) - side / 2, middleY(dc, cell) - side / 2, side, side, side / 5);
}

export interface Stroke {
  colour: string;
  width: number;
  alpha?: number;
  dash?: number;
}

/** Strokes the path, and leaves the context as it was. */
export function stroke({ context }: DrawContext, { colour, width, alpha = 1, dash }: Stroke): void {
  context.save();
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.globalAlpha = alpha;
  context.lineCap = context.lineJoin = "round";
  if (dash) context.setLineDash([dash, dash + width]);
  context.stroke();
  context.restore();
}

export function fill({ context }: DrawContext, colour: string, alpha = 1): void {
  context.fillStyle = colour;
  context.globalAlpha = alpha;
  context.fill();
  context.globalAlpha = 1;
}

/** A canvas that is not on the page, to draw on once and copy often. */
export function offscreenCanvas(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return canvas.getContext("2d") as CanvasRenderingContext2D;
}

/** A bitmap of one pixel a cell: `colour`, as opaque as `opacities` times `gain` says, from 0 to 255. */
export function alphaMask(map: Size, opacities: Uint8Array, gain: number, colour: string): CanvasRenderingContext2D {
  const bitmap = offscreenCanvas(map.width, map.height);
  const image = bitmap.createImageData(map.width, map.height);
  for (let cell = 0; cell < opacities.length; cell++) image.data[4 * cell + 3] = opacities[cell] * gain;
  bitmap.putImageData(image, 0, 0);
  bitmap.globalCompositeOperation = "source-in";
  bitmap.fillStyle = colour;
  bitmap.fillRect(0, 0, map.width, map.height);
  bitmap.globalCompositeOperation = "source-over";
  return bitmap;
}

/** Copies the visible cells from a bitmap of one pixel a cell. */
export function drawCells({ context, area, scale, ratio }: DrawContext, bitmap: CanvasRenderingContext2D): void {
  const { left, top } = area;
  const [width, height] = [area.right - left, area.bottom - top];
  context.imageSmoothingEnabled = scale * ratio < 2;
  context.drawImage(bitmap.canvas, left, top, width, height, left * scale, top * scale, width * scale, height * scale);
  context.imageSmoothingEnabled = true;
}
