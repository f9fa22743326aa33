import { clamp } from "./camera.ts";
import { type DrawContext, isInSight, middleX, middleY, stroke } from "./canvas.ts";
import * as glyphs from "./glyphs.ts";
import type { Hue, LaneStyle } from "./lane-styles.ts";
import type { LaneSnapshot, Route, Snapshot } from "./snapshot.ts";
import { SHOWN_GOALS } from "./tuning.ts";

/** From this many pixels to a cell, units show their numbers. */
const NUMBER_SCALE = 24;
const PALE_HUES: readonly Hue[] = ["sky", "yellow"];

/** One lane in one pane, part of the way through a turn. */
export class LaneRenderer {
  readonly lane: LaneSnapshot;
  /** Each unit's place in pixels, or NaN if it is off the board. */
  readonly xs: Float32Array;
  readonly ys: Float32Array;
  readonly #dc: DrawContext;
  readonly #snapshot: Snapshot;
  readonly #style: LaneStyle;
  readonly #hues: ReadonlyMap<string | null, Hue>;

  /** `hues` holds the players' colours by their ids, and `progress` runs from 0 to 1 as units step. */
  constructor(
    dc: DrawContext,
    snapshot: Snapshot,
    lane: LaneSnapshot,
    style: LaneStyle,
    hues: ReadonlyMap<string | null, Hue>,
    progress: number,
  ) {
    this.#dc = dc;
    this.#snapshot = snapshot;
    this.#style = style;
    this.#hues = hues;
    this.lane = lane;
    const { cells, before } = lane;
    this.xs = new Float32Array(cells.length).fill(Number.NaN);
    this.ys = new Float32Array(cells.length);
    for (let unit = 0; unit < cells.length; unit++) {
      const cell = cells[unit];
      if (cell < 0) continue;
      const from = before[unit] >= 0 ? before[unit] : cell;
      this.xs[unit] = middleX(dc, from) * (1 - progress) + middleX(dc, cell) * progress;
      this.ys[unit] = middleY(dc, from) * (1 - progress) + middleY(dc, cell) * progress;
    }
  }

  drawGoals(): void {
    const dc = this.#dc;
    const { goals, jobs = [] } = this.lane;
    const add = (places: number[], cell: number): void => this.#place(places, middleX(dc, cell), middleY(dc, cell));
    const parcels: number[] = [];
    for (const [pickUp] of jobs) add(parcels, pickUp);
    glyphs.drawParcels(dc, parcels);
    for (const [hue, units] of this.#unitsByHue()) {
      const places: number[] = [];
      for (const unit of units) {
        for (let index = 0; index < goals[unit].length && index < SHOWN_GOALS; index++) add(places, goals[unit][index]);
      }
      glyphs.drawGoals(dc, places, dc.palette[hue]);
    }
  }

  /** The selected units' routes stand out, and go on through their queued goals. */
  drawRoutes(selection: ReadonlySet<number>): void {
    const dc = this.#dc;
    const width = clamp(dc.scale / 14, 1, 3);
    const faint = selection.size > 0 || this.lane.routes.length > 40 ? 0.22 : 0.4;
    for (const [hue, routes] of Map.groupBy(this.lane.routes, ({ unit }) => this.#hueOf(unit))) {
      const colour = dc.palette[hue];
      this.traceRoutes(routes.filter(({ unit }) => !selection.has(unit)));
      stroke(dc, { colour, width, alpha: faint });
      const chosen = routes.filter(({ unit }) => selection.has(unit));
      this.traceRoutes(chosen);
      stroke(dc, { colour, width: width * 1.25, alpha: 0.75 });
      dc.context.beginPath();
      for (const { unit } of chosen) tracePath(dc, this.lane.goals[unit]?.slice(0, SHOWN_GOALS) ?? []);
      stroke(dc, { colour, width, alpha: 0.5, dash: 1 });
    }
  }

  /** Begins a path of routes. One that starts on its unit's cell is joined to the unit as it moves there. */
  traceRoutes(routes: readonly Route[]): void {
    const { context } = this.#dc;
    context.beginPath();
    for (const { unit, path } of routes) {
      const joined = path[0] === this.lane.cells[unit];
      if (joined) context.moveTo(this.xs[unit], this.ys[unit]);
      tracePath(this.#dc, path, joined);
    }
  }

  drawUnits(): void {
    const dc = this.#dc;
    const { corners } = this.#style;
    for (const [hue, units] of this.#unitsByHue()) {
      glyphs.drawUnits(dc, this.#placesOf(units), dc.palette[hue], corners);
      glyphs.drawSlowMarks(dc, this.#placesOf(units.filter((unit) => this.#snapshot.periods[unit] > 1)), corners);
    }
    if (dc.scale >= NUMBER_SCALE) this.#drawNumbers();
  }

  /** Only the units that are elsewhere in the live lane. */
  drawGhosts(live: LaneSnapshot): void {
    const { cells, before } = this.lane;
    const parted = [...cells.keys()].filter(
      (unit) => cells[unit] !== live.cells[unit] || before[unit] !== live.before[unit],
    );
    glyphs.drawGhosts(this.#dc, this.#placesOf(parted), this.#dc.palette[this.#style.hue], this.#style.corners);
  }

  drawRings(units: Iterable<number>, colour: string, alpha = 1): void {
    glyphs.drawRings(this.#dc, this.#placesOf(units), colour, alpha);
  }

  drawAlerts(): void {
    glyphs.drawAlerts(this.#dc, this.#placesOf(this.lane.stuckUnits));
  }

  #drawNumbers(): void {
    const { context, scale, palette } = this.#dc;
    const size = Math.round(scale * (this.xs.length > 100 ? 0.28 : 0.34));
    context.font = `600 ${size}px ${palette.sans}`;
    context.textAlign = "center";
    for (const [unit, x] of this.xs.entries()) {
      if (!isInSight(this.#dc, x, this.ys[unit])) continue;
      context.fillStyle = PALE_HUES.includes(this.#hueOf(unit)) ? palette.wall : palette.floor;
      context.fillText(String(unit), x, this.ys[unit] + size * 0.36);
    }
  }

  #placesOf(units: Iterable<number>): glyphs.Places {
    const places: number[] = [];
    for (const unit of units) this.#place(places, this.xs[unit], this.ys[unit]);
    return places;
  }

  #place(places: number[], x: number, y: number): void {
    if (isInSight(this.#dc, x, y)) places.push(x, y);
  }

  #unitsByHue(): Map<Hue, number[]> {
    return Map.groupBy(this.lane.cells.keys(), (unit) => this.#hueOf(unit));
  }

  #hueOf(unit: number): Hue {
    return this.#hues.get(this.#snapshot.owners[unit]) ?? this.#style.hue;
  }
}

/** Adds a line through cells to the path, with a point only where it turns. */
function tracePath(dc: DrawContext, path: readonly number[], joined = false): void {
  if (!joined && path.length > 0) dc.context.moveTo(middleX(dc, path[0]), middleY(dc, path[0]));
  for (let at = joined ? 0 : 1; at < path.length; at++) {
    const cell = path[at];
    const isPassed = at > 0 && (cell === path[at - 1] || cell - path[at - 1] === path[at + 1] - cell);
    if (!isPassed) dc.context.lineTo(middleX(dc, cell), middleY(dc, cell));
  }
}
