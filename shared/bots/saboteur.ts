// A bot that drops walls: when it may move, and which walls are its own. choose-wall.ts finds where.
import type { Edit, Grid } from "../world/grid.ts";
import type { Units } from "../world/units.ts";
import type { WallQuery } from "./choose-wall.ts";

export interface SaboteurSettings {
  budget: number;
  form: "greedy" | "trained";
  every: number;
}

export interface SaboteurState {
  /** Its walls that are standing, oldest first. */
  walls: number[];
  /** The last round in which it was due to move, and how many walls it has built in that round. */
  round: number;
  spent: number;
  nextTurn: number;
}

/** What the saboteur sees of its match, and the one command that it gives. */
export interface SaboteurHost {
  readonly grid: Grid;
  readonly turn: number;
  readonly round: { number: number; endless: boolean };
  readonly lanes: readonly { units: Units; blocked: ReadonlySet<number>; finished: boolean }[];
  readonly settings: { saboteur?: SaboteurSettings };
  edit(edit: Edit): void;
}

/** Starts a search for a wall. `done` gets no answer if the board has changed first. */
export type AskForWall = (query: WallQuery, done: (answer?: { wall?: number }) => void) => void;

export class Saboteur {
  readonly #host: SaboteurHost;
  readonly #ask: AskForWall;
  #state: SaboteurState;
  #thinking = false;

  constructor(host: SaboteurHost, ask: AskForWall, state?: SaboteurState) {
    this.#host = host;
    this.#ask = ask;
    this.#state = state ?? { walls: [], round: 0, spent: 0, nextTurn: 0 };
  }

  save(): SaboteurState | undefined {
    return this.#host.settings.saboteur && this.#state;
  }

  /**
   * Takes down the walls that it may not keep, such as one that has become a unit's next goal. If a unit is cut off,
   * another's edit has done that, but its own walls may be part of the ring, so they all go.
   */
  retreat(): void {
    if (this.#state.walls.length === 0) return;
    const { grid, settings } = this.#host;
    const goals = this.#goalsUnderWalls();
    const standing = this.#state.walls.filter((cell) => grid.walls[cell]);
    const allowed = this.#someAreCutOff() ? [] : standing.filter((cell) => !goals.has(cell));
    const walls = allowed.slice(Math.max(0, allowed.length - (settings.saboteur?.budget ?? 0)));
    this.#state = { ...this.#state, walls };
    this.#host.edit({ add: [], remove: standing.filter((cell) => !walls.includes(cell)) });
  }

  /** Asks for its next wall, if one is due. Returns whether it is waiting for one. */
  serve(): boolean {
    const query = this.#thinking ? undefined : this.#query();
    if (!query) return this.#thinking;
    const { turn } = this.#host;
    this.#thinking = true;
    this.#ask(query, (answer) => {
      this.#thinking = false;
      const { saboteur } = this.#host.settings;
      this.#state = { ...this.#state, nextTurn: turn + (answer && saboteur ? saboteur.every : 1) };
      if (saboteur && answer?.wall !== undefined) this.#build(answer.wall, query.moving);
    });
    return true;
  }

  #query(): WallQuery | undefined {
    const { grid, turn, lanes, round, settings } = this.#host;
    if (!settings.saboteur || turn < this.#state.nextTurn || this.#someAreCutOff()) return undefined;
    const units = lanes.find(({ finished }) => !finished)?.units;
    if (!units || units.age === 0) return undefined;
    if (this.#state.round !== round.number) this.#state = { ...this.#state, round: round.number, spent: 0 };
    // Were its walls not limited, it could shut two doors by turns and keep a unit between them for ever.
    const { budget } = settings.saboteur;
    const { walls, spent } = this.#state;
    if (spent >= budget + (round.endless ? units.deliveries : 0)) return undefined;
    const underWay = units.ids().filter((unit) => !units.hasArrived(unit));
    const buried = lanes.flatMap((lane) => lane.units.cells.filter((cell) => grid.walls[cell]));
    return {
      starts: underWay.map((unit) => units.cells[unit]),
      goals: underWay.map((unit) => units.target(unit)),
      spared: this.#goals(),
      exposed: [...walls, ...buried],
      moving: walls.length >= budget ? walls[0] : undefined,
    };
  }

  #build(wall: number, moving: number | undefined): void {
    // Turns and orders go on while it thinks.
    if (this.#goals().includes(wall)) return;
    const walls = [...this.#state.walls.filter((cell) => cell !== moving), wall];
    this.#state = { ...this.#state, walls, spent: this.#state.spent + (wall === moving ? 0 : 1) };
    this.#host.edit({ add: [wall], remove: moving === undefined ? [] : [moving] });
  }

  #someAreCutOff(): boolean {
    return this.#host.lanes.some(({ blocked }) => blocked.size > 0);
  }

  /** This runs after every turn and every edit, so it does not list the many goals that are on floor. */
  #goalsUnderWalls(): Set<number> {
    const { grid, lanes } = this.#host;
    const goals = new Set<number>();
    for (const { units } of lanes) {
      for (let unit = 0; unit < units.cells.length; unit++) {
        if (units.isOnBoard(unit) && grid.walls[units.target(unit)]) goals.add(units.target(unit));
      }
    }
    return goals;
  }

  /** Every unit's next goal, in every lane. */
  #goals(): number[] {
    return this.#host.lanes.flatMap(({ units }) => units.ids().map((unit) => units.target(unit)));
  }
}
