import type { RoomListing } from "../../shared/protocol/commands.ts";
import type { ScoreUpdate } from "../../shared/protocol/room-state.ts";

/** What a game tells its room to pass on. All that can be large is packed, so the room's share of the work is small. */
export interface Update extends ScoreUpdate {
  /** The packed changes since the last update. A new match's first replace all that the clients had. */
  changes?: Uint8Array;
  /** For joiners: the packed changes that build the board from nothing, as it is after `changes`. */
  board?: Uint8Array;
  census?: Census;
  extras: { watchers: string[]; bytes: Uint8Array }[];
}

export interface Census extends Pick<RoomListing, "units" | "width" | "height"> {
  /** The players who own a unit. */
  owners: Set<string | null>;
}
