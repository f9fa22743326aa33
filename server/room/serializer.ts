// Makes Colyseus's encoder safe for large rooms and slow clients.
import { type Client, Protocol, SchemaSerializer } from "@colyseus/core";
import type { RoomState } from "../../shared/protocol/room-state.ts";

/** All rooms encode into this, and each message is copied out at once. Pages that are never written cost nothing. */
const scratch = new Uint8Array(32 * 2 ** 20);
let last: { encoded: Uint8Array; copy: Uint8Array } | undefined;

/** A message that can wait in a queue. Colyseus's own share their bytes with the next one to be encoded. */
export function copyOf(encoded: Uint8Array): Uint8Array {
  if (encoded.buffer !== scratch.buffer) return Buffer.from(encoded);
  // A patch goes to every client, and is copied once.
  if (last?.encoded !== encoded) last = { encoded, copy: Buffer.from(encoded) };
  return last.copy;
}

export class RoomSerializer extends SchemaSerializer<RoomState> {
  readonly #prepare: (client: Client) => void;

  /** `prepare` is called just before a joiner is sent the state, to fill in the fields that are that joiner's own. */
  constructor(prepare: (client: Client) => void) {
    super();
    this.#prepare = prepare;
  }

  override reset(state: RoomState): void {
    super.reset(state);
    this.encoder.sharedBuffer = this.fullEncodeBuffer = scratch;
  }

  override getFullState(client?: Client): Uint8Array {
    if (client) this.#prepare(client);
    this.needFullEncode = true;
    scratch[0] = Protocol.ROOM_STATE;
    return super.getFullState(client);
  }
}
