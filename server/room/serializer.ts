// Makes Colyseus's encoder safe for large rooms.
import { type Client, SchemaSerializer } from "@colyseus/core";
import type { RoomState } from "../../shared/protocol/room-state.ts";

/** All rooms encode into this, and Colyseus copies each message out at once. Pages that are never written cost nothing. */
const scratch = new Uint8Array(32 * 2 ** 20);

export class RoomSerializer extends SchemaSerializer<RoomState> {
  readonly #prepare: (client: Client) => void;

  /** `prepare` is called just before a joiner is sent the state, to fill in the fields that are that joiner's own. */
  constructor(prepare: (client: Client) => void) {
    super();
    this.#prepare = prepare;
  }

  override reset(state: RoomState): void {
    super.reset(state);
    this.encoder.sharedBuffer = scratch;
  }

  override getFullState(client?: Client): Uint8Array {
    if (client) this.#prepare(client);
    this.needFullEncode = true;
    return super.getFullState(client);
  }
}
