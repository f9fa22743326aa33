// The saboteur's seat in a match: when it may move, and which walls are its own. The planner does its thinking.

import type { Round } from "../compare/round.ts";
import type { SaboteurState, Settings } from "../compare/state.ts";
import type { PlannerLine } from "../engine/dispatch/planner-line.ts";
import type { Lane } from "../engine/lane.ts";
import { type Job, PRIORITY } from "../engine/planner/jobs.ts";
import type { Grid, Point } from "../world/grid.ts";

/** What the saboteur needs of its match. It edits walls as any player does. */
export interface Arena {
  readonly grid: Grid;
  readonly turn: number;
  readonly lanes: readonly Lane[];
  readonly round: Round;
  readonly settings: Settings;
  editWalls(edit: { add: Point[]; remove: Point[] }): void;
}

export class Saboteur {
  readonly #arena: Arena;
  #state: SaboteurState;
  /** The line on which it is waiting for an answer. A line that has been replaced never gives one. */
  #askedOn: PlannerLine | undefined;

  constructor(arena: Arena, state: SaboteurState = { walls: [], round: 0, spent: 0, nextTurn: 0 }) {
    this.#arena = arena;
    this.#state = state;
  }

  /** Oldest first. */
  get walls(): readonly number[] {
    return this.#state.walls;
  }

  save(): SaboteurState | undefined {
    return this.#arena.settings.saboteur && this.#state;
  }

  /** Whether a unit is cut off while it has walls up. Another's edit has done that, but its own may be part of the ring. */
  get mustRetreat(): boolean {
    return this.walls.length > 0 && this.#someAreCutOff();
  }

  /** Gives up the walls that it may not keep, such as one that has become a unit's next goal, and returns them. */
  surrender(): number[] {
    if (this.walls.length === 0) return [];
    const { grid, settings } = this.#arena;
    const goals = this.#goalsUnderWalls();
    const standing = this.walls.filter((cell) => grid.walls[cell]);
    const allowed = this.mustRetreat ? [] : standing.filter((cell) => !goals.has(cell));
    const walls = allowed.slice(Math.max(0, allowed.length - (settings.saboteur?.budget ?? 0)));
    this.#state = { ...this.#state, walls };
    return standing.filter((cell) => !walls.includes(cell));
  }

  /** Asks for its next wall, if one is due. The planner's board must be up to date. Returns whether it is thinking. */
  serve(line: PlannerLine): boolean {
    if (this.#askedOn === line) return true;
    const job = this.#job();
    if (!job) return false;
    const { grid, turn, settings } = this.#arena;
    const { revision } = grid;
    this.#askedOn = line;
    line.ask<"sabotage">(job, ({ answer }) => {
      this.#askedOn = undefined;
      const current = grid.revision === revision && this.#arena.settings === settings;
      this.#state = { ...this.#state, nextTurn: turn + (current ? (settings.saboteur?.every ?? 1) : 1) };
      if (current && answer?.wall !== undefined) this.#build(answer.wall, job.moving);
    });
    return true;
  }

  #job(): Job<"sabotage"> | undefined {
    const { grid, turn, lanes, round, settings } = this.#arena;
    if (!settings.saboteur || turn < this.#state.nextTurn || this.#someAreCutOff()) return undefined;
    const troop = lanes.find(({ finished }) => !finished)?.troop;
    if (!troop || troop.age === 0) return undefined;
    if (this.#state.round !== round.state.round) this.#state = { ...this.#state, round: round.state.round, spent: 0 };
    // Were its walls not limited, it could shut two doors by turns and keep a unit between them for ever.
    const { budget } = settings.saboteur;
    if (this.#state.spent >= budget + (round.state.endless ? troop.deliveries : 0)) return undefined;
    const units = troop.ids().filter((unit) => !troop.hasArrived(unit));
    const buried = lanes.flatMap((lane) => lane.troop.cells.filter((cell) => grid.walls[cell]));
    return {
      kind: "sabotage",
      starts: units.map((unit) => troop.cells[unit]),
      goals: units.map((unit) => troop.target(unit)),
      spared: this.#goals(),
      exposed: [...this.walls, ...buried],
      moving: this.walls.length >= budget ? this.walls[0] : undefined,
      priority: PRIORITY.LANE,
      limitMs: Infinity,
    };
  }

  #build(wall: number, moving: number | undefined): void {
    // Turns and orders go on while it thinks.
    if (this.#goals().includes(wall)) return;
    const { grid } = this.#arena;
    const walls = [...this.walls.filter((cell) => cell !== moving), wall];
    this.#state = { ...this.#state, walls, spent: this.#state.spent + (wall === moving ? 0 : 1) };
    this.#arena.editWalls({ add: [grid.point(wall)], remove: moving === undefined ? [] : [grid.point(moving)] });
  }

  #someAreCutOff(): boolean {
    return this.#arena.lanes.some(({ blocked }) => blocked.size > 0);
  }

  /** This runs after every turn and every edit, so it does not list the many goals that are on floor. */
  #goalsUnderWalls(): Set<number> {
    const { grid, lanes } = this.#arena;
    const goals = new Set<number>();
    for (const { troop } of lanes) {
      for (let unit = 0; unit < troop.cells.length; unit++) {
        if (troop.isOnBoard(unit) && grid.walls[troop.target(unit)]) goals.add(troop.target(unit));
      }
    }
    return goals;
  }

  /** Every unit's next goal, in every lane. */
  #goals(): number[] {
    return this.#arena.lanes.flatMap(({ troop }) => troop.ids().map((unit) => troop.target(unit)));
  }
}
