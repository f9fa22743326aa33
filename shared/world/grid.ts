import { lowestBit } from "./bits.ts";
import { InputError } from "./input-error.ts";
import { LIMITS } from "./limits.ts";
import { exitsAt, type Moves, STEP_X, STEP_Y, WAIT } from "./rules.ts";

/** A cell as users write it: `[x, y]`, with the origin at the top left. */
export type Point = [x: number, y: number];

/** A change of walls, in integer cells. Removals apply first. */
export interface Edit {
  add: readonly number[];
  remove: readonly number[];
}

const FLOOR_CODE = ".".charCodeAt(0);
const WALL_CODE = "@".charCodeAt(0);

/** Flips that a grid remembers, at least. Whatever has fallen further behind is rebuilt instead of mended. */
const REMEMBERED_FLIPS = 4096;

/** The board: its walls, and the steps that they leave open. */
export class Grid {
  readonly width: number;
  readonly height: number;
  readonly size: number;
  readonly moves: Moves;
  /** 1 for a wall, 0 for floor. Change it through `edit`. */
  readonly walls: Uint8Array;
  /** For each cell, a bit for each direction in which a unit may leave it. */
  readonly exits: Uint8Array;
  /** What each direction, `WAIT` included, adds to a cell. */
  readonly offsets: Int32Array;
  /** How many times a cell has flipped between floor and wall. */
  revision = 0;
  #flips: number[] = [];
  /** The rows that have not changed since `toRows`, which a room calls for every save. */
  #rows: (string | undefined)[] | undefined = undefined;

  constructor(width: number, height: number, walls: Uint8Array, moves: Moves, exits?: Uint8Array) {
    this.width = width;
    this.height = height;
    this.size = width * height;
    this.moves = moves;
    this.walls = walls;
    this.exits = exits ?? new Uint8Array(this.size);
    this.offsets = new Int32Array(WAIT + 1);
    for (let direction = 0; direction < WAIT; direction++) {
      this.offsets[direction] = STEP_Y[direction] * width + STEP_X[direction];
    }
    if (!exits) this.#findExits(0, 0, width - 1, height - 1);
  }

  /** Reads rows of `.` (floor) and `@` (wall). */
  static fromRows(rows: readonly string[], moves: Moves = 4): Grid {
    if (!Array.isArray(rows) || typeof rows[0] !== "string" || rows[0].length === 0) {
      throw new InputError('"map" must be a list of rows, such as ["..", ".@"]');
    }
    const width = rows[0].length;
    const height = rows.length;
    if (width > LIMITS.side || height > LIMITS.side) {
      throw new InputError(`the map is ${width}×${height}; the limit is ${LIMITS.side}×${LIMITS.side}`);
    }
    const walls = new Uint8Array(width * height);
    for (let y = 0; y < height; y++) {
      const row = rows[y];
      if (typeof row !== "string" || row.length !== width) {
        throw new InputError(`map row ${y} must be a string of ${width} cells, like the first`);
      }
      for (let x = 0; x < width; x++) {
        const code = row.charCodeAt(x);
        if (code === FLOOR_CODE) continue;
        if (code !== WALL_CODE) throw new InputError(`map cell (${x}, ${y}) is "${row[x]}"; expected "." or "@"`);
        walls[y * width + x] = 1;
      }
    }
    return new Grid(width, height, walls, moves);
  }

  toRows(): string[] {
    const decoder = new TextDecoder();
    const { walls, width } = this;
    const codes = new Uint8Array(width);
    const spell = (y: number): string => {
      for (let x = 0; x < width; x++) codes[x] = FLOOR_CODE + walls[y * width + x] * (WALL_CODE - FLOOR_CODE);
      return decoder.decode(codes);
    };
    this.#rows = Array.from({ length: this.height }, (_, y) => this.#rows?.[y] ?? spell(y));
    return [...this.#rows] as string[];
  }

  clone(): Grid {
    return new Grid(this.width, this.height, this.walls.slice(), this.moves, this.exits.slice());
  }

  /** The edit that brings a copy of this grid, made at a revision, up to date. */
  editSince(revision: number, copy: Grid): Edit {
    const { walls } = this;
    const candidates = new Set(
      this.flipsSince(revision) ?? walls.keys().filter((cell) => walls[cell] !== copy.walls[cell]),
    );
    const flipped = [...candidates].filter((cell) => walls[cell] !== copy.walls[cell]);
    return { add: flipped.filter((cell) => walls[cell]), remove: flipped.filter((cell) => !walls[cell]) };
  }

  x(cell: number): number {
    return cell % this.width;
  }

  y(cell: number): number {
    return (cell / this.width) | 0;
  }

  point(cell: number): Point {
    return [this.x(cell), this.y(cell)];
  }

  /** A cell as messages name it: `(3, 4)`. */
  label(cell: number): string {
    return `(${this.x(cell)}, ${this.y(cell)})`;
  }

  /** The cell at a point that a user gave. `what` names the point if it is refused. */
  cellAt(point: Readonly<Point>, what = "the cell"): number {
    if (!Array.isArray(point) || point.length !== 2 || !Number.isInteger(point[0]) || !Number.isInteger(point[1])) {
      throw new InputError(`${what} must be [x, y], two whole numbers`);
    }
    const x = point[0];
    const y = point[1];
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) {
      throw new InputError(`${what} (${x}, ${y}) is outside the ${this.width}×${this.height} map`);
    }
    return y * this.width + x;
  }

