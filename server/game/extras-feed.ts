// Routes, repairs and overlays are large, so they go only to those who watch them.

import type { Match } from "../../shared/compare/match.ts";
import type { OptimumRoutes } from "../../shared/compare/yardsticks.ts";
import type { RaceEvent } from "../../shared/engine/events.ts";
import type { Lane } from "../../shared/engine/lane.ts";
import type { Routes } from "../../shared/engine/routes.ts";
import type { Watch } from "../../shared/protocol/commands.ts";
import type { Extra } from "../../shared/protocol/extras.ts";
import { type PackedPath, pack, packPath } from "../../shared/protocol/packing.ts";
import { allRoutes, RouteFeed } from "./route-feed.ts";
import type { Update } from "./update.ts";

/** A repair of more units than this flashes only the first. */
const FLASHED_UNITS = 256;
/** A large heat map is sent less often, so that it takes no more than this. */
const OVERLAY_BYTES_PER_MS = 64;

interface Watcher {
  watch: Required<Watch>;
  /** Whether it has had everything so far, and needs only what changes. */
  current: boolean;
}

export class ExtrasFeed {
  readonly #watchers = new Map<string, Watcher>();
  readonly #routes = new Map<string, RouteFeed>();
  readonly #overlays = new Map<string, { sources: unknown[]; nextAt: number }>();
  #repairs: Extract<Extra, { type: "repair" }>[] = [];
  #optimum: OptimumRoutes | undefined;

  watch(client: string, { routes = [], overlays = [] }: Watch): void {
    if (routes.length + overlays.length === 0) this.#watchers.delete(client);
    else this.#watchers.set(client, { watch: { routes, overlays }, current: false });
  }

  /** For a new match. */
  restart(): void {
    this.#routes.clear();
    this.#overlays.clear();
    this.#repairs = [];
    for (const watcher of this.#watchers.values()) watcher.current = false;
  }

  note(event: RaceEvent, match: Match): void {
    if (event.type !== "plan" || event.cause !== "edit" || event.changed.length === 0) return;
    if (!this.#isWatched("routes", event.lane.name)) return;
    const { grid, turn } = match.race;
    const units = event.changed.slice(0, FLASHED_UNITS);
    const packed = ({ paths, cursors }: Routes): (PackedPath | null)[] =>
      units.map((unit) => (paths[unit] ? packPath(grid, paths[unit], cursors[unit]) : null));
    const after = packed(event.lane.routes) as PackedPath[];
    this.#repairs.push({ type: "repair", lane: event.lane.name, turn, units, before: packed(event.before), after });
  }

  /** Sends each watcher what it lacks. Returns whether something was held back for later. */
  publish(match: Match, send: (extras: Update["extras"][number]) => void): boolean {
    const news: [kind: keyof Watch, lane: string, extra: Extra][] = [];
    let heldBack = false;
    for (const repair of this.#repairs.splice(0)) news.push(["routes", repair.lane, repair]);
    for (const lane of match.race.lanes) {
      const routes = this.#isWatched("routes", lane.name) && this.#routeFeed(lane.name).changes(match.race, lane);
      if (routes) news.push(["routes", lane.name, routes]);
      const overlay = this.#isWatched("overlays", lane.name) && this.#overlayNews(lane);
      if (overlay === "due") news.push(["overlays", lane.name, overlayOf(lane)]);
      heldBack ||= overlay === "later";
    }
    if (match.optimumRoutes !== this.#optimum && this.#isWatched("routes", "live"))
      news.push(["routes", "live", optimumOf(match)]);
    this.#optimum = match.optimumRoutes;
    // Most watch the same lanes, and share one message.
    for (const group of Map.groupBy(this.#watchers, ([, watcher]) => JSON.stringify(watcher)).values()) {
      const [[, { watch, current }]] = group;
      const wanted = news.filter(([kind, lane]) => watch[kind].includes(lane));
      const extras = current ? wanted.map(([, , extra]) => extra) : everything(match, watch);
      for (const [, watcher] of group) watcher.current = true;
      if (extras.length > 0) send({ watchers: group.map(([client]) => client), bytes: pack(extras) });
    }
    return heldBack;
  }

  #isWatched(kind: keyof Watch, lane: string): boolean {
    for (const { watch } of this.#watchers.values()) if (watch[kind].includes(lane)) return true;
    return false;
  }

  #routeFeed(lane: string): RouteFeed {
    return this.#routes.getOrInsertComputed(lane, () => new RouteFeed());
  }

  #overlayNews({ name, overlay, units }: Lane): "none" | "later" | "due" {
    const sent = this.#overlays.get(name);
    const sources = [overlay, units.pool?.open];
    if (sources.every((source, at) => source === sent?.sources[at])) return "none";
    const now = performance.now();
    if (sent && now < sent.nextAt) return "later";
    this.#overlays.set(name, { sources, nextAt: now + (overlay?.heat?.length ?? 0) / OVERLAY_BYTES_PER_MS });
    return "due";
  }
}

function everything(match: Match, { routes, overlays }: Required<Watch>): Extra[] {
  return [
    ...match.race.lanes.filter(({ name }) => routes.includes(name)).map((lane) => allRoutes(match.race, lane)),
    ...match.race.lanes.filter(({ name }) => overlays.includes(name)).map(overlayOf),
    ...(routes.includes("live") ? [optimumOf(match)] : []),
  ];
}

function overlayOf({ name, overlay, units }: Lane): Extra {
  return { type: "overlay", lane: name, overlay: { ...overlay, jobs: units.pool?.open } };
}

function optimumOf({ race: { grid }, round, optimumRoutes: { turn, routes } = { turn: 0, routes: [] } }: Match): Extra {
  const [units, paths] = [routes.map(({ unit }) => unit), routes.map(({ path }) => packPath(grid, path))];
  return { type: "optimum", turn: round.state.startTurn + turn, units, paths };
}
