// What a client knows of a match. The server keeps one too, to tell what it has yet to send.
import { Grid } from "../world/grid.ts";
import { GONE } from "../world/instance.ts";
import { type Moves, WAIT } from "../world/rules.ts";
import { packIds, packMoves, packWalls, unpackIds, unpackMoves, unpackWalls } from "./packing.ts";

/** The most of a unit's queued goals that clients are told of. */
export const GOALS_SHOWN = 16;

/** One lane's units. Lists are by unit id, and cells are `y * width + x`. */
export interface LaneView {
  readonly name: string;
  /** -1 for a unit that is not on the board. */
  cells: number[];
  /** The last turn's moves: a direction, `WAIT` (8), or 9 for a unit that left the board. */
  moves: Uint8Array;
  /** The goals that each unit has yet to reach, in order. */
  goals: (readonly number[])[];
  /** Where each unit stays after its goals, or -1 if it vanishes. */
  homes: number[];
  /** Units that cannot reach their goals. */
  blocked: ReadonlySet<number>;
}

/** `[turn of the round, value]`. */
export type ChartPoint = readonly [turn: number, value: number];

export type Change =
  /** A turn: each lane's packed moves. */
  | Uint8Array[]
  | { type: "board"; turn: number; width: number; height: number; moves: Moves; walls: Uint8Array }
  | { type: "edit"; add: readonly number[]; remove: readonly number[] }
  | { type: "roster"; ids: Uint8Array; owners: (string | null)[]; periods: number[] }
  /** The lanes from now on. Those in `copied` take the live lane's units. */
  | { type: "lanes"; names: string[]; copied: string[] }
  | { type: "units"; lane: number; ids: Uint8Array; cells: number[]; homes: number[]; goals: (readonly number[])[] }
  | { type: "moves"; lane: number; moves: Uint8Array }
  | { type: "blocked"; lane: number; ids: Uint8Array }
  /** Each of these lines on the chart keeps so many points, and goes on with these. */
  | { type: "chart"; lines: [lane: string, keep: number, points: readonly ChartPoint[]][] }
  | { type: "editTurns"; keep: number; turns: readonly number[] };

export class Mirror {
  grid: Grid;
  turn: number;
  /** The live lane first. */
  lanes: LaneView[] = [];
  owners: (string | null)[] = [];
  periods: number[] = [];
  chart: Record<string, readonly ChartPoint[]> = {};
  editTurns: readonly number[] = [];

  constructor(grid: Grid, turn: number) {
    this.grid = grid;
    this.turn = turn;
  }

  static from({ width, height, walls, moves, turn }: Extract<Change, { type: "board" }>): Mirror {
    return new Mirror(new Grid(width, height, unpackWalls(walls, width * height), moves), turn);
  }

  apply(change: Change): void {
    if (Array.isArray(change)) {
      for (const [index, lane] of this.lanes.entries()) this.#move(lane, unpackMoves(change[index], lane.moves));
      this.turn++;
      return;
    }
    switch (change.type) {
      case "edit":
        this.grid.edit(change);
        return;
      case "roster":
        for (const [at, unit] of unpackIds(change.ids).entries()) {
          this.owners[unit] = change.owners[at];
          this.periods[unit] = change.periods[at];
        }
        return;
      case "lanes":
        this.lanes = change.names.map((name) => {
          const kept = change.copied.includes(name) ? undefined : this.lanes.find((lane) => lane.name === name);
          return kept ?? copyOf(name, this.lanes[0]);
        });
        return;
      case "units":
        place(this.lanes[change.lane], change);
        return;
      case "moves":
        this.lanes[change.lane].moves = unpackMoves(change.moves, waits(this.lanes[change.lane].moves.length));
        return;
      case "blocked":
        this.lanes[change.lane].blocked = new Set(unpackIds(change.ids));
        return;
      case "chart":
        this.chart = { ...this.chart };
        for (const [lane, keep, points] of change.lines) {
          this.chart[lane] = [...(this.chart[lane] ?? []).slice(0, keep), ...points];
          if (this.chart[lane].length === 0) delete this.chart[lane];
        }
        return;
      case "editTurns":
        this.editTurns = [...this.editTurns.slice(0, change.keep), ...change.turns];
    }
  }

  /** The changes that build this mirror from nothing. */
  describe(): Change[] {
    const { grid, turn, owners, periods, lanes } = this;
    const { width, height } = grid;
    const ids = packIds([...owners.keys()]);
    return [
      { type: "board", turn, width, height, moves: grid.moves, walls: packWalls(grid.walls) },
      { type: "roster", ids, owners: [...owners], periods: [...periods] },
      { type: "lanes", names: lanes.map(({ name }) => name), copied: [] },
      ...lanes.flatMap(({ cells, homes, goals, moves, blocked }, lane): Change[] => [
        { type: "units", lane, ids, cells: [...cells], homes: [...homes], goals: [...goals] },
        { type: "moves", lane, moves: packMoves(moves, waits(moves.length)) },
        { type: "blocked", lane, ids: packIds([...blocked]) },
      ]),
      { type: "chart", lines: Object.entries(this.chart).map(([lane, points]) => [lane, 0, points]) },
      { type: "editTurns", keep: 0, turns: this.editTurns },
    ];
  }

  #move(lane: LaneView, moves: Uint8Array): void {
    const { cells, goals } = lane;
    const { offsets } = this.grid;
    for (let unit = 0; unit < cells.length; unit++) {
      cells[unit] = moves[unit] > WAIT ? GONE : cells[unit] + offsets[moves[unit]];
      if (goals[unit].length > 0 && goals[unit][0] === cells[unit]) goals[unit] = goals[unit].slice(1);
    }
    lane.moves = moves;
  }
}

const waits = (units: number): Uint8Array => new Uint8Array(units).fill(WAIT);

function copyOf(name: string, { cells = [], goals = [], homes = [] }: Partial<LaneView> = {}): LaneView {
  const moves = waits(cells.length);
  return { name, cells: [...cells], moves, goals: [...goals], homes: [...homes], blocked: new Set() };
}

function place(lane: LaneView, { ids, cells, homes, goals }: Extract<Change, { type: "units" }>): void {
  const units = unpackIds(ids);
  const moves = waits(Math.max(lane.cells.length, (units.at(-1) ?? -1) + 1));
  moves.set(lane.moves);
  for (const [at, unit] of units.entries()) {
    if (lane.cells[unit] !== cells[at]) moves[unit] = WAIT;
    lane.cells[unit] = cells[at];
    lane.homes[unit] = homes[at];
    lane.goals[unit] = goals[at];
  }
  lane.moves = moves;
}
