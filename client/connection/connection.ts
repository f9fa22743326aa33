import type {
  CommandName,
  NewRoom,
  Payload,
  Pointer,
  Profile,
  Result,
  Source,
  Watch,
} from "../../shared/protocol/commands.ts";
import { POINTER } from "../../shared/protocol/extras.ts";
import { InputError } from "../../shared/world/input-error.ts";
import type { Status } from "./events.ts";
import { ReconnectingSocket } from "./reconnecting-socket.ts";
import { type Player, RoomView } from "./room-view.ts";
import { POINTER_MS } from "./tuning.ts";

export interface ConnectOptions extends Profile {
  /** The room to join, or its `spectatorId`. Without it, a new one is made. */
  roomId?: string;
  create?: NewRoom;
  /** An earlier connection's `seat`, to come back as the same player. */
  seat?: string;
  watch?: Watch;
}

/** A seat in a room. Each command resolves once the mirror shows its effect, or rejects with the server's reason. */
export class Connection extends RoomView {
  /** The secret that brings this player back. Keep it over a reload, and never put it in a link. */
  readonly seat: string;
  readonly #socket: ReconnectingSocket;
  #profile: Profile;
  #watch: Watch;
  #pointer: Pointer = {};
  #unsent: Pointer | undefined;

  private constructor(url: string, { seat = newSeat(), name, color, spectator, watch = {} }: ConnectOptions) {
    super();
    this.seat = seat;
    this.#profile = { name, color, spectator };
    this.#watch = watch;
    // The latest profile is sent with each rejoin, in case the server crashed before it had saved it.
    this.on("players", () => {
      const { name, color, spectator } = this.me ?? this.#profile;
      this.#profile = { name, color, spectator };
    });
    this.#socket = new ReconnectingSocket(url, {
      joinRequest: () => ({ ...this.#profile, seat }),
      onState: (state, board) => this.takeState(state, board),
      onExtras: (bytes) => this.takeExtras(bytes),
      onStatus: (status) => this.#takeStatus(status),
    });
  }

  static async open(url: string, options: ConnectOptions): Promise<Connection> {
    if (options.roomId !== undefined && options.create) throw new InputError('give "roomId" or "create", not both');
    const connection = new Connection(url, options);
    await connection.#socket.open(options.roomId ?? options.create ?? {});
    return connection;
  }

  get status(): Status {
    return this.#socket.status;
  }

  /** Why the connection closed, once it has. */
  get closeReason(): string | undefined {
    return this.#socket.closeReason;
  }

  get me(): Player | undefined {
    return this.players.find(({ id }) => id === this.playerId);
  }

  get isHost(): boolean {
    return this.host === this.playerId;
  }

  /** Resolves with the new units' ids. They belong to this player. */
  spawn(units: Payload<"spawn">): Promise<number[]> {
    return this.#request("spawn", units);
  }

  remove(units: Payload<"remove">): Promise<void> {
    return this.#request("remove", units);
  }

  /** Sends units to a target, or with `queue` adds it to their goals. */
  order(order: Payload<"order">): Promise<void> {
    return this.#request("order", order);
  }

  stop(units: Payload<"stop">): Promise<void> {
    return this.#request("stop", units);
  }

  editWalls(edit: Payload<"editWalls">): Promise<void> {
    return this.#request("editWalls", edit);
  }

  /** Replaces the match. This command and those down to `setHost` are the host's alone. */
  load(source: Source): Promise<void> {
    return this.#request("load", source);
  }

  /** Goes back to the board and units as they were loaded. */
  reset(): Promise<void> {
    return this.#request("reset", {});
  }

  pause(paused = true): Promise<void> {
    return this.#request("pause", { paused });
  }

  /** Plays one turn, and leaves the room paused. */
  step(): Promise<void> {
    return this.#request("step", {});
  }

  setSpeed(turnMs: number): Promise<void> {
    return this.#request("setSpeed", { turnMs });
  }

  setLanes(lanes: string[]): Promise<void> {
    return this.#request("setLanes", { lanes });
  }

  setDeliveries(on: boolean): Promise<void> {
    return this.#request("setDeliveries", { on });
  }

  /** Changes the sight radius, the learned lane's weights or the saboteur. Null goes back to the default. */
  configure(changes: Payload<"configure">): Promise<void> {
    return this.#request("configure", changes);
  }

  setRoom(changes: Payload<"setRoom">): Promise<void> {
    return this.#request("setRoom", changes);
  }

  removePlayer(player: string): Promise<void> {
    return this.#request("removePlayer", { player });
  }

  setHost(player: string): Promise<void> {
    return this.#request("setHost", { player });
  }

  setProfile(changes: Profile): Promise<void> {
    return this.#request("setProfile", changes);
  }

  /** Chooses the lanes whose routes and overlays are sent, in place of the last choice. It outlasts a reconnection. */
  async watch(watch: Watch): Promise<void> {
    this.#watch = watch;
    if (this.status === "connected") await this.#request("watch", watch);
    this.keepExtras(this.#watch);
  }

  /** The room's recording, as the text of its file. */
  recording(): Promise<string> {
    return this.#socket.recording();
  }

  /** Shows the others a cursor or a selection. Call it as often as you like. */
  point(pointer: Pointer): void {
    Object.assign(this.#pointer, pointer);
    if (!this.#unsent) {
      setTimeout(() => {
        this.#socket.send(POINTER, this.#unsent);
        this.#unsent = undefined;
      }, POINTER_MS);
    }
    this.#unsent = { ...this.#unsent, ...pointer };
  }

  /** Gives up the seat. Its units become unowned, and the host's role passes on. */
  leave(): Promise<void> {
    return this.#socket.close(true);
  }

  /** Closes the connection and keeps the seat, to come back to with `seat`. */
  disconnect(): Promise<void> {
    return this.#socket.close(false);
  }

  #request<Name extends CommandName>(name: Name, payload: Payload<Name>): Promise<Result<Name>> {
    return this.#socket.request(name, payload);
  }

  #takeStatus(status: Status): void {
    if (status === "connected") {
      if (Object.keys(this.#watch).length > 0) this.#socket.send("watch", this.#watch);
      if (Object.keys(this.#pointer).length > 0) this.#socket.send(POINTER, this.#pointer);
    }
    this.emit("status", status);
    this.emit("change");
  }
}

function newSeat(): string {
  return crypto.getRandomValues(new Uint8Array(16)).toHex();
}
