// One seat in one room, over as many sockets as it takes. The SDK's own reconnection needs the process that dropped the
// socket; joining again with the seat's secret also outlives a reload, a restart and a move to another process.
import { Client, type Room, type SeatReservation } from "@colyseus/sdk";
import { CLOSE, type JoinRequest, type NewRoom, ROOM_NAME } from "../../shared/protocol/commands.ts";
import { RoomState } from "../../shared/protocol/room-state.ts";
import type { Status } from "./events.ts";
import { ask, HttpError } from "./http.ts";
import { payloadText, Socket, type SocketListener } from "./socket.ts";
import { JOIN_TIMEOUT_MS, RETRY_MS, SLOWEST_UPLOAD } from "./tuning.ts";

export interface ReconnectingListener extends Omit<SocketListener, "onClose"> {
  onStatus(status: Status): void;
  /** Who is joining, asked anew for each socket. */
  joinRequest(): JoinRequest;
}

export class ReconnectingSocket {
  status: Status = "reconnecting";
  closeReason: string | undefined;
  readonly #url: string;
  readonly #client: Client;
  readonly #listener: ReconnectingListener;
  #roomId = "";
  #socket: Socket | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(url: string, listener: ReconnectingListener) {
    this.#url = url;
    this.#client = new Client(url);
    this.#listener = listener;
  }

  /** Resolves once the room's state has come. */
  async open(target: string | NewRoom, timeoutMs = JOIN_TIMEOUT_MS.first): Promise<void> {
    const room = await this.#join(target, timeoutMs);
    await new Promise<void>((resolve, reject) => {
      const socket: Socket = new Socket(room, {
        onExtras: this.#listener.onExtras,
        onClose: (code, reason) => {
          if (socket === this.#socket) this.#handleClose(code, reason);
          else reject(new Error(reason || "the connection closed before the room had come"));
        },
        onState: (state, board) => {
          if (socket === this.#socket) return this.#listener.onState(state, board);
          if (this.status === "closed") return socket.close();
          [this.#socket, this.#roomId] = [socket, state.roomId];
          this.#listener.onState(state, board);
          this.#setStatus("connected");
          resolve();
        },
      });
    });
  }

  async request<Result>(name: string, payload: unknown): Promise<Result> {
    return this.#connected.request(
      name,
      name === "load" ? payloadText(...splitRecording(payload)) : payloadText(payload),
    );
  }

  async recording(): Promise<string> {
    return this.#connected.recording();
  }

  /** Sends a message that needs no answer, and may be lost. */
  send(name: string, payload: unknown): void {
    if (this.status === "connected") this.#socket?.send(name, payloadText(payload));
  }

  /** With `forGood`, the server frees the seat. Otherwise it keeps it, as after a drop. */
  async close(forGood: boolean): Promise<void> {
    if (this.status === "closed") return;
    this.#end("you left the room");
    await this.#socket?.leave(forGood);
  }

  get #connected(): Socket {
    if (this.#socket && this.status === "connected") return this.#socket;
    throw new Error(this.status === "closed" ? `the connection is closed: ${this.closeReason}` : "reconnecting");
  }

  async #join(target: string | NewRoom, timeoutMs: number): Promise<Room<unknown, RoomState>> {
    const player = this.#listener.joinRequest();
    const [room, recording] = splitRecording(target);
    const [path, body] =
      typeof target === "string"
        ? [`joinById/${encodeURIComponent(target)}`, payloadText(player)]
        : [`create/${ROOM_NAME}`, payloadText({ room, player }, recording)];
    const signal = AbortSignal.timeout(timeoutMs + Math.round(body.length / SLOWEST_UPLOAD));
    const headers = { "Content-Type": "application/json" };
    const request = { method: "POST", credentials: "include", headers, body, signal } as const;
    const reservation = await ask<SeatReservation>(this.#url, `matchmake/${path}`, request);
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Error("the server did not open the room's socket"));
      signal.addEventListener("abort", giveUp);
      const take = (room: Room<unknown, RoomState>): void => {
        room.reconnection.enabled = false;
        if (signal.aborted) room.connection.close();
        else resolve(room);
      };
      this.#client
        .consumeSeatReservation(reservation, RoomState)
        .then(take, reject)
        .finally(() => signal.removeEventListener("abort", giveUp));
    });
  }

  #handleClose(code?: number, reason?: string): void {
    if (this.status === "closed") return;
    this.#socket = undefined;
    if (Object.values<unknown>(CLOSE).includes(code)) this.#end(reason);
    else {
      this.#retry(0);
      this.#setStatus("reconnecting");
    }
  }

  #retry(failures: number): void {
    const timeoutMs = Math.min(JOIN_TIMEOUT_MS.again * (1 + failures), JOIN_TIMEOUT_MS.longest);
    const attempt = (): Promise<void> =>
      this.open(this.#roomId, timeoutMs).catch((error) => {
        if (this.status === "closed") return;
        if (error instanceof HttpError && error.final) this.#end(error.message);
        else this.#retry(failures + 1);
      });
    const waitMs = Math.min(RETRY_MS.first * 2 ** failures, RETRY_MS.longest);
    // At random, so that a restarted server does not meet all of its clients at once.
    this.#timer = setTimeout(attempt, waitMs * (0.5 + Math.random() / 2));
  }

  #end(reason: string | undefined): void {
    clearTimeout(this.#timer);
    this.closeReason = reason;
    this.#setStatus("closed");
  }

  #setStatus(status: Status): void {
    this.status = status;
    this.#listener.onStatus(status);
  }
}

/** Takes the text of a recording out of a source, if it has one. */
function splitRecording(source: unknown): [rest: unknown, recording?: string] {
  const { recording, ...rest } = typeof source === "object" ? Object(source) : ({} as never);
  return typeof recording === "string" ? [rest, recording] : [source];
}
