// Makes rooms, finds them wherever they run, and wakes those that sleep.
import { setTimeout as sleep } from "node:timers/promises";
import { type IRoomCache, matchMaker } from "@colyseus/core";
import { type JoinRequest, ROOM_NAME, type RoomListing } from "../../shared/protocol/commands.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { Refusal } from "../http/refusal.ts";
import { requireMemory } from "../memory.ts";
import { joinRequest, read } from "../requests.ts";
import { channelOf, isSpectatorId, logNameOf, newRoomId, playerIdOf } from "../room-ids.ts";
import type { Services } from "../services.ts";
import { causeOf, type Holder } from "../store/store.ts";
import { type Admission, MusterRoom, REFUSALS, type RoomOptions } from "./room.ts";

const ROOM_ID = /^[\w-]{1,64}$/;
/** Long enough for the lease of a dead process to run out. */
const JOIN_PATIENCE_MS = 10_000;
const JOIN_RETRY_MS = 100;
const RENEW_MS = 1000;
/** A room that fails again this soon is not reopened until someone visits it anew. */
const RELAPSE_MS = 60_000;
/** Someone with a reserved seat has come by now. */
const ARRIVAL_MS = 2000;
const LISTED_ROOMS = 200;

type Reservation = Awaited<ReturnType<typeof matchMaker.reserveSeatFor>>;

export class Directory {
  /** The rooms of this process by their ids, until they have been saved and released. */
  readonly rooms = new Map<string, MusterRoom>();
  readonly #services: Services;
  /** By channel, which both of a room's links lead to. */
  readonly #waking = new Map<string, Promise<Holder | undefined>>();
  readonly #failed = new Set<string>();
  readonly #renewal = setInterval(() => this.#renew(), RENEW_MS).unref();
  #opening = 0;
  #closed = false;

  constructor(services: Services) {
    this.#services = services;
    matchMaker.defineRoomType(ROOM_NAME, MusterRoom).on("dispose", (room: MusterRoom) => {
      void room.close().then(() => this.#forget(room));
    });
    services.metrics.gauge("rooms", "Rooms in memory", () => this.rooms.size);
    services.metrics.gauge("clients", "Connected clients", () =>
      this.rooms.values().reduce((sum, { clients }) => sum + clients.length, 0),
    );
  }

  async create(body: Uint8Array[]): Promise<Reservation> {
    using _ = await this.#takePlace();
    const [match, { room, player }] = await this.#services.games.read("create", body);
    const id = newRoomId();
    const admission = admissionOf(id, player);
    await this.#open({ id, data: { ...room, host: admission.player, players: [], removed: [] }, match });
    return this.#reserve(channelOf(id), matchMaker, { ...admission, ticket: 0 });
  }

  /** `id` is that of either link. */
  async join(id: string, request: unknown): Promise<Reservation> {
    const admission = admissionOf(id, read(joinRequest, request));
    if (!ROOM_ID.test(id)) throw this.#noSuchRoom();
    const channel = channelOf(id);
    for (const end = performance.now() + JOIN_PATIENCE_MS; performance.now() < end; await sleep(JOIN_RETRY_MS)) {
      const holder = await this.#find(id, channel);
      if (!holder) continue;
      const verdict = await matchMaker
        .remoteRoomCall<MusterRoom, "admit">(channel, "admit", [admission.player])
        .catch(() => undefined);
      if (verdict === "removed" || verdict === "full") throw REFUSALS[verdict]();
      if (typeof verdict !== "number") continue;
      const reservation = await this.#reserve(channel, holder, { ...admission, ticket: verdict }).catch(() => {});
      if (reservation) return reservation;
    }
    throw new Refusal(503, "another server has this room open, and cannot be asked for it; try again in a moment");
  }

  async list(): Promise<RoomListing[]> {
    const rooms = await matchMaker.query<MusterRoom>({ name: ROOM_NAME, private: false }).catch(() => {
      throw new Refusal(503, "the lobby cannot be read while Redis is down; try again in a moment");
    });
    return rooms
      .flatMap(({ metadata }) => metadata?.listing ?? [])
      .sort((a, b) => b.players - a.players)
      .slice(0, LISTED_ROOMS);
  }

  /** Saves and closes every room. Resolves with the number that could not be saved. */
  async close(): Promise<number> {
    this.#closed = true;
    const rooms = [...this.rooms.values()];
    const open = rooms.filter(({ closed }) => !closed);
    await Promise.all(rooms.map((room) => room.close()));
    clearInterval(this.#renewal);
    return open.filter(({ saved }) => !saved).length;
  }

  /** The process that runs a room, which is this one if it had to be woken. Undefined means not just now. */
  async #find(id: string, channel: string): Promise<Holder | undefined> {
    const room = this.rooms.values().find(({ roomId }) => roomId === channel);
    if (room) return room.closed ? undefined : matchMaker;
    return this.#waking.getOrInsertComputed(channel, () => this.#wake(id).finally(() => this.#waking.delete(channel)));
  }

  async #wake(id: string): Promise<Holder | undefined> {
    const { store, games, log, metrics } = this.#services;
    const claim = await store.claim(id).catch((error) => {
      log.error({ room: logNameOf(id), reason: error.message }, "a save could not be fetched");
      throw new Refusal(503, `the server cannot read its saves: ${causeOf(error)}`);
    });
    if (claim.outcome === "missing") throw this.#noSuchRoom();
    if (claim.outcome === "held") return claim.holder;
    if (claim.outcome === "unreadable")
      throw new Refusal(422, `${claim.reason}, and this room is not among those that can be read`, { final: true });
    const { roomId, parts } = claim;
    try {
      using _ = await this.#takePlace();
      const [match, data] = await games.read("save", parts);
      await this.#open({ id: roomId, data, match });
      return matchMaker;
    } catch (error) {
      await store.release(roomId).catch(() => {});
      if (error instanceof Refusal || !(error instanceof InputError)) throw error;
      metrics.faults.inc({ kind: "unreadable_save" });
      log.error({ room: logNameOf(roomId), err: error }, "a save is unreadable; it is left as it is");
      throw new Refusal(422, `this room's save cannot be read: ${error.message}`, { final: true });
    }
  }

