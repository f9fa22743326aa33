// A game with players and a wire.
import type { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, ClientState, CloseCode, Room } from "@colyseus/core";
import type { Logger } from "pino";
import { CLOSE, type CommandName, type Profile, type RoomListing } from "../../shared/protocol/commands.ts";
import { POINTER } from "../../shared/protocol/extras.ts";
import { STREAM } from "../../shared/protocol/frames.ts";
import { applyScores, LaneChoiceState, RoomState } from "../../shared/protocol/room-state.ts";
import { copyInto } from "../../shared/protocol/score-state.ts";
import { LANE_NAMES, LANES } from "../../shared/strategies/built-in.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { BRISK_TURN_MS, type Controls, type GameListener, PATCH_MS } from "../game/game.ts";
import { GameHost } from "../game/game-host.ts";
import type { Prepared } from "../game/game-threads.ts";
import type { Census, Update } from "../game/update.ts";
import { Refusal } from "../http/refusal.ts";
import { nextPass } from "../next-pass.ts";
import * as requests from "../requests.ts";
import { channelOf, logNameOf, spectatorIdOf } from "../room-ids.ts";
import type { Services } from "../services.ts";
import type { RoomData } from "../store/save-format.ts";
import type { Loss } from "../store/store.ts";
import { Autosave } from "./autosave.ts";
import { COMMAND_MB, COMMANDS, parsePayload, runCommand, type Scope } from "./commands.ts";
import { Downloads } from "./downloads.ts";
import { Inbox } from "./inbox.ts";
import { Players } from "./players.ts";
import { BURST_SECONDS, Seat } from "./seat.ts";
import { RoomSerializer } from "./serializer.ts";

const UPKEEP_MS = 1000;
const DISPOSAL_MS = 3000;
const LONGEST_REASON = 400;

const LANE_CHOICES = LANE_NAMES.map((name) => ({ name, summary: LANES[name].summary, stepwise: LANES[name].stepwise }));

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
export const REFUSALS = {
  closing: (): Refusal => new Refusal(503, "the room is closing; try again in a moment"),
  removed: (): Refusal => new Refusal(403, "the host removed you from this room", { final: true }),
  full: (): Refusal => new Refusal(503, "the room is full; try again later"),
};

