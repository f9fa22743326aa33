// What each command does to a match. Each checks all of its input before it changes anything.
import type { Match } from "../../shared/compare/match.ts";
import { countCells } from "../../shared/engine/setup.ts";
import type { Payload, Result } from "../../shared/protocol/commands.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { flag, read } from "../requests.ts";

/** A new map is for `load`. */
const MOST_EDITED_CELLS = 65_536;

export type GameCommand = keyof typeof GAME_COMMANDS;

export interface GameScope {
  match: Match;
  /** The id of the player who gave the command. */
  by: string;
  /** The names of those who have a seat, by their ids. */
  names: ReadonlyMap<string, string>;
}

export const GAME_COMMANDS = {
  spawn: ({ match, by }: GameScope, { cells, period }: Payload<"spawn">): Promise<Result<"spawn">> =>
    match.spawn(cells, { period, by }),
  async remove(scope: GameScope, { units }: Payload<"remove">): Promise<void> {
    await scope.match.remove(commanded(scope, units), { by: scope.by });
  },
  async stop(scope: GameScope, { units }: Payload<"stop">): Promise<void> {
    await scope.match.stop(commanded(scope, units), { by: scope.by });
  },
  order: (scope: GameScope, { units, target, queue = false }: Payload<"order">): Promise<void> =>
    scope.match.order(commanded(scope, units), target, { queue: read(flag, queue, '"queue"'), by: scope.by }),
  editWalls({ match }: GameScope, { add, remove }: Payload<"editWalls">): void {
    const cells = countCells({ add, remove });
    if (cells > MOST_EDITED_CELLS)
      throw new InputError(`${cells} cells are too many for one edit; the limit is ${MOST_EDITED_CELLS}`);
    match.editWalls({ add, remove });
  },
  setLanes: ({ match }: GameScope, { lanes }: Payload<"setLanes">): void => match.setLanes(lanes),
  async setDeliveries({ match, by }: GameScope, { on }: Payload<"setDeliveries">): Promise<void> {
    await match.setDeliveries(read(flag, on, '"on"'), { by });
  },
  configure: ({ match }: GameScope, changes: Payload<"configure">): void => match.configure(changes),
};

/** Refuses units that are neither the player's own nor nobody's. */
function commanded({ match, by, names }: GameScope, units: number[]): number[] {
  for (const unit of Array.isArray(units) ? units : []) {
    const owner = Number.isInteger(unit) && match.owners[unit];
    if (owner && owner !== by && names.has(owner)) throw new InputError(`unit ${unit} belongs to ${names.get(owner)}`);
  }
  return units;
}
