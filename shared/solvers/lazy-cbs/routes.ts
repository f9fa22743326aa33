// The routes that the units hold now, and where they collide, kept up to date in place.
import type { Grid } from "../../world/grid.ts";
import type { Path } from "../../world/instance.ts";
import type { Literal } from "./clauses.ts";
import { HOLDERS, type SpaceTime } from "./space-time.ts";
import type { Traveller } from "./traveller.ts";

const BYTES_PER_COLLISION = 200;
const BYTES_PER_STEP = 40;

export interface Collision {
  /** If either is parked on its goal, it is this one. */
  readonly first: Traveller;
  readonly second: Traveller;
  readonly spot: number;
  readonly turn: number;
  /** The literals to branch on, found when first needed. */
  choices: Literal[] | undefined;
}

export class Routes {
  readonly travellers: Traveller[] = [];
  readonly collisions: Collision[] = [];
  /** By cell: one more than the index of the traveller that stays there in the end, or 0. */
  readonly keepers: Uint16Array;
  work = 0;
  readonly #space: SpaceTime;
  #lastTurn = 0;
  #steps = 0;

  constructor(grid: Grid, space: SpaceTime) {
    this.keepers = new Uint16Array(grid.size);
    this.#space = space;
  }

  get bytes(): number {
    return this.keepers.byteLength + BYTES_PER_COLLISION * this.collisions.length + BYTES_PER_STEP * this.#steps;
  }

  include(traveller: Traveller): void {
    this.travellers.push(traveller);
    if (!traveller.unit.vanishes) this.keepers[traveller.unit.goal] = traveller.index + 1;
  }

  /** Whether a traveller's route keeps off every goal whose unit is due there by then. */
  allow({ path, index }: Traveller): boolean {
    for (let turn = 1; turn < path.length; turn++) {
      const keeper = this.keepers[path[turn]] - 1;
      if (keeper >= 0 && keeper !== index && this.travellers[keeper].dueBy(turn) !== 0) return false;
    }
    return true;
  }

  /** Takes a traveller's route off the count of holders, or puts it back, so that it does not avoid itself. */
  count({ spots }: Traveller, change: 1 | -1): void {
    const { fields } = this.#space;
    for (let at = 0; at < spots.length; at++) fields[spots[at] + HOLDERS] += change;
    fields[HOLDERS] = 0;
  }

  /** Gives a new route to a traveller whose old one is off the count. */
  lay(traveller: Traveller, path: Path): void {
    const space = this.#space;
    const { path: oldPath, spots: oldSpots } = traveller;
    const spots = [space.at(path[0], 0)];
    for (let turn = 1; turn < path.length; turn++) {
      const from = path[turn - 1];
      const to = path[turn];
      if (turn < oldPath.length && oldPath[turn] === to && oldPath[turn - 1] === from) {
        spots.push(oldSpots[2 * turn - 1], oldSpots[2 * turn]);
      } else spots.push(from === to ? 0 : space.between(from, to, turn), space.at(to, turn));
    }
    this.#steps += path.length - oldPath.length;
    traveller.path = path;
    traveller.spots = spots;
    this.#lastTurn = Math.max(this.#lastTurn, path.length - 1);
    this.#findCollisions(traveller);
    this.count(traveller, 1);
    this.work += path.length + ((this.#lastTurn + this.collisions.length) >> 3);
  }

  #findCollisions(traveller: Traveller): void {
    const { collisions, keepers, travellers } = this;
    let kept = 0;
    for (const collision of collisions) {
      if (collision.first !== traveller && collision.second !== traveller) collisions[kept++] = collision;
    }
    collisions.length = kept;
    const { path, spots, unit } = traveller;
    const { fields } = this.#space;
    for (let at = 1; at < spots.length; at++) if (fields[spots[at] + HOLDERS] > 0) this.#meet(traveller, spots[at], at);
    for (let turn = 1; turn < path.length; turn++) {
      if (keepers[path[turn]] === 0) continue;
      const first = travellers[keepers[path[turn]] - 1];
      if (first.path.length === 0 || turn <= first.arrival) continue;
      collisions.push({ first, second: traveller, spot: spots[2 * turn], turn, choices: undefined });
    }
    if (unit.vanishes) return;
    for (let turn = path.length; turn <= this.#lastTurn; turn++) {
      const spot = this.#space.find(unit.goal, turn);
      if (fields[spot + HOLDERS] > 0) this.#meet(traveller, spot, 2 * turn);
    }
  }

  #meet(first: Traveller, spot: number, at: number): void {
    let left = this.#space.fields[spot + HOLDERS];
    for (const second of this.travellers) {
      if (at >= second.spots.length || second.spots[at] !== spot || second === first) continue;
      this.collisions.push({ first, second, spot, turn: (at + 1) >> 1, choices: undefined });
      if (--left === 0) break;
    }
    this.work += this.travellers.length >> 2;
  }
}
