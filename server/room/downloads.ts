import { STREAM } from "../../shared/protocol/frames.ts";
import { InputError } from "../../shared/world/input-error.ts";
import type { GameHost } from "../game/game-host.ts";
import { MB } from "../settings.ts";
import type { ClientSocket } from "./client-socket.ts";

/** Sends a room's recording to those who ask, and bounds the memory that slow ones can tie up. */
export class Downloads {
  #bytes = 0;

  /** Resolves once the recording is made. `sent` resolves once it has gone. */
  async start(game: GameHost, socket: ClientSocket, limitMb: number): Promise<{ sent: Promise<void> }> {
    if (this.#bytes > limitMb * MB)
      throw new InputError("this room's recording is being sent to too many others; try again in a moment");
    const recording = await game.recording(limitMb);
    this.#bytes += recording.length;
    const sending = new Promise<void>((resolve) => socket.send(STREAM.recording, recording, resolve));
    return { sent: sending.finally(() => (this.#bytes -= recording.length)) };
  }
}
