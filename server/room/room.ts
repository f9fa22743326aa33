// The Colyseus room: one game, its players and their sockets.

import type { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, ClientState, CloseCode, Room } from "@colyseus/core";
import type { Logger } from "pino";
import { CLOSE, type CommandName, type Profile, type RoomListing } from "../../shared/protocol/commands.ts";
import { POINTER } from "../../shared/protocol/extras.ts";
import { STREAM } from "../../shared/protocol/frames.ts";
import { applyScores, LaneChoiceState, RoomState } from "../../shared/protocol/room-state.ts";
import { copyInto } from "../../shared/protocol/score-state.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { read } from "../../shared/world/schema.ts";
import { BRISK_TURN_MS, type Controls, type GameListener, PATCH_MS } from "../game/game.ts";
import { GameHost } from "../game/game-host.ts";
import type { Prepared } from "../game/game-threads.ts";
import type { Census, Update } from "../game/update.ts";
import { HttpError } from "../http/http-error.ts";
import { nextPass } from "../next-pass.ts";
import * as requests from "../requests.ts";
import { channelOf, logNameOf, spectatorIdOf } from "../room-ids.ts";
import type { Services } from "../services.ts";
import type { RoomData } from "../store/save-format.ts";
import type { ClaimLoss } from "../store/store.ts";
import { Autosave } from "./autosave.ts";
import { COMMAND_MB, COMMANDS, parsePayload, runCommand, type Scope } from "./commands.ts";
import { Downloads } from "./downloads.ts";
import { Inbox } from "./inbox.ts";
import { laneChoices } from "./lane-choices.ts";
import { Players } from "./players.ts";
import { Seat } from "./seat.ts";
import { RoomSerializer } from "./serializer.ts";
import { BURST_SECONDS, CLOSE_TIMEOUT_MS, HOUSEKEEPING_MS, LONGEST_REASON } from "./tuning.ts";

export interface RoomOptions {
  id: string;
  data: RoomData;
  match: Prepared;
  services: Services;
  /** Told of a fault. Returns whether clients should come back, to the room as it was last saved. */
  mayReopen(): boolean;
}

/** What the matchmaker hands on about a player who may come in. */
export interface Admission extends Profile {
  player: string;
  /** Whether the player has only the spectators' link. */
  watchOnly: boolean;
  /** As `admit` gave it. */
  ticket: number;
}

/** Why someone may not come in. */
export const JOIN_ERRORS = {
  closing: (): HttpError => new HttpError(503, "the room is closing; try again in a moment"),
  removed: (): HttpError => new HttpError(403, "the host removed you from this room", { final: true }),
  full: (): HttpError => new HttpError(503, "the room is full; try again later"),
};

/** Colyseus's `roomId` is only a hash of the room's link, so nobody can join by it. */
export class MusterRoom extends Room<{ state: RoomState; metadata: { listing?: RoomListing } }> {
  override autoDispose = false;
  /** The id in the players' link. */
  id!: string;
  /** Set once the room begins to close. It resolves when the room has been saved and released. */
  closed: Promise<void> | undefined;
  readonly #seats = new Map<Client, Seat>();
  readonly #inbox = new Inbox();
  readonly #downloads = new Downloads();
  #options!: Pick<RoomOptions, "services" | "mayReopen">;
  #log!: Logger;
  #game!: GameHost;
  #players!: Players;
  #autosave!: Autosave;
  #census!: Census;
  #controls: Partial<Controls> = {};
  #housekeeping: NodeJS.Timeout | undefined;
  #pointerPatch: NodeJS.Timeout | undefined;
  #lobbyEntry = "";
  #tickets = 0;
  #lastVisit = performance.now();

