// A player's connection to a room.
import type { Client } from "@colyseus/core";
import { TokenBucket } from "limiter";
import { STREAM } from "../../shared/protocol/frames.ts";
import { clientSocketOf } from "../http/transport.ts";
import type { ServerSettings } from "../settings.ts";
import { Upload, type UploadLimits } from "../upload.ts";
import type { ClientSocket } from "./client-socket.ts";
import { BURST_SECONDS, BYTES_PER_MESSAGE } from "./tuning.ts";

export class Seat {
  readonly player: string;
  /** Whether it came by the spectators' link. */
  readonly watchOnly: boolean;
  /** Higher for a later request to join. */
  readonly ticket: number;
  readonly socket: ClientSocket;
  /** Resolves once there is a board to send it, or it has left. */
  readonly ready = Promise.withResolvers<void>();
  readonly #rateLimit: TokenBucket;
  readonly #uploadLimits: () => UploadLimits;
  #upload: Upload | undefined;
  /** Until it is sent the room's state: the board as it was described, and the changes since. */
  #board: Uint8Array[] | undefined = [];

  constructor(
    client: Client,
    { player, watchOnly, ticket }: Pick<Seat, "player" | "watchOnly" | "ticket">,
    { messagesPerSecond }: ServerSettings,
    uploadLimits: () => UploadLimits,
  ) {
    this.player = player;
    this.watchOnly = watchOnly;
    this.ticket = ticket;
    this.socket = clientSocketOf(client.ref);
    this.#uploadLimits = uploadLimits;
    const bucketSize = BURST_SECONDS * messagesPerSecond;
    this.#rateLimit = new TokenBucket({ bucketSize, tokensPerInterval: messagesPerSecond, interval: 1000 });
    this.#rateLimit.content = bucketSize;
    client.raw = (bytes, _, onDone) => this.socket.send(STREAM.message, bytes, onDone);
    this.socket.onPiece = (body) => this.#addToUpload(body);
  }

  get hasBoard(): boolean {
    return this.#board?.length !== 0;
  }

  /** A message's payload: its own text, or else the pieces that came before it. */
  takePayload(text: unknown): Upload {
    const upload = this.#addToUpload(Buffer.from(typeof text === "string" ? text : ""));
    this.#upload = undefined;
    return upload;
  }

  /** Counts a message against the client's rate limit. Returns false if it is over. */
  spend(weight: number, { bytes }: Upload): boolean {
    return this.#rateLimit.tryRemoveTokens(Math.min(weight + bytes / BYTES_PER_MESSAGE, this.#rateLimit.bucketSize));
  }

  /** Keeps a joiner's board up to date. Patches go only to clients that have had the state. */
  noteBoard(board: Uint8Array | undefined, changes: Uint8Array | undefined): void {
    if (!this.#board) return;
    if (board) {
      this.#board = [board];
      this.ready.resolve();
    } else if (changes && this.#board.length > 0) this.#board.push(changes);
  }

  sendBoard(): void {
    for (const bytes of this.#board ?? []) this.socket.send(STREAM.board, bytes);
    this.#board = undefined;
  }

  #addToUpload(chunk: Buffer): Upload {
    this.#upload ??= new Upload(this.#uploadLimits());
    this.#upload.add(chunk);
    return this.#upload;
  }
}
