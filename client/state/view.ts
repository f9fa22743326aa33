// This viewer's own choices. None of them changes the room.
import { signal } from "@preact/signals";
import type { Point } from "../../shared/world/grid.ts";
import type { Problem } from "../../shared/world/problem.ts";
import type { Arrival, Moves } from "../../shared/world/rules.ts";
import type { Area } from "../board/camera.ts";
import type { OrderMarker, PendingCells } from "../board/marks.ts";
import type { InspectorView } from "../inspector/view.ts";

export type Tool = "select" | "wall" | "erase" | "spawn" | "pan";
export type Layout = "ghosts" | "split" | "live";
export type PanelName = "scenes" | "scores" | "people" | "setup" | "files";

export interface Rules {
  moves: Moves;
  arrival: Arrival;
}

/** A scenario that waits to be told how many of its rows to load. */
export interface ScenarioQuestion extends Rules {
  summary: string;
  rows: number;
  answer(rows: number, rules: Rules): Promise<void>;
}

export const tool = signal<Tool>("select");
export const spawnPeriod = signal(1);
/** Makes orders queue, as Shift does, for those without a keyboard. */
export const queueing = signal(false);
export const selection = signal<ReadonlySet<number>>(new Set());

export const layout = signal<Layout>("ghosts");
export const showRoutes = signal(true);
export const showHeat = signal(true);
export const showFog = signal(true);

export const panel = signal<PanelName | undefined>(undefined);
export const helpIsOpen = signal(false);
export const scenarioQuestion = signal<ScenarioQuestion | undefined>(undefined);
/** The problem that the inspector is searching, and the node that it has chosen. */
export const inspection = signal<Problem | undefined>(undefined);
export const inspected = signal<InspectorView | undefined>(undefined);

/** The cell under the pointer, or the keyboard's cursor, which is bolder. */
export const cursor = signal<{ cell: Point; isBold: boolean } | undefined>(undefined);
export const box = signal<Area | undefined>(undefined);
export const pendingCells = signal<PendingCells | undefined>(undefined);
export const orderMarker = signal<OrderMarker | undefined>(undefined);

export function togglePanel(name: PanelName): void {
  panel.value = panel.value === name && !inspection.value ? undefined : name;
  inspection.value = undefined;
}
