// What a lane knows that the map does not show: its learned delays, and the limits of its sight.
import type { Grid, Point } from "../../shared/world/grid.ts";
import type { Size } from "./camera.ts";
import {
  alphaMask,
  type DrawContext,
  drawCells,
  fill,
  isInSight,
  offscreenCanvas,
  stroke,
  traceCell,
} from "./canvas.ts";
import type { LaneRenderer } from "./lane-renderer.ts";
import { FOG_DETAIL } from "./tuning.ts";

export class Overlays {
  #heat: { of: Uint8Array; colour: string; bitmap: CanvasRenderingContext2D } | undefined;
  readonly #fog = offscreenCanvas(1, 1);

  drawHeat(dc: DrawContext, { lane }: LaneRenderer): void {
    if (!lane.heat) return;
    const colour = dc.palette.heat;
    if (this.#heat?.of !== lane.heat || this.#heat.colour !== colour) {
      this.#heat = { of: lane.heat, colour, bitmap: alphaMask(dc.map, lane.heat, 0.8, colour) };
    }
    drawCells(dc, this.#heat.bitmap);
  }

  /** `origin` is where the map's corner falls in the pane. */
  drawFog(dc: DrawContext, view: LaneRenderer, grid: Grid, pane: Size, [left, top]: Point): void {
    const { sight, unseen = [] } = view.lane;
    if (sight === undefined) return;
    const { context, scale, palette } = dc;
    const fog = this.#fog;
    fog.canvas.width = Math.ceil(pane.width * FOG_DETAIL);
    fog.canvas.height = Math.ceil(pane.height * FOG_DETAIL);
    fog.setTransform(FOG_DETAIL, 0, 0, FOG_DETAIL, left * FOG_DETAIL, top * FOG_DETAIL);
    fog.fillStyle = palette.fog;
    fog.fillRect(0, 0, grid.width * scale, grid.height * scale);
    const reach = (sight + 0.5) * scale;
    for (const [unit, x] of view.xs.entries()) fog.clearRect(x - reach, view.ys[unit] - reach, 2 * reach, 2 * reach);
    context.globalAlpha = 0.42;
    context.drawImage(fog.canvas, -left, -top, fog.canvas.width / FOG_DETAIL, fog.canvas.height / FOG_DETAIL);
    context.globalAlpha = 1;

    // An edit that the lane has not seen shows as half there.
    for (const isWall of [0, 1]) {
      context.beginPath();
      for (const cell of unseen) {
        const inSight = isInSight(dc, grid.x(cell) * scale, grid.y(cell) * scale);
        if (inSight && grid.walls[cell] === isWall) traceCell(dc, cell, 0.06);
      }
      fill(dc, isWall ? palette.floor : palette.wall, 0.45);
      stroke(dc, { colour: palette.text, width: 1, alpha: 0.7, dash: 3 });
    }
  }
}
