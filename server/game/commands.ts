// What a room asks of a command beyond what the simulation does.
import type { Command, Payload } from "../../shared/engine/commands.ts";
import { countCells } from "../../shared/engine/setup.ts";
import { InputError } from "../../shared/world/input-error.ts";

/** A new map is for `load`. */
const MOST_EDITED_CELLS = 65_536;

/**
 * Refuses an edit that is too large, and units that are neither the player's own nor nobody's. `names` has the names of
 * those who have a seat, by their ids.
 */
export function authorize(
  { name, payload, by }: Command,
  owners: readonly (string | null)[],
  names: ReadonlyMap<string, string>,
): void {
  const cells = name === "editWalls" ? countCells(payload as Payload<"editWalls">) : 0;
  if (cells > MOST_EDITED_CELLS) {
    throw new InputError(`${cells} cells are too many for one edit; the limit is ${MOST_EDITED_CELLS}`);
  }
  for (const unit of (payload as Partial<Payload<"stop">>).units ?? []) {
    const owner = Number.isInteger(unit) && owners[unit];
    if (owner && owner !== by && names.has(owner)) throw new InputError(`unit ${unit} belongs to ${names.get(owner)}`);
  }
}