  override async onCreate({ id, data, match, services, mayReopen }: RoomOptions): Promise<void> {
    [this.id, this.roomId] = [id, channelOf(id)];
    this.#options = { services, mayReopen };
    this.#log = services.log.child({ room: logNameOf(id) });
    const { players: _, removed: __, ...fields } = data;
    this.state = new RoomState({ ...fields, spectatorId: spectatorIdOf(id) });
    this.state.laneChoices.push(
      ...laneChoices(services.programs).map((choice) => copyInto(new LaneChoiceState(), choice)),
    );
    this.#players = new Players(this.state, data, services.settings);
    this.#game = new GameHost(services, this.#listenToGame());
    this.#autosave = new Autosave(services, {
      roomId: id,
      game: this.#game,
      log: this.#log,
      read: () => this.#data(),
      onFault: (reason) => (this.state.saveFault = reason),
      onTaken: () => this.lose("taken"),
    });
    // Commands past the allowance are refused with a reason. A client that goes on regardless is cut off.
    this.maxMessagesPerSecond = 4 * BURST_SECONDS * services.settings.messagesPerSecond;
    // The game and the commands send their own patches. This carries what is left, such as a new host.
    this.patchRate = HOUSEKEEPING_MS;
    for (const name of Object.keys(COMMANDS) as CommandName[]) {
      this.onMessage(name, (client, payload, context) =>
        // Colyseus would queue answers without limit for a client that never finishes joining.
        client.state === ClientState.JOINED
          ? this.#command(client, name, payload).catch((error) => context.reject(this.#reasonFor(error)))
          : client.leave(CloseCode.WITH_ERROR),
      );
    }
    this.onMessage(POINTER, (client, payload) => this.#point(client, payload));
    void this.#syncGameControls();
    await this.#game.play(match);
    if (this.closed) throw new Error("the room failed as it opened");
    this.#housekeeping = setInterval(() => this.#housekeep(), HOUSEKEEPING_MS);
    this.#lastVisit = performance.now();
    // In a later task, since the first save writes everything and opening has already taken a while.
    setTimeout(() => this.closed || this.#autosave.save());
  }

  /** Colyseus makes a plain serializer when the state is set. This room needs its own. */
  override setSerializer(): void {
    super.setSerializer(
      new RoomSerializer((client) => {
        const seat = this.#seats.get(client);
        this.state.you = seat?.player ?? "";
        this.state.roomId = seat && !seat.watchOnly ? this.id : this.state.spectatorId;
        seat?.sendBoard();
      }),
    );
  }

  /** How long it has been since anyone was here, or about to come. */
  get idleMs(): number {
    return this.#seats.size > 0 ? 0 : performance.now() - this.#lastVisit;
  }

  /** Whether the room may leave memory without losing anything. */
  get saved(): boolean {
    return this.#autosave.saved;
  }

  /** Asked before a seat is reserved, perhaps from another process. Gives a refusal, or a ticket that numbers the request. */
  admit(player: string): number | keyof typeof JOIN_ERRORS {
    if (this.closed) return "closing";
    if (this.#players.wasRemoved(player)) return "removed";
    this.#lastVisit = performance.now();
    return this.#players.hasRoomFor(player) ? ++this.#tickets : "full";
  }

  override async onJoin(client: Client, { player, watchOnly, ticket, ...profile }: Admission): Promise<void> {
    const verdict = this.admit(player);
    if (typeof verdict !== "number") throw JOIN_ERRORS[verdict]();
    // A socket that was held up on its way must not push out the one that its client has opened since.
    if (this.#seats.values().some((seat) => seat.player === player && seat.ticket > ticket))
      throw new HttpError(409, "this seat has been taken up since");
    const { settings } = this.#options.services;
    const guestLimits = { messageMb: Math.min(settings.messageMb, COMMAND_MB), recordingMb: 0 };
    const seat = new Seat(client, { player, watchOnly, ticket }, settings, () =>
      this.state.host === player ? settings : guestLimits,
    );
    this.#kick(player, CLOSE.replaced, "this seat was taken up in another window");
    this.#seats.set(client, seat);
    this.#players.arrive(player, watchOnly ? { ...profile, spectator: true } : profile);
    // After a restart all players rejoin at once, so each step yields to the event loop to keep turns on time.
    await nextPass().then(() => this.#afterChange());
    if (!seat.hasBoard) this.#game.describeBoard();
    await seat.ready.promise.then(nextPass);
  }

  override onLeave(client: Client, code?: number): void {
    const seat = this.#unseat(client);
    if (!seat || this.closed) return;
    if (code === CloseCode.CONSENTED) this.#players.leave(seat.player);
    else this.#players.drop(seat.player);
    this.#autosave.noteChange();
    void nextPass().then(() => this.#afterChange());
  }

  override onUncaughtException(error: Error): void {
    if (!(error.cause instanceof InputError)) this.#log.error({ err: error.cause ?? error }, "a room's handler failed");
  }

  /** Colyseus closes the socket. Without this, it would also log whatever name the client sent. */
  override onUnhandledMessage(): void {}

  override onBeforeShutdown(): void {
    void this.close();
  }

  /** Colyseus also disposes of a room that could not be opened. */
  override onDispose(): void {
    void this.close({ save: false });
  }

  /** Called when the store reports that it no longer has this room's save, or that another process has the room. */
  lose(loss: ClaimLoss): void {
    if (loss === "taken") void this.close({ save: false });
    else if (!this.closed) this.#autosave.saveAgain();
  }

  /** Stops play, saves, and lets the clients go. Unless told otherwise, they come back when they can. */
  close({ save = true, code = CloseCode.SERVER_SHUTDOWN as number, reason = "" } = {}): Promise<void> {
    this.closed ??= Promise.resolve().then(async () => {
      clearInterval(this.#housekeeping);
      {
        using game = this.#game;
        game.stop();
        await this.#autosave.close(save);
      }
      for (const [client, { ready }] of this.#seats) {
        ready.resolve();
        client.leave(code, reason);
      }
      const disconnected = Promise.try(() => this.disconnect(code)).catch(() => {});
      // Colyseus would wait for every reserved seat.
      (this as unknown as { _events: EventEmitter })._events.emit("dispose");
      await Promise.race([disconnected, sleep(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    });
    return this.closed;
  }

  #listenToGame(): GameListener {
    const { metrics } = this.#options.services;
    return {
      onUpdate: (update) => this.#broadcast(update),
      onTurn: (latenessMs, durationMs) => {
        metrics.tickLateness.observe(latenessMs / 1000);
        metrics.tickDuration.observe(durationMs / 1000);
        this.#autosave.noteChange();
        if (!this.closed) this.#autosave.afterTurn();
      },
      onPlanning: (ms) => metrics.planning.observe(ms / 1000),
      onFault: (stack) => {
        metrics.faults.inc({ kind: "planning" });
        this.#log.error({ stack }, "a planning job failed; the match goes on without it");
      },
      onError: (error) => this.#fail(error),
    };
  }

  /** Sends an update on at once, so that a joiner's full state never holds a change that is still to be sent. */
  #broadcast(update: Update): void {
    const { changes, board, census, extras } = update;
    applyScores(this.state, update);
    if (changes) this.state.changes = changes;
    this.broadcastPatch();
    for (const [{ sessionId }, seat] of this.#seats) {
      seat.noteBoard(board, changes);
      for (const { watchers, bytes } of extras)
        if (watchers.includes(sessionId)) seat.socket.send(STREAM.extras, bytes);
    }
    this.#autosave.noteChange({ byPlanning: true });
    if (!census) return;
    [this.#census, this.#players.owners] = [census, census.owners];
    this.#updateLobby();
  }

  async #command(client: Client, name: CommandName, text: unknown): Promise<unknown> {
    const { weight = 1 } = COMMANDS[name];
    const seat = this.#seats.get(client);
    if (!seat) throw JOIN_ERRORS.closing();
    const payload = seat.takePayload(text);
    if (!seat.spend(weight, payload)) throw new InputError("too many commands; try again in a moment");
    const { settings, metrics } = this.#options.services;
    let sent: Promise<void> | undefined;
    const scope: Scope = {
      seat,
      state: this.state,
      players: this.#players,
      game: this.#game,
      load: (source) => this.#load(source),
      reset: () => this.#game.reset(),
      watch: (watch) => this.#game.watch(client.sessionId, this.#seats.has(client) ? watch : undefined),
      sendRecording: async () => {
        ({ sent } = await this.#downloads.start(this.#game, seat.socket, settings.recordingMb));
      },
      eject: (player) => {
        this.#kick(player, CLOSE.removed, "the host removed you");
        this.#players.remove(player);
      },
    };
    const outcome = await this.#inbox.run(() => {
      if (this.closed) throw JOIN_ERRORS.closing();
      return runCommand(name, scope, payload);
    });
    // Not in the inbox, where an order or a slow link would hold up everyone's commands.
    const answer = await outcome.answer;
    await this.#afterChange();
    await sent;
    metrics.commands.inc({ outcome: "done" });
    return answer;
  }

  #reasonFor(error: unknown): string {
    const refused = error instanceof InputError;
    this.#options.services.metrics.commands.inc({ outcome: refused ? "refused" : "failed" });
    if (refused) return error.message.slice(0, LONGEST_REASON);
    this.#log.error({ err: error }, "a command failed");
    return "the server failed on this command";
  }

  async #load(source: Uint8Array[]): Promise<void> {
    const [match, heading] = await this.#options.services.games.read("load", source);
    if (!this.closed) this.state.assign(heading);
    void this.#syncGameControls();
    await this.#game.play(match);
  }

  #point(client: Client, text: unknown): void {
    const seat = this.#seats.get(client);
    const payload = seat?.takePayload(text);
    if (!seat || !payload || !seat.spend(1, payload)) return;
    const point = (): void => {
      if (!this.#seats.has(client)) return;
      this.#players.point(seat.player, read(requests.pointer, parsePayload(payload)));
      this.#pointerPatch ??= setTimeout(() => {
        this.#pointerPatch = undefined;
        this.broadcastPatch();
      }, PATCH_MS);
    };
    this.#inbox.run(point).catch(() => {});
  }

  /** Call after anything that a player did. Resolves once the clients have been sent its effects. */
  async #afterChange(): Promise<void> {
    this.#autosave.noteChange();
    if (this.closed) return;
    await this.#syncGameControls();
    this.broadcastPatch();
    this.#updateLobby();
  }

  /** Tells the game of a change of players or speed. Its clock runs only while someone is here. */
  async #syncGameControls(): Promise<void> {
    const { names } = this.#players;
    const turnMs = this.state.paused || this.#seats.size === 0 ? undefined : this.state.turnMs;
    const before = this.#controls;
    this.#controls = { names, turnMs };
    if (names !== before.names || turnMs !== before.turnMs) await this.#game.control(this.#controls);
  }

  #housekeep(): void {
    const { host } = this.state;
    this.#players.findHost();
    if (host !== this.state.host) this.#autosave.noteChange();
    this.#autosave.saveSoon({ afterTurn: (this.#controls.turnMs ?? Infinity) <= BRISK_TURN_MS });
    if (this.idleMs > this.#options.services.settings.idleSeconds * 1000 && this.saved) void this.close();
  }

  /** Brings the lobby's entry up to date. A private room's has nothing in it. */
  #updateLobby(): void {
    const { title, public: isPublic } = this.state;
    const { units, width, height } = this.#census;
    const listing = { roomId: this.id, title, players: this.#seats.size, units, width, height };
    const entry = { metadata: { listing: isPublic ? listing : undefined }, private: !isPublic };
    if (this.closed || JSON.stringify(entry) === this.#lobbyEntry) return;
    this.#lobbyEntry = JSON.stringify(entry);
    this.setMatchmaking(entry).catch((error) => this.#log.warn({ err: error }, "the lobby could not be updated"));
  }

  #kick(player: string, code: number, reason: string): void {
    for (const [client, seat] of this.#seats) {
      if (seat.player !== player) continue;
      this.#unseat(client);
      this.kickClient(client.sessionId, code, reason);
    }
  }

  #unseat(client: Client): Seat | undefined {
    const seat = this.#seats.get(client);
    this.#seats.delete(client);
    seat?.ready.resolve();
    void nextPass().then(() => this.#game.watch(client.sessionId, undefined));
    this.#lastVisit = performance.now();
    return seat;
  }

  #data(): RoomData {
    const { title, scene, paused, turnMs } = this.state;
    return { title, scene, paused, turnMs, public: this.state.public, ...this.#players.save() };
  }

  /** The match may be half changed, so the room goes back to its last save. No other room notices. */
  #fail(error: unknown): void {
    if (this.closed) return;
    this.#log.error({ err: error }, "a room failed, and goes back to its last save");
    this.#options.services.metrics.faults.inc({ kind: "room" });
    const ending = this.#options.mayReopen() ? {} : { code: CLOSE.failed, reason: "the room keeps failing" };
    void this.close({ save: false, ...ending });
  }
}
