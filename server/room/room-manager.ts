// Makes rooms, finds them wherever they run, and loads from the store those that are not in memory.

import { setTimeout as sleep } from "node:timers/promises";
import { type IRoomCache, matchMaker } from "@colyseus/core";
import { type JoinRequest, ROOM_NAME, type RoomListing } from "../../shared/protocol/commands.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { read } from "../../shared/world/schema.ts";
import { HttpError } from "../http/http-error.ts";
import { requireMemory } from "../memory.ts";
import { joinRequest } from "../requests.ts";
import { channelOf, isSpectatorId, logNameOf, newRoomId, playerIdOf } from "../room-ids.ts";
import type { Services } from "../services.ts";
import { causeOf, type RoomProcess } from "../store/store.ts";
import { type Admission, JOIN_ERRORS, MusterRoom, type RoomOptions } from "./room.ts";
import {
  CRASH_LOOP_MS,
  EVICTION_IDLE_MS,
  JOIN_RETRY_MS,
  JOIN_TIMEOUT_MS,
  LEASE_RENEWAL_MS,
  LISTED_ROOMS,
} from "./tuning.ts";

const ROOM_ID = /^[\w-]{1,64}$/;

type Reservation = Awaited<ReturnType<typeof matchMaker.reserveSeatFor>>;

export class RoomManager {
  /** The rooms of this process by their ids, until they have been saved and released. */
  readonly rooms = new Map<string, MusterRoom>();
  readonly #services: Services;
  /** By channel, which both of a room's links lead to. */
  readonly #loading = new Map<string, Promise<RoomProcess | undefined>>();
  readonly #failed = new Set<string>();
  readonly #renewal = setInterval(() => this.#renew(), LEASE_RENEWAL_MS).unref();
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
    using _ = await this.#reserveSlot();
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
    for (const end = performance.now() + JOIN_TIMEOUT_MS; performance.now() < end; await sleep(JOIN_RETRY_MS)) {
      const holder = await this.#find(id, channel);
      if (!holder) continue;
      const verdict = await matchMaker
        .remoteRoomCall<MusterRoom, "admit">(channel, "admit", [admission.player])
        .catch(() => undefined);
      if (verdict === "removed" || verdict === "full") throw JOIN_ERRORS[verdict]();
      if (typeof verdict !== "number") continue;
      const reservation = await this.#reserve(channel, holder, { ...admission, ticket: verdict }).catch(() => {});
      if (reservation) return reservation;
    }
    throw new HttpError(503, "another server has this room open, and cannot be asked for it; try again in a moment");
  }

  async list(): Promise<RoomListing[]> {
    const rooms = await matchMaker.query<MusterRoom>({ name: ROOM_NAME, private: false }).catch(() => {
      throw new HttpError(503, "the lobby cannot be read while Redis is down; try again in a moment");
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

  /** The process that runs a room, which is this one if it had to be loaded. Undefined means try again. */
  async #find(id: string, channel: string): Promise<RoomProcess | undefined> {
    const room = this.rooms.values().find(({ roomId }) => roomId === channel);
    if (room) return room.closed ? undefined : matchMaker;
    return this.#loading.getOrInsertComputed(channel, () =>
      this.#loadFromStore(id).finally(() => this.#loading.delete(channel)),
    );
  }

  async #loadFromStore(id: string): Promise<RoomProcess | undefined> {
    const { store, games, log, metrics } = this.#services;
    const claim = await store.claim(id).catch((error) => {
      log.error({ room: logNameOf(id), reason: error.message }, "a save could not be fetched");
      throw new HttpError(503, `the server cannot read its saves: ${causeOf(error)}`);
    });
    if (claim.outcome === "missing") throw this.#noSuchRoom();
    if (claim.outcome === "held") return claim.holder;
    if (claim.outcome === "unreadable")
      throw new HttpError(422, `${claim.reason}, and this room is not among those that can be read`, { final: true });
    const { roomId, parts } = claim;
    try {
      using _ = await this.#reserveSlot();
      const [match, data] = await games.read("save", parts);
      await this.#open({ id: roomId, data, match });
      return matchMaker;
    } catch (error) {
      await store.release(roomId).catch(() => {});
      if (error instanceof HttpError || !(error instanceof InputError)) throw error;
      metrics.faults.inc({ kind: "unreadable_save" });
      log.error({ room: logNameOf(roomId), err: error }, "a save is unreadable; it is left as it is");
      throw new HttpError(422, `this room's save cannot be read: ${error.message}`, { final: true });
    }
  }

  async #open({ id, data, match }: Pick<RoomOptions, "id" | "data" | "match">): Promise<void> {
    if (this.#closed) {
      void match.thread?.end();
      throw JOIN_ERRORS.closing();
    }
    const mayReopen = (): boolean => {
      if (this.#failed.has(id)) return false;
      setTimeout(() => this.#failed.delete(id), CRASH_LOOP_MS).unref();
      return Boolean(this.#failed.add(id));
    };
    const options: RoomOptions = { id, data, match, services: this.#services, mayReopen };
    const { roomId: channel } = await matchMaker.handleCreateRoom(ROOM_NAME, options);
    this.rooms.set(id, matchMaker.getLocalRoomById(channel) as MusterRoom);
    this.#services.log.info({ room: logNameOf(id), rooms: this.rooms.size }, "a room opened");
  }

  /** Reserves a slot for a room that is opening. A full server unloads an empty room early, if there is one. */
  async #reserveSlot(): Promise<Disposable> {
    const { maxRooms } = this.#services.settings;
    while (this.rooms.size + this.#opening >= maxRooms) {
      const empty = this.rooms.values().find((room) => room.closed || (room.idleMs > EVICTION_IDLE_MS && room.saved));
      if (!empty) throw new HttpError(503, `the server is full, with ${maxRooms} rooms; try again later`);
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

  #reserve(channel: string, { processId, publicAddress }: RoomProcess, admission: Admission): Promise<Reservation> {
    const room = { name: ROOM_NAME, roomId: channel, processId, publicAddress };
    return matchMaker.reserveSeatFor(room as IRoomCache, admission);
  }

  async #renew(): Promise<void> {
    const open = new Map(this.rooms.entries().filter(([, { closed }]) => !closed));
    // Each room reports a store that is down when it next saves.
    const losses = await this.#services.store.renew([...open.keys()]).catch(() => []);
    for (const [id, loss] of losses) open.get(id)?.lose(loss);
  }

  #noSuchRoom(): HttpError {
    const { keepDays } = this.#services.settings;
    const reason = `there is no such room; rooms are kept for ${keepDays} days after their last visit`;
    return new HttpError(404, reason, { final: true });
  }
}

function admissionOf(id: string, { seat, ...profile }: JoinRequest): Omit<Admission, "ticket"> {
  return { ...profile, player: playerIdOf(seat), watchOnly: isSpectatorId(id) };
}
