// What a lane's units know of the walls. They start from the true map, and share all that they see.
import { Distances } from "../search/distances.ts";
import type { Grid } from "../world/grid.ts";
import type { Unit } from "../world/instance.ts";
import type { LaneContext } from "./strategy.ts";

export class Sight {
  /** The walls as the units believe them to be. */
  readonly known: Grid;
  /** Distances on `known`, which D* Lite mends as it changes. */
  readonly distances: Distances;
  /** The cells on which `known` is wrong. */
  readonly unseen = new Set<number>();
  readonly #truth: Grid;
  readonly #radius: number;
  /** Walls that were seen where the units had known floor. What has come may go again. */
  readonly #newWalls = new Set<number>();
  #revision: number;

  constructor({ grid, distances, sight = Infinity, memoryBytes }: LaneContext) {
    const seesAll = sight >= Math.max(grid.width, grid.height);
    this.known = seesAll ? grid : grid.clone();
    this.distances = seesAll ? distances : new Distances(this.known, { budgetBytes: memoryBytes / 4 });
    this.#truth = grid;
    this.#radius = sight;
    this.#revision = grid.revision;
  }

  /** Learns of the edits within the radius of any unit, across and down alike. Walls hide nothing. */
  look(units: readonly Unit[]): void {
    const { known, unseen } = this;
    const truth = this.#truth;
    if (known === truth) return;
    for (const cell of truth.flipsSince(this.#revision) ?? truth.walls.keys()) this.#compare(cell);
    this.#revision = truth.revision;
    const seen = this.#inSight(unseen, units);
    const add = seen.filter((cell) => truth.walls[cell]);
    const remove = seen.filter((cell) => !truth.walls[cell]);
    known.edit({ add, remove });
    for (const cell of add) this.#newWalls.add(cell);
    for (const cell of remove) this.#newWalls.delete(cell);
    for (const cell of seen) unseen.delete(cell);
  }

  /** Forgets the new walls that nobody can see now, so that a unit with no known way goes to look for one. */
  doubt(units: readonly Unit[]): void {
    const certain = new Set(this.#inSight(this.#newWalls, units));
    const remove = [...this.#newWalls.difference(certain)];
    this.known.edit({ add: [], remove });
    for (const cell of remove) {
      this.#newWalls.delete(cell);
      this.#compare(cell);
    }
  }

  #compare(cell: number): void {
    if (this.known.walls[cell] === this.#truth.walls[cell]) this.unseen.delete(cell);
    else this.unseen.add(cell);
  }

  /** Units are sorted into squares as wide as the radius, so each cell is checked only against those nearby. */
  #inSight(cells: ReadonlySet<number>, units: readonly Unit[]): number[] {
    if (cells.size === 0) return [];
    const { known } = this;
    const radius = this.#radius;
    const columns = Math.ceil(known.width / radius) + 1;
    const squareOf = (cell: number): number =>
      Math.floor(known.y(cell) / radius) * columns + Math.floor(known.x(cell) / radius);
    const around = [-columns, 0, columns].flatMap((row) => [row - 1, row, row + 1]);
    const watchers = Map.groupBy(units, ({ start }) => squareOf(start));
    const sees = (from: number, cell: number): boolean =>
      Math.abs(known.x(from) - known.x(cell)) <= radius && Math.abs(known.y(from) - known.y(cell)) <= radius;
    return [...cells].filter((cell) =>
      around.some((offset) => watchers.get(squareOf(cell) + offset)?.some(({ start }) => sees(start, cell))),
    );
  }
}
