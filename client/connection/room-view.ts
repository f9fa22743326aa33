// The reading half of a connection: the room as the server last told it.
import { sumRounds } from "../../shared/compare/scores.ts";
import type { RoundScore, Total } from "../../shared/compare/state.ts";
import type { LaneChoice, RoomSettings, Watch } from "../../shared/protocol/commands.ts";
import type { Extra, LaneOverlay } from "../../shared/protocol/extras.ts";
import { type Change, type ChartPoint, type LaneView, Mirror } from "../../shared/protocol/mirror.ts";
import { unpack, unpackIds, unpackPath } from "../../shared/protocol/packing.ts";
import type { RoomState } from "../../shared/protocol/room-state.ts";
import type { Scoreboard } from "../../shared/protocol/score-state.ts";
import { GALLERY } from "../../shared/scenes/gallery.ts";
import { Emitter } from "../../shared/world/emitter.ts";
import type { Grid, Point } from "../../shared/world/grid.ts";
import { GONE } from "../../shared/world/instance.ts";
import type { Events, Turn } from "./events.ts";

export interface Player {
  id: string;
  name: string;
  /** From 0 to 7. */
  color: number;
  spectator: boolean;
  /** A player whose connection has dropped keeps the seat and its units. */
  connected: boolean;
}

export interface PlayerPointer {
  player: string;
  cursor: Point | null;
  selection: number[];
}

/** A unit is planned to be at `cells[i]` on turn `turn + i`. */
export interface Route {
  turn: number;
  cells: number[];
}

const NO_ROUTES: ReadonlyMap<number, Route> = new Map();

export class RoomView extends Emitter<Events> {
  /** In the order of joining. Like `score`, `past` and `chart`, it is replaced when it changes. */
  players: readonly Player[] = [];
  /** The scores of past rounds, oldest first. */
  past: readonly RoundScore[] = [];
  /** Every lane that the host can switch on. */
  laneChoices: readonly LaneChoice[] = [];
  /** After an edit, the best plan from there, for the units that it routes otherwise. Watch the routes of `live`. */
  optimumRoutes = NO_ROUTES;
  #state!: RoomState;
  #mirror!: Mirror;
  #scoreboard!: Scoreboard;
  #lastChanges: Uint8Array | undefined;
  readonly #routes = new Map<string, Map<number, Route>>();
  readonly #overlays = new Map<string, LaneOverlay>();
  readonly #seen = new Map<string, readonly unknown[]>();

  /** The walls. A load replaces the grid, and an edit changes it in place. */
  get grid(): Grid {
    return this.#mirror.grid;
  }

  /** It starts again from the loaded turn, usually 0, after a load or a reset. */
  get turn(): number {
    return this.#mirror.turn;
  }

  /** The live lane now: `[x, y]` by unit id, and null for a unit that is not on the board. */
  get positions(): (Point | null)[] {
    return this.lanes[0].cells.map((cell) => (cell === GONE ? null : this.grid.point(cell)));
  }

  /** The live lane first. */
  get lanes(): readonly LaneView[] {
    return this.#mirror.lanes;
  }

  /** For each unit, the id of its player, or null if anyone may command it. */
  get owners(): readonly (string | null)[] {
    return this.#mirror.owners;
  }

  get periods(): readonly number[] {
    return this.#mirror.periods;
  }

  /** The present round. While units move, it may be a turn or two behind. */
  get score(): RoundScore {
    return this.#scoreboard.score;
  }

