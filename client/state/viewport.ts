// What is on the board and where: the snapshot in view, its panes, and the camera.
import { computed, effect, signal } from "@preact/signals";
import type { Point } from "../../shared/world/grid.ts";
import { type Camera, fit, panned, revealing, type Size, toMap, zoomed } from "../board/camera.ts";
import { assignStyles } from "../board/lane-styles.ts";
import { layOutPanes, type Pane } from "../board/panes.ts";
import { liveSnapshot } from "./live-snapshot.ts";
import { replayFrame, shownScores } from "./replay.ts";
import { offeredLanes } from "./room.ts";
import { inspected, layout } from "./view.ts";

export const canvasSize = signal<Size>({ width: 1, height: 1 });
export const snapshot = computed(() => replayFrame.value?.snapshot ?? liveSnapshot.value);

// Numbers and text, which compare by value, so that a turn that leaves them the same recomputes nothing.
const mapWidth = computed(() => snapshot.value?.grid.width ?? 1);
const mapHeight = computed(() => snapshot.value?.grid.height ?? 1);
const laneList = computed(() => JSON.stringify(snapshot.value?.lanes.map(({ name }) => name) ?? ["live"]));
// The server's lanes come first, so that each keeps its style whichever others are switched on.
const knownLaneList = computed(() => {
  const scored = shownScores.value?.totals.map(({ lane }) => lane) ?? [];
  return JSON.stringify([...new Set([...offeredLanes.value, ...scored, ...laneNames.value])]);
});
const paneCount = computed(() => (layout.value === "split" && !inspected.value ? laneNames.value.length : 1));

export const mapSize = computed<Size>(() => ({ width: mapWidth.value, height: mapHeight.value }));
export const laneNames = computed((): string[] => JSON.parse(laneList.value));
export const laneStyleOf = computed(() => assignStyles(JSON.parse(knownLaneList.value)));
export const panes = computed(() => layOutPanes(paneCount.value, canvasSize.value, mapSize.value));

/** Until the viewer moves the camera, it keeps the whole map in view. */
const movedCamera = signal<Camera | undefined>(undefined);
export const camera = computed(() => movedCamera.value ?? fit(mapSize.value, panes.value[0]));

export function fitMap(): void {
  movedCamera.value = undefined;
}

effect(() => {
  if (mapSize.value) fitMap();
});

export function panBy(pixels: Point): void {
  movedCamera.value = panned(camera.value, mapSize.value, pixels);
}

/** Zooms about a point of the canvas, or about the middle. */
export function zoomBy(factor: number, about?: Point): void {
  const pane = about ? paneAt(about) : panes.value[0];
  const point: Point = about ? [about[0] - pane.left, about[1] - pane.top] : [pane.width / 2, pane.height / 2];
  movedCamera.value = zoomed(camera.value, mapSize.value, pane, factor, point);
}

export function reveal(cell: Point): void {
  const moved = revealing(camera.value, panes.value[0], cell);
  if (moved !== camera.value) movedCamera.value = moved;
}

/** The pane nearest a point of the canvas. */
export function paneAt([x, y]: Point): Pane {
  const distance = ({ left, top, width, height }: Pane): number =>
    Math.max(left - x, x - left - width, top - y, y - top - height);
  return panes.value.reduce((nearest, pane) => (distance(pane) < distance(nearest) ? pane : nearest));
}

/** A point of the canvas as a position on the map, as one pane shows it. */
export function positionIn(pane: Pane, [x, y]: Point): Point {
  return toMap(camera.value, pane, [x - pane.left, y - pane.top]);
}

/** The cell at a position, if that is on the map. */
export function cellAt([x, y]: Point): Point | undefined {
  const { width, height } = mapSize.value;
  return x >= 0 && y >= 0 && x < width && y < height ? [Math.floor(x), Math.floor(y)] : undefined;
}
