import type { Grid } from "../../shared/world/grid.ts";
import { alphaMask, type DrawContext, drawCells, fill } from "./canvas.ts";

/** From this many pixels to a cell, grid lines are drawn; and from this many, walls have round corners. */
const RULED_SCALE = 9;
const ROUND_SCALE = 12;

/** The floor and its walls. */
export class Terrain {
  /** A pixel a cell, for when the cells are small. */
  #small: { grid: Grid; revision: number; colour: string; bitmap: CanvasRenderingContext2D } | undefined;

  draw(dc: DrawContext, grid: Grid): void {
    const { context, map, scale, palette } = dc;
    context.beginPath();
    context.roundRect(0, 0, map.width * scale, map.height * scale, Math.min(scale / 3, 10));
    fill(dc, palette.floor);
    context.globalCompositeOperation = "source-atop";
    if (scale < RULED_SCALE) drawCells(dc, this.#updatedBitmap(grid, palette.wall));
    else {
      drawGridLines(dc);
      drawWalls(dc, grid);
    }
  }

  #updatedBitmap(grid: Grid, colour: string): CanvasRenderingContext2D {
    const known = this.#small?.grid === grid && this.#small.colour === colour ? this.#small : undefined;
    const flips = known && grid.flipsSince(known.revision);
    const bitmap = known && flips ? known.bitmap : alphaMask(grid, grid.walls, 255, colour);
    for (const cell of flips ?? [])
      bitmap[grid.walls[cell] ? "fillRect" : "clearRect"](grid.x(cell), grid.y(cell), 1, 1);
    this.#small = { grid, revision: grid.revision, colour, bitmap };
    return bitmap;
  }
}

/** Where a line between cells falls. On whole device pixels, neighbours meet without a seam. */
function edge({ scale, ratio }: DrawContext, cells: number): number {
  return Math.round(cells * scale * ratio) / ratio;
}

function drawGridLines(dc: DrawContext): void {
  const { context, area, palette } = dc;
  const [left, top, right, bottom] = [area.left, area.top, area.right, area.bottom].map((cells) => edge(dc, cells));
  context.fillStyle = palette.grid;
  for (let x = area.left + 1; x < area.right; x++) context.fillRect(edge(dc, x), top, 1, bottom - top);
  for (let y = area.top + 1; y < area.bottom; y++) context.fillRect(left, edge(dc, y), right - left, 1);
}

/** Draws each row's runs of wall. A corner is round where no other wall, nor the map's edge, touches it. */
function drawWalls(dc: DrawContext, { walls, width, height }: Grid): void {
  const { context, area, scale, palette } = dc;
  const isWall = (x: number, y: number): boolean =>
    x < 0 || y < 0 || x >= width || y >= height || walls[y * width + x] === 1;
  const radius = (x: number, y: number, dx: number, dy: number): number =>
    isWall(x + dx, y) || isWall(x, y + dy) ? 0 : scale / 5;
  context.fillStyle = palette.wall;
  for (let y = area.top; y < area.bottom; y++) {
    const [top, bottom] = [edge(dc, y), edge(dc, y + 1)];
    for (let x = area.left; x < area.right; x++) {
      if (!isWall(x, y)) continue;
      const first = x;
      while (x + 1 < area.right && isWall(x + 1, y)) x++;
      const [left, right] = [edge(dc, first), edge(dc, x + 1)];
      if (scale < ROUND_SCALE) context.fillRect(left, top, right - left, bottom - top);
      else {
        const radii = [radius(first, y, -1, -1), radius(x, y, 1, -1), radius(x, y, 1, 1), radius(first, y, -1, 1)];
        context.beginPath();
        context.roundRect(left, top, right - left, bottom - top, radii);
        context.fill();
      }
    }
  }
}