  async #open({ id, data, match }: Pick<RoomOptions, "id" | "data" | "match">): Promise<void> {
    if (this.#closed) {
      void match.thread?.end();
      throw REFUSALS.closing();
    }
    const mayReopen = (): boolean => {
      if (this.#failed.has(id)) return false;
      setTimeout(() => this.#failed.delete(id), RELAPSE_MS).unref();
      return Boolean(this.#failed.add(id));
    };
    const options: RoomOptions = { id, data, match, services: this.#services, mayReopen };
    const { roomId: channel } = await matchMaker.handleCreateRoom(ROOM_NAME, options);
    this.rooms.set(id, matchMaker.getLocalRoomById(channel) as MusterRoom);
    this.#services.log.info({ room: logNameOf(id), rooms: this.rooms.size }, "a room opened");
  }

  /** Holds a place for a room that is opening. On a full server, an empty room goes to sleep early, if there is one. */
  async #takePlace(): Promise<Disposable> {
    const { maxRooms } = this.#services.settings;
    while (this.rooms.size + this.#opening >= maxRooms) {
      const empty = this.rooms.values().find((room) => room.closed || (room.idleMs > ARRIVAL_MS && room.saved));
      if (!empty) throw new Refusal(503, `the server is full, with ${maxRooms} rooms; try again later`);
      await empty.close();
      this.#forget(empty);
    }
    requireMemory();
    this.#opening++;
    return { [Symbol.dispose]: () => this.#opening-- };
  }

  #forget(room: MusterRoom): void {
    if (this.rooms.get(room.id) === room) this.rooms.delete(room.id);
  }

  #reserve(channel: string, { processId, publicAddress }: Holder, admission: Admission): Promise<Reservation> {
    const room = { name: ROOM_NAME, roomId: channel, processId, publicAddress };
    return matchMaker.reserveSeatFor(room as IRoomCache, admission);
  }

  async #renew(): Promise<void> {
    const open = new Map(this.rooms.entries().filter(([, { closed }]) => !closed));
    // Each room reports a store that is down when it next saves.
    const losses = await this.#services.store.renew([...open.keys()]).catch(() => []);
    for (const [id, loss] of losses) open.get(id)?.lose(loss);
  }

  #noSuchRoom(): Refusal {
    const { keepDays } = this.#services.settings;
    const reason = `there is no such room; rooms are kept for ${keepDays} days after their last visit`;
    return new Refusal(404, reason, { final: true });
  }
}

function admissionOf(id: string, { seat, ...profile }: JoinRequest): Omit<Admission, "ticket"> {
  return { ...profile, player: playerIdOf(seat), watchOnly: isSpectatorId(id) };
}
