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
import { DROP_AFTER_HEARTBEATS, PING_AFTER_HEARTBEATS, WRITE_BATCH_BYTES } from "./tuning.ts";

interface Message {
  frames: Iterator<Uint8Array, void>;
  bytes: number;
  onDone?(): void;
}

export class ClientSocket {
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
  #missedHeartbeats = 0;

  constructor(socket: WebSocket, tcp: Socket, services: Pick<Services, "settings" | "metrics" | "log">) {
    this.#socket = socket;
    this.#tcp = tcp;
    this.#services = services;
    const heartbeatTimer = setInterval(() => this.#heartbeat(), HEARTBEAT_MS).unref();
    socket.on("close", () => {
      clearInterval(heartbeatTimer);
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
      // Reconnecting and getting the present state is quicker than working through such a backlog.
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
    this.#draining = this.#socket.bufferedAmount + frame.length >= WRITE_BATCH_BYTES;
    const resume = (): void => {
      this.#draining = false;
      this.#write();
    };
    this.#socket.send(frame, this.#draining ? () => void nextPass().then(resume) : undefined);
  }

  /** Any byte counts as a sign of life: on a slow link, a pong waits behind all that was sent before its ping. */
  #heartbeat(): void {
    const { bytesRead } = this.#tcp;
    this.#missedHeartbeats = bytesRead === this.#bytesRead ? this.#missedHeartbeats + 1 : 0;
    this.#bytesRead = bytesRead;
    if (this.#missedHeartbeats >= DROP_AFTER_HEARTBEATS) this.#socket.terminate();
    if (!this.#isOpen) return;
    if (this.#missedHeartbeats >= PING_AFTER_HEARTBEATS) this.#socket.ping();
    this.#services.metrics.sent.inc(2);
    this.#socket.send(Uint8Array.of(FRAME.heartbeat, this.#missedHeartbeats));
  }
}