  /** As `cellAt`, and refuses a wall too. */
  floorAt(point: Readonly<Point>, what = "the cell"): number {
    const cell = this.cellAt(point, what);
    if (this.walls[cell]) throw new InputError(`${what} ${this.label(cell)} is inside a wall`);
    return cell;
  }

  /** The direction from one cell to the next: `WAIT` for the same cell, and -1 if they are not neighbours. */
  direction(from: number, to: number): number {
    const dx = this.x(to) - this.x(from);
    const dy = this.y(to) - this.y(from);
    for (let direction = 0; direction <= WAIT; direction++) {
      if (STEP_X[direction] === dx && STEP_Y[direction] === dy) return direction;
    }
    return -1;
  }

  /** The cells to which the walls allow a step. It allocates, so hot loops read `exits` instead. */
  neighbours(cell: number): number[] {
    const cells: number[] = [];
    for (let ways = this.exits[cell]; ways !== 0; ways &= ways - 1) cells.push(cell + this.offsets[lowestBit(ways)]);
    return cells;
  }

  /** Whether the walls allow a move. They always allow a wait. */
  allows(from: number, to: number): boolean {
    if (from === to) return true;
    for (let exits = this.exits[from]; exits !== 0; exits &= exits - 1) {
      if (from + this.offsets[lowestBit(exits)] === to) return true;
    }
    return false;
  }

  /** Whether the walls allow every move along a row of neighbouring cells. */
  allowsAll(cells: readonly number[]): boolean {
    for (let at = 1; at < cells.length; at++) {
      // With 4 moves, only a wall on the way itself can bar it.
      if ((this.moves === 8 || this.walls[cells[at]]) && !this.allows(cells[at - 1], cells[at])) return false;
    }
    return true;
  }

  /** The steps between two cells if there were no walls. */
  openDistance(from: number, to: number): number {
    const dx = Math.abs(this.x(from) - this.x(to));
    const dy = Math.abs(this.y(from) - this.y(to));
    return this.moves === 4 ? dx + dy : Math.max(dx, dy);
  }

  /** Applies an edit, and returns the part of it that changed anything. */
  edit({ add, remove }: Edit): Edit {
    const kept = new Set(remove.length > 0 ? add : []);
    return {
      remove: remove.filter((cell) => !kept.has(cell) && this.#set(cell, 0)),
      add: add.filter((cell) => this.#set(cell, 1)),
    };
  }

  /** The cells that have flipped since a revision, oldest first, or undefined if that is too long ago. */
  flipsSince(revision: number): number[] | undefined {
    const first = this.#flips.length - (this.revision - revision);
    return first < 0 ? undefined : this.#flips.slice(first);
  }

  #set(cell: number, wall: 0 | 1): boolean {
    if (this.walls[cell] === wall) return false;
    this.walls[cell] = wall;
    this.revision++;
    if (this.#flips.push(cell) > 2 * REMEMBERED_FLIPS) this.#flips = this.#flips.slice(-REMEMBERED_FLIPS);
    const x = this.x(cell);
    const y = this.y(cell);
    if (this.#rows) this.#rows[y] = undefined;
    this.#findExits(
      Math.max(x - 1, 0),
      Math.max(y - 1, 0),
      Math.min(x + 1, this.width - 1),
      Math.min(y + 1, this.height - 1),
    );
    return true;
  }

  #findExits(left: number, top: number, right: number, bottom: number): void {
    const { walls, exits, width, height, moves } = this;
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) exits[y * width + x] = exitsAt(walls, width, height, moves, x, y);
    }
  }
}
