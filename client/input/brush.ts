import type { Point } from "../../shared/world/grid.ts";
import type { Area } from "../board/camera.ts";
import type { PendingCells } from "../board/marks.ts";
import { liveSnapshot } from "../state/live-snapshot.ts";
import { pendingCells } from "../state/view.ts";
import { cellAt } from "../state/viewport.ts";
import { editWalls, spawn } from "./commands.ts";
import { BRUSH_BATCH_MS } from "./tuning.ts";

/** One stroke of walls, of erasing or of new units. Units are sent together at its end, as one round. */
export class Brush {
  readonly #kind: PendingCells["kind"];
  readonly #passed = new Set<number>();
  readonly #unconfirmed = new Set<number>();
  #unsent: Point[] = [];
  #last: Point;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wasRefused = false;

  /** A stroke of walls that begins on a wall erases. */
  constructor(kind: PendingCells["kind"], start: Point) {
    const cell = cellAt(start);
    const grid = liveSnapshot.value?.grid;
    const isOnWall = cell && grid?.walls[cell[1] * grid.width + cell[0]] === 1;
    this.#kind = kind === "wall" && isOnWall ? "erase" : kind;
    this.#last = start;
    // Units cannot be put on each other.
    if (kind === "spawn") this.#passed = new Set(liveSnapshot.value?.lanes[0].cells);
  }

  /** Paints every cell on the way, however fast the pointer went. */
  lineTo(to: Point): void {
    const [x, y] = this.#last;
    const steps = Math.max(Math.ceil(2 * Math.max(Math.abs(to[0] - x), Math.abs(to[1] - y))), 1);
    for (let step = 0; step <= steps; step++) {
      this.#paint(cellAt([x + ((to[0] - x) * step) / steps, y + ((to[1] - y) * step) / steps]));
    }
    this.#last = to;
    this.#show();
    if (this.#kind !== "spawn" && !this.#timer) this.#sendBatches();
  }

  fill({ left, top, right, bottom }: Area): void {
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) this.#paint([x, y]);
    this.#show();
  }

  finish(): void {
    clearTimeout(this.#timer);
    void this.#send();
  }

  cancel(): void {
    clearTimeout(this.#timer);
    pendingCells.value = undefined;
  }

  #paint(point: Point | undefined): void {
    const grid = liveSnapshot.value?.grid;
    if (!point || !grid || this.#wasRefused) return;
    const cell = point[1] * grid.width + point[0];
    if (this.#passed.has(cell) || grid.walls[cell] !== (this.#kind === "erase" ? 1 : 0)) return;
    this.#passed.add(cell);
    this.#unconfirmed.add(cell);
    this.#unsent.push(point);
  }

  #sendBatches(): void {
    this.#timer = this.#unsent.length > 0 ? setTimeout(() => this.#sendBatches(), BRUSH_BATCH_MS) : undefined;
    void this.#send();
  }

  async #send(): Promise<void> {
    const points = this.#unsent;
    const width = liveSnapshot.value?.grid.width ?? 0;
    if (points.length === 0) return;
    this.#unsent = [];
    const edit = this.#kind === "wall" ? { add: points, remove: [] } : { add: [], remove: points };
    this.#wasRefused ||= !(await (this.#kind === "spawn" ? spawn(points) : editWalls(edit)));
    for (const [x, y] of points) this.#unconfirmed.delete(y * width + x);
    this.#show();
  }

  #show(): void {
    pendingCells.value = this.#unconfirmed.size > 0 ? { kind: this.#kind, cells: [...this.#unconfirmed] } : undefined;
  }
}