  /** Each lane's sums over all rounds, this one included. */
  get totals(): Total[] {
    const begun = this.score.lanes.some(({ projected }) => projected > 0);
    return sumRounds(begun ? [...this.past, this.score] : this.past, this.#scoreboard.earlier);
  }

  /** For each lane, its projected cost by turn of the round. In an endless round, its deliveries. */
  get chart(): Readonly<Record<string, readonly ChartPoint[]>> {
    return this.#mirror.chart;
  }

  /** The turns of the round on which walls changed. */
  get editTurns(): readonly number[] {
    return this.#mirror.editTurns;
  }

  get settings(): RoomSettings {
    return this.#scoreboard.settings;
  }

  /** The id that this connection came by. It is the `spectatorId` if that is all that it had. */
  get roomId(): string {
    return this.#state.roomId;
  }

  /** In place of `roomId`, it lets someone watch and never play. */
  get spectatorId(): string {
    return this.#state.spectatorId;
  }

  /** Whether this connection came by the `spectatorId`. */
  get watchOnly(): boolean {
    return this.roomId === this.spectatorId;
  }

  get title(): string {
    return this.#state.title;
  }

  get public(): boolean {
    return this.#state.public;
  }

  /** The gallery's scene, with its sentence, if the room has loaded one. */
  get scene(): (typeof GALLERY)[number] | undefined {
    return GALLERY.find(({ id }) => id === this.#state.scene);
  }

  get paused(): boolean {
    return this.#state.paused;
  }

  get turnMs(): number {
    return this.#state.turnMs;
  }

  /** This player's id, as in `owners` and `host`. */
  get playerId(): string {
    return this.#state.you;
  }

  /** The host's player id. */
  get host(): string {
    return this.#state.host;
  }

  /** Why the server cannot save the room, while it cannot. */
  get saveFault(): string | undefined {
    return this.#state.saveFault || undefined;
  }

  /** The cursors and selections of all who are connected. */
  get pointers(): PlayerPointer[] {
    return [...this.#state.players.entries()]
      .filter(([, { connected }]) => connected)
      .map(([player, { x, y, selection }]) => ({
        player,
        cursor: x < 0 ? null : [x, y],
        selection: unpackIds(selection),
      }));
  }

  /** A watched lane's routes, by unit id. */
  routes(lane = "live"): ReadonlyMap<number, Route> {
    return this.#routes.get(lane) ?? NO_ROUTES;
  }

  overlay(lane: string): LaneOverlay | undefined {
    return this.#overlays.get(lane);
  }

  /** Calls back once for every turn. Returns the function that stops it. */
  onTurn(listener: (turn: Turn) => void): () => void {
    return this.on("turn", listener);
  }

  /** `board` comes with the first state on each socket. */
  protected takeState(state: RoomState, board: Uint8Array[]): void {
    const joined = state !== this.#state;
    const packed = joined ? board : state.changes === this.#lastChanges ? [] : [state.changes];
    [this.#state, this.#lastChanges] = [state, state.changes];
    if (joined) this.laneChoices = state.laneChoices.toJSON();
    const changed = this.#readFields();
    const events: [keyof Events, Events[keyof Events]][] = [];
    for (const change of packed.flatMap((bytes) => (bytes?.length ? unpack<Change[]>(bytes) : []))) {
      if (!Array.isArray(change) && change.type === "board") {
        this.#mirror = Mirror.from(change);
        this.keepExtras({});
        events.push(["load", undefined]);
        continue;
      }
      this.#mirror.apply(change);
      if (joined) continue;
      if (Array.isArray(change)) events.push(["turn", this.#turnEvent()]);
      else if (change.type === "edit") events.push(["edit", { add: change.add, remove: change.remove }]);
      else changed.add(change.type === "chart" || change.type === "editTurns" ? "score" : "units");
    }
    if (joined) changed.add("units").add("score");
    for (const [name, value] of events) this.emit(name, value);
    for (const name of changed) this.emit(name);
    this.emit("change");
  }

  protected takeExtras(bytes: Uint8Array): void {
    const { grid } = this;
    for (const extra of unpack<Extra[]>(bytes)) {
      if (extra.type === "overlay") this.#overlays.set(extra.lane, extra.overlay);
      else if (extra.type === "repair") {
        const changes = extra.units.map((unit, at) => {
          const before = extra.before[at];
          return {
            unit,
            before: before ? unpackPath(grid, before) : undefined,
            after: unpackPath(grid, extra.after[at]),
          };
        });
        this.emit("repair", { lane: extra.lane, turn: extra.turn, changes });
      } else {
        const routes = new Map(extra.type === "routes" && !extra.all ? this.routes(extra.lane) : []);
        for (const [at, path] of extra.paths.entries()) {
          if (path) routes.set(extra.units[at], { turn: extra.turn, cells: unpackPath(grid, path) });
          else routes.delete(extra.units[at]);
        }
        if (extra.type === "routes") this.#routes.set(extra.lane, routes);
        else this.optimumRoutes = routes;
      }
    }
    this.emit("extras");
    this.emit("change");
  }

  /** Forgets the extras of all other lanes. */
  protected keepExtras({ routes = [], overlays = [] }: Watch): void {
    for (const lane of this.#routes.keys()) if (!routes.includes(lane)) this.#routes.delete(lane);
    for (const lane of this.#overlays.keys()) if (!overlays.includes(lane)) this.#overlays.delete(lane);
    if (!routes.includes("live")) this.optimumRoutes = NO_ROUTES;
  }

  #turnEvent(): Turn {
    return { turn: this.turn, positions: this.positions };
  }

  /** Reads the schema's plain fields, and returns the events that they call for. */
  #readFields(): Set<keyof Events> {
    const { past, players, title, scene, paused, turnMs, host, saveFault } = this.#state;
    const changed = new Set<keyof Events>();
    const scoreboard = this.#state.scoreboard.toJSON() as Scoreboard;
    if (this.#differs("scoreboard", [JSON.stringify(scoreboard)])) {
      this.#scoreboard = scoreboard;
      changed.add("score");
    }
    if (this.#differs("past", [...past.values()])) {
      this.past = [...past.values()].map((score) => score.toJSON() as RoundScore).sort((a, b) => a.round - b.round);
      changed.add("score");
    }
    const seated = [...players.entries()].map(([id, { name, color, spectator, connected }]) => {
      return { id, name, color, spectator, connected };
    });
    if (this.#differs("players", seated.flatMap(Object.values))) {
      this.players = seated;
      changed.add("players");
    }
    const pointers = [...players.values()].flatMap(({ x, y, selection, connected }) => [x, y, selection, connected]);
    if (this.#differs("pointers", pointers)) changed.add("pointers");
    const room = [title, this.public, scene, paused, turnMs, host, saveFault, JSON.stringify(this.settings)];
    if (this.#differs("room", room)) changed.add("room");
    return changed;
  }

  #differs(name: string, values: readonly unknown[]): boolean {
    const seen = this.#seen.get(name);
    this.#seen.set(name, values);
    return seen?.length !== values.length || values.some((value, at) => value !== seen[at]);
  }
}
