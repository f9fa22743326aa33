import { generateMap, type MAP_KINDS } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import { fetchReplay } from "../state/replay.ts";
import { room } from "../state/room.ts";
import { loadBoard } from "../state/session.ts";
import type { Rules } from "../state/view.ts";

/** `same` is the last round's map and units. */
export type BoardKind = (typeof MAP_KINDS)[number] | "same";

export async function loadNewBoard(wish: Rules & { kind: BoardKind; side: number; units: number }): Promise<void> {
  const { kind, side, moves, arrival } = wish;
  if (kind === "same") {
    const { map, units } = (await fetchReplay()).problem();
    // A unit with nowhere to go would vanish at once if it were given its own cell as a goal.
    const ordered = units.map(({ goal, ...unit }) => (goal.join() === unit.start.join() ? unit : { ...unit, goal }));
    return loadBoard({ map, units: ordered, moves, arrival, title: room.value?.title });
  }
  const seed = Math.floor(Math.random() * 2 ** 31);
  const map = generateMap(kind, { width: side, height: side, seed });
  const units = wish.units > 0 ? scatterUnits(map, wish.units, { seed }) : [];
  return loadBoard({ map, units, moves, arrival, title: `${kind} ${side}×${side}` });
}
