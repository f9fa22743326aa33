import type { Lane } from "../../shared/engine/lane.ts";
import type { Race } from "../../shared/engine/race.ts";
import type { Extra } from "../../shared/protocol/extras.ts";
import { packPath } from "../../shared/protocol/packing.ts";
import type { Path } from "../../shared/world/instance.ts";

/** Tells which of one lane's routes its watchers do not have. */
export class RouteFeed {
  /** For each unit, the path that was sent, and the match's turn on which it ends. */
  readonly #paths: (Path | undefined)[] = [];
  readonly #ends: number[] = [];

  changes(race: Race, lane: Lane): Extra | undefined {
    const units: number[] = [];
    for (let unit = 0; unit < lane.units.cells.length; unit++) {
      const left = turnsLeft(lane, unit);
      const path = lane.routes.paths[unit];
      const sentLeft = Math.max((this.#ends[unit] ?? 0) - race.turn, 0);
      if (left !== sentLeft || (left > 0 && !endAlike(path as Path, this.#paths[unit] as Path, left))) units.push(unit);
      this.#paths[unit] = path;
      this.#ends[unit] = race.turn + left;
    }
    return units.length > 0 ? routesOf(race, lane, units, false) : undefined;
  }
}

export function allRoutes(race: Race, lane: Lane): Extra {
  const units = lane.units.ids().filter((unit) => turnsLeft(lane, unit) > 0);
  return routesOf(race, lane, units, true);
}

function routesOf({ grid, turn }: Race, lane: Lane, units: number[], all: boolean): Extra {
  const paths = units.map((unit) => {
    const [path, left] = [lane.routes.paths[unit], turnsLeft(lane, unit)];
    return path && left > 0 ? packPath(grid, path, path.length - 1 - left) : null;
  });
  return { type: "routes", lane: lane.name, turn, all, units, paths };
}

function turnsLeft(lane: Lane, unit: number): number {
  return lane.stuck ? 0 : lane.routes.turnsLeft(unit);
}

function endAlike(a: Path, b: Path, turns: number): boolean {
  if (a === b) return true;
  for (let back = 1; back <= turns + 1; back++) if (a[a.length - back] !== b[b.length - back]) return false;
  return true;
}
