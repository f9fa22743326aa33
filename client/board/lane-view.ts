import * as glyphs from "./glyphs.ts";
import type { Hue, Look } from "./looks.ts";
import { isInSight, middleX, middleY, type Pen, stroke } from "./pen.ts";
import type { LanePicture, Picture, Route } from "./picture.ts";

/** From this many pixels to a cell, units wear their numbers. */
const NUMBER_SCALE = 24;
const PALE_HUES: readonly Hue[] = ["sky", "yellow"];
/** With more goals than this ahead, a unit shows only the first ones. */
const SHOWN_GOALS = 8;

/** One lane in one pane, part of the way through a turn. */
export class LaneView {
  readonly lane: LanePicture;
  /** Each unit's place in pixels, or NaN if it is off the board. */
  readonly xs: Float32Array;
  readonly ys: Float32Array;
  readonly #pen: Pen;
  readonly #picture: Picture;
  readonly #look: Look;
  readonly #hues: ReadonlyMap<string | null, Hue>;

  /** `hues` holds the players' colours by their ids, and `progress` runs from 0 to 1 as units glide. */
  constructor(
    pen: Pen,
    picture: Picture,
    lane: LanePicture,
    look: Look,
    hues: ReadonlyMap<string | null, Hue>,
    progress: number,
  ) {
    this.#pen = pen;
    this.#picture = picture;
    this.#look = look;
    this.#hues = hues;
    this.lane = lane;
    const { cells, before } = lane;
    this.xs = new Float32Array(cells.length).fill(Number.NaN);
    this.ys = new Float32Array(cells.length);
    for (let unit = 0; unit < cells.length; unit++) {
      const cell = cells[unit];
      if (cell < 0) continue;
      const from = before[unit] >= 0 ? before[unit] : cell;
      this.xs[unit] = middleX(pen, from) * (1 - progress) + middleX(pen, cell) * progress;
      this.ys[unit] = middleY(pen, from) * (1 - progress) + middleY(pen, cell) * progress;
    }
  }

  drawGoals(): void {
    const pen = this.#pen;
    const { goals, jobs = [] } = this.lane;
    const add = (places: number[], cell: number): void => this.#place(places, middleX(pen, cell), middleY(pen, cell));
    const parcels: number[] = [];
    for (const [pickUp] of jobs) add(parcels, pickUp);
    glyphs.drawParcels(pen, parcels);
    for (const [hue, units] of this.#unitsByHue()) {
      const places: number[] = [];
      for (const unit of units) {
        for (let index = 0; index < goals[unit].length && index < SHOWN_GOALS; index++) add(places, goals[unit][index]);
      }
      glyphs.drawGoals(pen, places, pen.palette[hue]);
    }
  }

  /** The selected units' routes stand out, and go on through their queued goals. */
  drawRoutes(selection: ReadonlySet<number>): void {
    const pen = this.#pen;
    const width = Math.min(Math.max(pen.scale / 14, 1), 3);
    const faint = selection.size > 0 || this.lane.routes.length > 40 ? 0.22 : 0.4;
    for (const [hue, routes] of Map.groupBy(this.lane.routes, ({ unit }) => this.#hueOf(unit))) {
      const colour = pen.palette[hue];
      this.traceRoutes(routes.filter(({ unit }) => !selection.has(unit)));
      stroke(pen, { colour, width, alpha: faint });
      const chosen = routes.filter(({ unit }) => selection.has(unit));
      this.traceRoutes(chosen);
      stroke(pen, { colour, width: width * 1.25, alpha: 0.75 });
      pen.context.beginPath();
      for (const { unit } of chosen) tracePath(pen, this.lane.goals[unit]?.slice(0, SHOWN_GOALS) ?? []);
      stroke(pen, { colour, width, alpha: 0.5, dash: 1 });
    }
  }

  /** Begins a path of routes. One that starts on its unit's cell is joined to the unit as it glides there. */
  traceRoutes(routes: readonly Route[]): void {
    const { context } = this.#pen;
    context.beginPath();
    for (const { unit, path } of routes) {
      const joined = path[0] === this.lane.cells[unit];
      if (joined) context.moveTo(this.xs[unit], this.ys[unit]);
      tracePath(this.#pen, path, joined);
    }
  }

  drawUnits(): void {
    const pen = this.#pen;
    const { corners } = this.#look;
    for (const [hue, units] of this.#unitsByHue()) {
      glyphs.drawUnits(pen, this.#placesOf(units), pen.palette[hue], corners);
      glyphs.drawSlowMarks(pen, this.#placesOf(units.filter((unit) => this.#picture.periods[unit] > 1)), corners);
    }
    if (pen.scale >= NUMBER_SCALE) this.#drawNumbers();
  }

  /** Only where the lane has parted from the live one. */
  drawGhosts(live: LanePicture): void {
    const { cells, before } = this.lane;
    const parted = [...cells.keys()].filter(
      (unit) => cells[unit] !== live.cells[unit] || before[unit] !== live.before[unit],
    );
    glyphs.drawGhosts(this.#pen, this.#placesOf(parted), this.#pen.palette[this.#look.hue], this.#look.corners);
  }

  drawRings(units: Iterable<number>, colour: string, alpha = 1): void {
    glyphs.drawRings(this.#pen, this.#placesOf(units), colour, alpha);
  }

  drawAlerts(): void {
    glyphs.drawAlerts(this.#pen, this.#placesOf(this.lane.troubled));
  }

  #drawNumbers(): void {
    const { context, scale, palette } = this.#pen;
    const size = Math.round(scale * (this.xs.length > 100 ? 0.28 : 0.34));
    context.font = `600 ${size}px ${palette.sans}`;
    context.textAlign = "center";
    for (const [unit, x] of this.xs.entries()) {
      if (!isInSight(this.#pen, x, this.ys[unit])) continue;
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
    if (isInSight(this.#pen, x, y)) places.push(x, y);
  }

  #unitsByHue(): Map<Hue, number[]> {
    return Map.groupBy(this.lane.cells.keys(), (unit) => this.#hueOf(unit));
  }

  #hueOf(unit: number): Hue {
    return this.#hues.get(this.#picture.owners[unit]) ?? this.#look.hue;
  }
}

/** Adds a line through cells to the path, with a point only where it turns. */
function tracePath(pen: Pen, path: readonly number[], joined = false): void {
  if (!joined && path.length > 0) pen.context.moveTo(middleX(pen, path[0]), middleY(pen, path[0]));
  for (let at = joined ? 0 : 1; at < path.length; at++) {
    const cell = path[at];
    const isPassed = at > 0 && (cell === path[at - 1] || cell - path[at - 1] === path[at + 1] - cell);
    if (!isPassed) pen.context.lineTo(middleX(pen, cell), middleY(pen, cell));
  }
}
