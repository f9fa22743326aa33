// One socket to a room: Colyseus's messages, the streams beside them, and the heartbeat that tells when it is dead.
import type { Room } from "@colyseus/sdk";
import {
  FRAME,
  HEARTBEAT_MS,
  piecesOf,
  RECORDING_MARK,
  readPiece,
  STREAM,
  type Stream,
  UPLOAD_PIECE_BYTES,
} from "../../shared/protocol/frames.ts";
import type { RoomState } from "../../shared/protocol/room-state.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { LEAVE_TIMEOUT_MS, SILENT_TICKS, UNHEARD_HEARTBEATS } from "./tuning.ts";

/**
 * Silence is counted in a timer's ticks, not by the clock. A program that was busy or asleep has not been listening, and
 * gets to read what came meanwhile.
 */
const TICK_MS = HEARTBEAT_MS / 2;
/** A request ends with its answer or with the socket, however slow the link. This is the longest timer there is. */
const NO_TIMEOUT = 2 ** 31 - 1;

export interface SocketListener {
  /** `board` comes with the first state alone. */
  onState(state: RoomState, board: Uint8Array[]): void;
  onExtras(bytes: Uint8Array): void;
  /** Without a code, it fell silent. */
  onClose(code?: number, reason?: string): void;
}

/** A payload as text. `recording` goes after the rest as it is, since the server takes more of that than of JSON. */
export function payloadText(payload: unknown, recording?: string): string {
  return JSON.stringify(payload ?? null) + (recording === undefined ? "" : RECORDING_MARK + recording);
}

export class Socket {
  readonly #room: Room<unknown, RoomState>;
  readonly #listener: SocketListener;
  readonly #timer = setInterval(() => this.#tick(), TICK_MS);
  readonly #pieces = new Map<Stream, Uint8Array[]>();
  readonly #board: Uint8Array[] = [];
  readonly #recordings: Uint8Array[] = [];
  readonly #unanswered = new Set<PromiseWithResolvers<never>>();
  #silentTicks = 0;
  /** Ticks since the timer last ran late. A blocked program sends no heartbeats, which is no fault of the socket. */
  #steadyTicks = 0;
  #lastTick = performance.now();
  #closed = false;

  constructor(room: Room<unknown, RoomState>, listener: SocketListener) {
    this.#room = room;
    this.#listener = listener;
    room.onStateChange((state) => this.#closed || listener.onState(state, this.#board.splice(0)));
    room.onLeave((code, reason) => this.#handleClose(code, reason));
    const { events } = room.connection;
    const forward = events.onmessage as (event: { data: ArrayBufferLike }) => void;
    events.onmessage = ({ data }: MessageEvent) => this.#take(new Uint8Array(data), (data) => forward({ data }));
  }

  async request<Result>(name: string, text: string): Promise<Result> {
    const answer = Promise.withResolvers<never>();
    this.#unanswered.add(answer);
    this.#room
      .request<string, never>(name, this.#uploadIfLarge(text), { timeout: NO_TIMEOUT })
      .then(answer.resolve, (error) => answer.reject(error.reason ? new InputError(error.reason) : error));
    return answer.promise.finally(() => this.#unanswered.delete(answer));
  }

  async recording(): Promise<string> {
    await this.request("recording", "{}");
    return new TextDecoder().decode(this.#recordings.shift());
  }

  /** Sends a message that needs no answer. */
  send(name: string, text: string): void {
    this.#room.send(name, this.#uploadIfLarge(text));
  }

  /** With `forGood`, the server frees the seat. Otherwise it keeps it, as after a drop. */
  async leave(forGood: boolean): Promise<void> {
    // The server would refuse the commands that are still waiting, once their player has gone.
    await atMost(LEAVE_TIMEOUT_MS, Promise.allSettled(this.#unanswered.values().map(({ promise }) => promise)));
    if (!this.#closed) await atMost(LEAVE_TIMEOUT_MS, this.#room.leave(forGood));
    this.close();
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    clearInterval(this.#timer);
    for (const { reject } of this.#unanswered) reject(new Error("the connection was lost before the answer came"));
    // Not at once: the SDK may be going through the very listeners that this removes.
    queueMicrotask(() => {
      const { connection } = this.#room;
      // A dead socket takes minutes to close. The SDK's timers for unanswered requests must not wait for that.
      connection.events.onclose?.({ code: 1000 });
      connection.events.onclose = connection.events.onmessage = undefined;
      connection.close();
    });
  }

  /** Sends a large payload ahead in pieces. Returns what is left for the message itself. */
  #uploadIfLarge(text: string): string {
    // A character takes up to three bytes.
    if (3 * text.length <= UPLOAD_PIECE_BYTES) return text;
    const pieces = piecesOf(STREAM.payload, new TextEncoder().encode(text), UPLOAD_PIECE_BYTES);
    for (const piece of pieces) this.#room.connection.send(piece);
    return "";
  }

  #take(frame: Uint8Array, forward: (message: ArrayBufferLike) => void): void {
    this.#silentTicks = 0;
    if (frame[0] === FRAME.heartbeat) {
      const sendingMs = this.#isOverdue ? 0 : this.#steadyTicks * TICK_MS;
      if (frame[1] >= UNHEARD_HEARTBEATS && sendingMs >= UNHEARD_HEARTBEATS * HEARTBEAT_MS) this.#handleClose();
    } else if (frame[0] === FRAME.piece) {
      const { stream, isLast, body } = readPiece(frame);
      const pieces = this.#pieces.getOrInsert(stream, []);
      pieces.push(body);
      if (!isLast) return;
      const bytes = concat(pieces.splice(0));
      if (stream === STREAM.message) forward(bytes.buffer);
      else if (stream === STREAM.extras) this.#listener.onExtras(bytes);
      else (stream === STREAM.board ? this.#board : this.#recordings).push(bytes);
    } else forward(frame.buffer);
  }

  get #isOverdue(): boolean {
    return performance.now() - this.#lastTick > 2 * TICK_MS;
  }

  #tick(): void {
    this.#steadyTicks = this.#isOverdue ? 0 : this.#steadyTicks + 1;
    this.#lastTick = performance.now();
    if (++this.#silentTicks >= SILENT_TICKS) this.#handleClose();
    else if (this.#steadyTicks % 2 === 0 && this.#room.connection.isOpen)
      this.#room.connection.send(Uint8Array.of(FRAME.heartbeat));
  }

  #handleClose(code?: number, reason?: string): void {
    if (this.#closed) return;
    this.close();
    this.#listener.onClose(code, reason);
  }
}

async function atMost(ms: number, work: Promise<unknown>): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, ms);
  await Promise.race([work, promise]);
  clearTimeout(timer);
}

function concat(pieces: readonly Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}