/** Colyseus's `roomId` is the room's channel, which opens nothing. */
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
  #upkeep: NodeJS.Timeout | undefined;
  #pointing: NodeJS.Timeout | undefined;
  #listed = "";
  #tickets = 0;
  #lastVisit = performance.now();

  override async onCreate({ id, data, match, services, mayReopen }: RoomOptions): Promise<void> {
    [this.id, this.roomId] = [id, channelOf(id)];
    this.#options = { services, mayReopen };
    this.#log = services.log.child({ room: logNameOf(id) });
    const { players: _, removed: __, ...fields } = data;
    this.state = new RoomState({ ...fields, spectatorId: spectatorIdOf(id) });
    this.state.laneChoices.push(...LANE_CHOICES.map((choice) => copyInto(new LaneChoiceState(), choice)));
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
    this.patchRate = UPKEEP_MS;
    for (const name of Object.keys(COMMANDS) as CommandName[]) {
      this.onMessage(name, (client, payload, context) =>
        // Colyseus would queue answers without limit for a client that never finishes joining.
        client.state === ClientState.JOINED
          ? this.#command(client, name, payload).catch((error) => context.reject(this.#reasonFor(error)))
          : client.leave(CloseCode.WITH_ERROR),
      );
    }
    this.onMessage(POINTER, (client, payload) => this.#point(client, payload));
    void this.#steerGame();
    await this.#game.play(match);
    if (this.closed) throw new Error("the room failed as it opened");
    this.#upkeep = setInterval(() => this.#keepUp(), UPKEEP_MS);
    this.#lastVisit = performance.now();
    // Not in one piece with opening: the first save writes everything.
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
  admit(player: string): number | keyof typeof REFUSALS {
    if (this.closed) return "closing";
    if (this.#players.wasRemoved(player)) return "removed";
    this.#lastVisit = performance.now();
    return this.#players.hasRoomFor(player) ? ++this.#tickets : "full";
  }

  override async onJoin(client: Client, { player, watchOnly, ticket, ...profile }: Admission): Promise<void> {
    const verdict = this.admit(player);
    if (typeof verdict !== "number") throw REFUSALS[verdict]();
    // A socket that was held up on its way must not push out the one that its client has opened since.
    if (this.#seats.values().some((seat) => seat.player === player && seat.ticket > ticket))
      throw new Refusal(409, "this seat has been taken up since");
    const { settings } = this.#options.services;
    const guestLimits = { messageMb: Math.min(settings.messageMb, COMMAND_MB), recordingMb: 0 };
    const seat = new Seat(client, { player, watchOnly, ticket }, settings, () =>
      this.state.host === player ? settings : guestLimits,
    );
    this.#dismiss(player, CLOSE.replaced, "this seat was taken up in another window");
    this.#seats.set(client, seat);
    this.#players.arrive(player, watchOnly ? { ...profile, spectator: true } : profile);
    // A class that comes back after a restart does it all at once, so each step waits for a pass of its own.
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

  override onBeforeShutdown(): void {
    void this.close();
  }

  /** Colyseus also disposes of a room that could not be opened. */
  override onDispose(): void {
    void this.close({ save: false });
  }

  /** Takes the store's word that it no longer has this room's save, or that another process has the room. */
  lose(loss: Loss): void {
    if (loss === "taken") void this.close({ save: false });
    else if (!this.closed) this.#autosave.saveAgain();
  }

  /** Stops play, saves, and lets the clients go. Unless told otherwise, they come back when they can. */
  close({ save = true, code = CloseCode.SERVER_SHUTDOWN as number, reason = "" } = {}): Promise<void> {
    this.closed ??= Promise.resolve().then(async () => {
      clearInterval(this.#upkeep);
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
      await Promise.race([disconnected, sleep(DISPOSAL_MS, undefined, { ref: false })]);
    });
    return this.closed;
  }

  #listenToGame(): GameListener {
    const { metrics } = this.#options.services;
    return {
      onUpdate: (update) => this.#pass(update),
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
  #pass(update: Update): void {
    const { changes, board, census, extras } = update;
    applyScores(this.state, update);
    if (changes) this.state.changes = changes;
    this.broadcastPatch();
    for (const [{ sessionId }, seat] of this.#seats) {
      seat.noteBoard(board, changes);
      for (const { watchers, bytes } of extras) if (watchers.includes(sessionId)) seat.wire.send(STREAM.extras, bytes);
    }
    this.#autosave.noteChange({ byPlanning: true });
    if (!census) return;
    [this.#census, this.#players.owners] = [census, census.owners];
    this.#list();
  }

  async #command(client: Client, name: CommandName, text: unknown): Promise<unknown> {
    const { weight = 1, sequence = "other" } = COMMANDS[name];
    const seat = this.#seats.get(client);
    if (!seat) throw REFUSALS.closing();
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
      reset: () => {
        this.#inbox.endMatch();
        return this.#game.reset();
      },
      watch: (watch) => this.#game.watch(client.sessionId, this.#seats.has(client) ? watch : undefined),
      sendRecording: async () => {
        ({ sent } = await this.#downloads.start(this.#game, seat.wire, settings.recordingMb));
      },
      eject: (player) => {
        this.#dismiss(player, CLOSE.removed, "the host removed you");
        this.#players.remove(player);
      },
    };
    const answer = await this.#inbox.run(sequence, async () => {
      if (this.closed) throw REFUSALS.closing();
      const answer = await runCommand(name, scope, payload);
      await this.#afterChange();
      return answer;
    });
    // Not in the inbox, where a slow link would hold up everyone's commands.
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
    this.#inbox.endMatch();
    void this.#steerGame();
    await this.#game.play(match);
  }

  #point(client: Client, text: unknown): void {
    const seat = this.#seats.get(client);
    const payload = seat?.takePayload(text);
    if (!seat || !payload || !seat.spend(1, payload)) return;
    const point = (): void => {
      if (!this.#seats.has(client)) return;
      this.#players.point(seat.player, requests.read(requests.pointer, parsePayload(payload)));
      this.#pointing ??= setTimeout(() => {
        this.#pointing = undefined;
        this.broadcastPatch();
      }, PATCH_MS);
    };
    this.#inbox.run("other", point).catch(() => {});
  }

  /** Follows anything that a player did. Resolves once the clients have been sent its effects. */
  async #afterChange(): Promise<void> {
    this.#autosave.noteChange();
    if (this.closed) return;
    await this.#steerGame();
    this.broadcastPatch();
    this.#list();
  }

  /** Tells the game of a change of players or speed. Its clock runs only while someone is here. */
  async #steerGame(): Promise<void> {
    const { names } = this.#players;
    const turnMs = this.state.paused || this.#seats.size === 0 ? undefined : this.state.turnMs;
    const before = this.#controls;
    this.#controls = { names, turnMs };
    if (names !== before.names || turnMs !== before.turnMs) await this.#game.control(this.#controls);
  }

  #keepUp(): void {
    const { host } = this.state;
    this.#players.findHost();
    if (host !== this.state.host) this.#autosave.noteChange();
    this.#autosave.saveSoon({ afterTurn: (this.#controls.turnMs ?? Infinity) <= BRISK_TURN_MS });
    if (this.idleMs > this.#options.services.settings.idleSeconds * 1000 && this.saved) void this.close();
  }

  /** Brings the lobby's entry up to date. A private room's has nothing in it. */
  #list(): void {
    const { title, public: isPublic } = this.state;
    const { units, width, height } = this.#census;
    const listing = { roomId: this.id, title, players: this.#seats.size, units, width, height };
    const entry = { metadata: { listing: isPublic ? listing : undefined }, private: !isPublic };
    if (this.closed || JSON.stringify(entry) === this.#listed) return;
    this.#listed = JSON.stringify(entry);
    this.setMatchmaking(entry).catch((error) => this.#log.warn({ err: error }, "the lobby could not be updated"));
  }

  #dismiss(player: string, code: number, reason: string): void {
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
