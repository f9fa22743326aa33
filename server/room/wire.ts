// One client's socket: what is waiting to be sent on it, and whether it is alive.
import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import {
  FRAME,
  HEARTBEAT_MS,
  PIECE_BYTES,
  piecesOf,
  readPiece,
  STREAM,
  type Stream,
  UPLOAD_PIECE_BYTES,
} from "../../shared/protocol/frames.ts";
import { nextPass } from "../next-pass.ts";
import type { Services } from "../services.ts";
import { MB } from "../settings.ts";

/** The most that is written in one go, so that a hundred joiners of a large room hold up no clock. */
const BURST_BYTES = 32_768;
/** After so many heartbeats without a byte from the client, it is pinged. A hidden tab's timers may be asleep. */
const PING_AFTER = 2;
const DROP_AFTER = 20;

interface Message {
  frames: Iterator<Uint8Array, void>;
  bytes: number;
  onDone?(): void;
}

export class Wire {
  /** Takes the pieces of the client's payloads. */
  onPiece: ((body: Buffer) => void) | undefined;
  readonly #socket: WebSocket;
  readonly #tcp: Socket;
  readonly #services: Pick<Services, "settings" | "metrics">;
  readonly #messages: Message[] = [];
  /** These go only when nothing else is waiting. */
  readonly #downloads: Message[] = [];
  #queuedBytes = 0;
  #draining = false;
  #bytesRead = 0;
  #unheard = 0;

  constructor(socket: WebSocket, tcp: Socket, services: Pick<Services, "settings" | "metrics" | "log">) {
    this.#socket = socket;
    this.#tcp = tcp;
    this.#services = services;
    const heart = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
    socket.on("close", () => {
      clearInterval(heart);
      for (const { onDone } of [...this.#messages.splice(0), ...this.#downloads.splice(0)]) onDone?.();
    });
    // Colyseus decodes a frame's head unguarded, and an error there would end the process.
    const emit = socket.emit.bind(socket);
    socket.emit = (...event: Parameters<typeof emit>): boolean => {
      try {
        return (event[0] === "message" && this.#takePiece(event[1])) || emit(...event);
      } catch (error) {
        services.log.warn({ err: error }, "dropping a client whose message could not be handled");
        socket.terminate();
        return true;
      }
    };
  }

  /** The bytes must not change afterwards. `onDone` is called once they have been written, or never will be. */
  send(stream: Stream, bytes: Uint8Array, onDone?: () => void): void {
    const { settings, metrics } = this.#services;
    const backlog = this.#queuedBytes - (this.#messages[0]?.bytes ?? 0);
    if (backlog > settings.backlogMb * MB && this.#isOpen) {
      // A client that has fallen this far behind is better off coming back for the present.
      metrics.faults.inc({ kind: "slow_client" });
      this.#socket.terminate();
    }
    if (!this.#isOpen) {
      onDone?.();
      return;
    }
    const isWhole = stream === STREAM.message && bytes.length <= PIECE_BYTES;
    const frames = isWhole ? [bytes].values() : piecesOf(stream, bytes, PIECE_BYTES);
    if (stream === STREAM.recording) this.#downloads.push({ frames, bytes: 0, onDone });
    else {
      this.#messages.push({ frames, bytes: bytes.length, onDone });
      this.#queuedBytes += bytes.length;
    }
    this.#write();
  }

  /** Returns whether the frame is a full piece, which Colyseus is not to count as a message. */
  #takePiece(frame: Buffer): boolean {
    if (frame[0] !== FRAME.piece) return false;
    const { body } = readPiece(frame);
    this.onPiece?.(body as Buffer);
    return body.length === UPLOAD_PIECE_BYTES;
  }

  get #isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  #write(): void {
    this.#tcp.cork();
    while (!this.#draining && this.#isOpen) {
      const queue = this.#messages.length > 0 ? this.#messages : this.#downloads;
      if (queue.length === 0) break;
      const frame = queue[0].frames.next().value;
      if (frame) this.#writeFrame(frame);
      else {
        const { bytes, onDone } = queue.shift() as Message;
        this.#queuedBytes -= bytes;
        onDone?.();
      }
    }
    this.#tcp.uncork();
  }

  #writeFrame(frame: Uint8Array): void {
    this.#services.metrics.sent.inc(frame.length);
    this.#draining = this.#socket.bufferedAmount + frame.length >= BURST_BYTES;
    const resume = (): void => {
      this.#draining = false;
      this.#write();
    };
    this.#socket.send(frame, this.#draining ? () => void nextPass().then(resume) : undefined);
  }

  /** Any byte counts as a sign of life: on a slow link, a pong waits behind all that was sent before its ping. */
  #beat(): void {
    const { bytesRead } = this.#tcp;
    this.#unheard = bytesRead === this.#bytesRead ? this.#unheard + 1 : 0;
    this.#bytesRead = bytesRead;
    if (this.#unheard >= DROP_AFTER) this.#socket.terminate();
    if (!this.#isOpen) return;
    if (this.#unheard >= PING_AFTER) this.#socket.ping();
    this.#services.metrics.sent.inc(2);
    this.#socket.send(Uint8Array.of(FRAME.heartbeat, this.#unheard));
  }
}
