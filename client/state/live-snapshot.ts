// The room's present turn as the board draws it, and the subscription to the routes and overlays in view.
import { computed, effect, signal } from "@preact/signals";
import { WAIT } from "../../shared/world/rules.ts";
import type { LaneSnapshot, RepairHighlight, Route, Snapshot, WallHighlight } from "../board/snapshot.ts";
import { CROWD_UNITS, LONGEST_TWEEN_MS, MOST_HIGHLIGHTS, MOST_ROUTE_STEPS, MOST_ROUTES } from "../board/tuning.ts";
import type { Connection, LaneView, Route as PlannedRoute, Watch } from "../connect.ts";
import { choiceOf } from "../format.ts";
import { connection, listen, room, roomSignal } from "./room.ts";
import { layout, selection, showFog, showHeat, showRoutes } from "./view.ts";

/** The units whose routes show even in a crowd. */
const tracedUnits = computed(() => (selection.value.size > MOST_ROUTES ? new Set() : selection.value));

export const repairHighlight = signal<RepairHighlight | undefined>(undefined);
export const wallHighlights = signal<readonly WallHighlight[]>([]);

/** The server sends each turn as it plays it, so its arrival starts the step's animation on every screen at once. */
let movedAt = Number.NEGATIVE_INFINITY;

listen((from) => [
  from.on("turn", () => {
    if (from.lanes.some(({ moves }) => moves.some((move) => move < WAIT))) movedAt = performance.now();
  }),
  from.on("load", () => {
    movedAt = Number.NEGATIVE_INFINITY;
    repairHighlight.value = undefined;
    wallHighlights.value = [];
  }),
  from.on("edit", ({ add }) => {
    if (add.length <= MOST_HIGHLIGHTS)
      wallHighlights.value = [...wallHighlights.value, { at: performance.now(), cells: add }].slice(-MOST_HIGHLIGHTS);
  }),
  from.on("repair", ({ lane, turn, changes }) => {
    if (lane !== "live" || changes.length === 0) return;
    const shown = changes.slice(0, MOST_ROUTES);
    repairHighlight.value = {
      at: performance.now(),
      turn,
      before: shortened(shown.map(({ unit, before = [] }) => ({ unit, path: before }))),
      after: shortened(shown.map(({ unit, after }) => ({ unit, path: after }))),
    };
  }),
]);

export const liveSnapshot = roomSignal(["turn", "load", "edit", "units", "extras", "score"], (from): Snapshot => {
  const { grid, turn, periods, owners, turnMs } = from;
  const lanes = from.lanes.map((lane) => laneOf(from, lane));
  const optimum = routesAhead(from.optimumRoutes, turn);
  return { grid, turn, movedAt, tweenMs: Math.min(turnMs, LONGEST_TWEEN_MS), periods, owners, lanes, optimum };
});

function laneOf(from: Connection, { name, cells, moves, goals, homes, blocked }: LaneView): LaneSnapshot {
  const { offsets } = from.grid;
  const { heat, unseen, jobs } = from.overlay(name) ?? {};
  const stuck = from.score.lanes.find(({ lane }) => lane === name)?.stuck;
  return {
    name,
    cells,
    before: cells.map((cell, unit) => (moves[unit] < WAIT ? cell - offsets[moves[unit]] : cell)),
    goals,
    homes,
    stuckUnits: [...blocked, ...(stuck?.units ?? [])],
    routes: routesAhead(from.routes(name), from.turn),
    jobs,
    heat: showHeat.value ? heat : undefined,
    // A lane that reports what it has not seen is one that has a sight.
    sight: showFog.value && unseen ? from.settings.sight : undefined,
    unseen,
  };
}

function routesAhead(routes: ReadonlyMap<number, PlannedRoute>, now: number): Route[] {
  const ahead = [...routes].filter(([, { turn, cells }]) => now - turn < cells.length - 1);
  const shown = ahead.length > MOST_ROUTES ? ahead.filter(([unit]) => tracedUnits.value.has(unit)) : ahead;
  // By unit, so that every screen draws the same pixels however the routes came.
  shown.sort(([one], [other]) => one - other);
  return shortened(shown.map(([unit, { turn, cells }]) => ({ unit, path: cells.slice(Math.max(now - turn, 0)) })));
}

function shortened(routes: readonly Route[]): Route[] {
  return routes.map(({ unit, path }) => ({ unit, path: path.slice(0, MOST_ROUTE_STEPS / routes.length) }));
}

/** As text, so that the server is told only when it differs. */
const wanted = computed(() => {
  const lanes = liveSnapshot.value?.lanes ?? [];
  const inView = lanes.map(({ name }) => name).slice(0, layout.value === "live" ? 1 : undefined);
  const isStepwise = (lane: string): boolean => choiceOf(lane, room.value?.laneChoices).stepwise;
  const wantsRoutes = showRoutes.value && (lanes[0]?.cells.length <= CROWD_UNITS || tracedUnits.value.size > 0);
  const routed = layout.value === "split" ? inView.filter((lane) => !isStepwise(lane)) : ["live"];
  return JSON.stringify({ routes: wantsRoutes ? routed : [], overlays: inView } satisfies Watch);
});

effect(() => {
  // It fails only with the connection, which asks again once it is back.
  connection.value?.watch(JSON.parse(wanted.value)).catch(() => {});
});
