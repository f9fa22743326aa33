// The room's present turn as the board draws it, and the asking for just the routes and overlays that are in view.
import { computed, effect, signal } from "@preact/signals";
import { WAIT } from "../../shared/world/rules.ts";
import type { Flash, LanePicture, Picture, Route, Spark } from "../board/picture.ts";
import type { Connection, LaneView, Route as PlannedRoute, Watch } from "../connect.ts";
import { choiceOf } from "../wording.ts";
import { connection, listen, mirrored, room } from "./room.ts";
import { layout, selection, showFog, showHeat, showRoutes } from "./view.ts";

/** More routes than this are a tangle, so only a selection of up to this many shows its own. */
const MOST_ROUTES = 150;
/** The steps of a set of routes that are drawn, in all. Many long routes show only how they begin. */
const MOST_STEPS = 5000;
/** In a room with more units than this, routes are not even sent until a few are selected. */
const CROWD = 600;
/** So many of the latest edits light up, if they add no more walls than this. */
const SPARKS = 24;
/** At a slow speed, units step in this time and then rest. */
const LONGEST_GLIDE_MS = 500;

/** The units whose routes show even in a crowd. */
const traced = computed(() => (selection.value.size > MOST_ROUTES ? new Set() : selection.value));

export const flash = signal<Flash | undefined>(undefined);
export const sparks = signal<readonly Spark[]>([]);

/** The server sends each turn as it plays it, so its arrival sets the glide off on every screen at once. */
let movedAt = Number.NEGATIVE_INFINITY;

listen((from) => [
  from.on("turn", () => {
    if (from.lanes.some(({ moves }) => moves.some((move) => move < WAIT))) movedAt = performance.now();
  }),
  from.on("load", () => {
    movedAt = Number.NEGATIVE_INFINITY;
    flash.value = undefined;
    sparks.value = [];
  }),
  from.on("edit", ({ add }) => {
    if (add.length <= SPARKS) sparks.value = [...sparks.value, { at: performance.now(), cells: add }].slice(-SPARKS);
  }),
  from.on("repair", ({ lane, turn, changes }) => {
    if (lane !== "live" || changes.length === 0) return;
    const shown = changes.slice(0, MOST_ROUTES);
    flash.value = {
      at: performance.now(),
      turn,
      before: shortened(shown.map(({ unit, before = [] }) => ({ unit, path: before }))),
      after: shortened(shown.map(({ unit, after }) => ({ unit, path: after }))),
    };
  }),
]);

export const livePicture = mirrored(["turn", "load", "edit", "units", "extras", "score"], (from): Picture => {
  const { grid, turn, periods, owners, turnMs } = from;
  const lanes = from.lanes.map((lane) => laneOf(from, lane));
  const optimum = routesAhead(from.optimumRoutes, turn);
  return { grid, turn, movedAt, glideMs: Math.min(turnMs, LONGEST_GLIDE_MS), periods, owners, lanes, optimum };
});

function laneOf(from: Connection, { name, cells, moves, goals, homes, blocked }: LaneView): LanePicture {
  const { offsets } = from.grid;
  const { heat, unseen, jobs } = from.overlay(name) ?? {};
  const stuck = from.score.lanes.find(({ lane }) => lane === name)?.stuck;
  return {
    name,
    cells,
    before: cells.map((cell, unit) => (moves[unit] < WAIT ? cell - offsets[moves[unit]] : cell)),
    goals,
    homes,
    troubled: [...blocked, ...(stuck?.units ?? [])],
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
  const shown = ahead.length > MOST_ROUTES ? ahead.filter(([unit]) => traced.value.has(unit)) : ahead;
  // By unit, so that every screen draws the same pixels however the routes came.
  shown.sort(([one], [other]) => one - other);
  return shortened(shown.map(([unit, { turn, cells }]) => ({ unit, path: cells.slice(Math.max(now - turn, 0)) })));
}

function shortened(routes: readonly Route[]): Route[] {
  return routes.map(({ unit, path }) => ({ unit, path: path.slice(0, MOST_STEPS / routes.length) }));
}

/** As text, so that the server is told only when it differs. */
const wanted = computed(() => {
  const lanes = livePicture.value?.lanes ?? [];
  const inView = lanes.map(({ name }) => name).slice(0, layout.value === "live" ? 1 : undefined);
  const isStepwise = (lane: string): boolean => choiceOf(lane, room.value?.laneChoices).stepwise;
  const wantsRoutes = showRoutes.value && (lanes[0]?.cells.length <= CROWD || traced.value.size > 0);
  const routed = layout.value === "split" ? inView.filter((lane) => !isStepwise(lane)) : ["live"];
  return JSON.stringify({ routes: wantsRoutes ? routed : [], overlays: inView } satisfies Watch);
});

effect(() => {
  // It fails only with the connection, which asks again once it is back.
  connection.value?.watch(JSON.parse(wanted.value)).catch(() => {});
});
