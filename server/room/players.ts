// Who has a seat in a room, and who is its host.
import { NAME_LENGTH, PLAYER_COLORS, type Pointer, type Profile } from "../../shared/protocol/commands.ts";
import { packIds } from "../../shared/protocol/packing.ts";
import { PlayerState, type RoomState } from "../../shared/protocol/room-state.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { normalizedName } from "../requests.ts";
import type { ServerSettings } from "../settings.ts";
import type { RoomData } from "../store/save-format.ts";
import { MOST_REMOVED } from "./tuning.ts";

export class Players {
  /** The players who own a unit. */
  owners: ReadonlySet<string | null> = new Set();
  /** The name of each who has a seat, by id. It is replaced when it changes. */
  names: ReadonlyMap<string, string> = new Map();
  readonly #state: RoomState;
  readonly #settings: ServerSettings;
  readonly #removed: string[];
  /** When each absent player was last seen, longest ago first. */
  readonly #absent = new Map<string, number>();
  /** Players' ids by their normalized names. */
  readonly #idByName = new Map<string, string>();
  readonly #openedAt = performance.now();

  constructor(state: RoomState, { host, players, removed }: RoomData, settings: ServerSettings) {
    this.#state = state;
    this.#settings = settings;
    this.#removed = [...removed];
    state.host = host;
    for (const { id, name, ...profile } of players) {
      state.players.set(id, new PlayerState({ ...profile, name: "" }));
      this.#rename(id, this.#freeName(id, name));
      this.#absent.set(id, performance.now());
    }
    this.#afterChange();
  }

  get(id: string): PlayerState {
    const player = this.#state.players.get(id);
    if (!player) throw new InputError(`there is no player ${JSON.stringify(id)} in this room`);
    return player;
  }

  wasRemoved(id: string): boolean {
    return this.#removed.includes(id);
  }

  hasRoomFor(id: string): boolean {
    const { players } = this.#state;
    const player = players.get(id);
    if (!player?.connected && players.size - this.#absent.size >= this.#settings.maxPlayers) return false;
    return player !== undefined || !this.#seatsAreFull || this.#spareSeat() !== undefined;
  }

  /** Seats a player, or welcomes one back. A name that is taken gets a number. */
  arrive(id: string, { name, ...profile }: Profile): void {
    const { players } = this.#state;
    if (!players.has(id)) {
      if (this.#seatsAreFull) this.leave(this.#spareSeat() as string);
      players.set(id, new PlayerState({ name: "", color: this.#freeColor(), spectator: false }));
    }
    this.#absent.delete(id);
    this.get(id).connected = true;
    this.setProfile(id, { ...profile, name: this.#freeName(id, name || this.get(id).name) });
  }

  setProfile(id: string, { name, color, spectator }: Profile): void {
    const player = this.get(id);
    if (name === "") throw new InputError("a name needs at least one character that shows");
    if (name !== undefined) {
      if (!this.#isFree(id, name)) throw new InputError(`someone in this room is already called ${name}`);
      this.#rename(id, name);
    }
    player.color = color ?? player.color;
    player.spectator = spectator ?? player.spectator;
    this.#afterChange();
  }

  setHost(id: string): void {
    const { connected, spectator, name } = this.get(id);
    if (!connected) throw new InputError(`${name} is not connected`);
    if (spectator) throw new InputError(`${name} is a spectator, and cannot be the host`);
    this.#state.host = id;
  }

  point(id: string, { cursor, selection }: Pointer): void {
    const player = this.get(id);
    if (cursor !== undefined) [player.x, player.y] = cursor ?? [-1, -1];
    if (selection) player.selection = packIds([...new Set(selection)].sort((a, b) => a - b));
  }

  /** The player's connection is gone, and the seat stays. */
  drop(id: string): void {
    this.point(id, { cursor: null, selection: [] });
    this.get(id).connected = false;
    this.#absent.set(id, performance.now());
  }

  leave(id: string): void {
    this.#idByName.delete(normalizedName(this.get(id).name));
    this.#state.players.delete(id);
    this.#absent.delete(id);
    if (this.#state.host === id) this.#state.host = "";
    this.#afterChange();
  }

  remove(id: string): void {
    this.leave(id);
    if (this.#removed.push(id) > MOST_REMOVED) this.#removed.shift();
  }

  /** Passes on the role of a host who has stayed away or turned spectator, to the player who has been here longest. */
  findHost(): void {
    const state = this.#state;
    if (state.players.get(state.host)?.spectator) state.host = "";
    const { host, players } = state;
    // Whoever makes a room is its host before arriving, and may never arrive.
    const awayMs = performance.now() - (players.has(host) ? (this.#absent.get(host) ?? Infinity) : this.#openedAt);
    if (host !== "" && awayMs < this.#settings.hostGraceSeconds * 1000) return;
    const nextHost = [...players.entries()].find(([, { connected, spectator }]) => connected && !spectator);
    if (nextHost) state.host = nextHost[0];
  }

  save(): Pick<RoomData, "host" | "players" | "removed"> {
    const players = [...this.#state.players.entries()].map(([id, { name, color, spectator }]) => {
      return { id, name, color, spectator };
    });
    return { host: this.#state.host, players, removed: this.#removed };
  }

  get #seatsAreFull(): boolean {
    return this.#state.players.size >= this.#settings.maxSeats;
  }

  /** The seat that a newcomer takes in a crowded room: that of a spectator before a player's, and never one with units. */
  #spareSeat(): string | undefined {
    const spare = [...this.#absent.keys().filter((id) => id !== this.#state.host && !this.owners.has(id))];
    return spare.find((id) => this.get(id).spectator) ?? spare[0];
  }

  #afterChange(): void {
    this.names = new Map([...this.#state.players.entries()].map(([id, { name }]) => [id, name]));
    this.findHost();
  }

  #rename(id: string, name: string): void {
    const player = this.get(id);
    this.#idByName.delete(normalizedName(player.name));
    this.#idByName.set(normalizedName(name), id);
    player.name = name;
  }

  #isFree(id: string, name: string): boolean {
    return (this.#idByName.get(normalizedName(name)) ?? id) === id;
  }

  #freeName(id: string, wanted: string): string {
    const isBlank = normalizedName(wanted) === "";
    if (!isBlank && this.#isFree(id, wanted)) return wanted;
    for (let number = isBlank ? 1 : 2; ; number++) {
      const stem = isBlank ? "Player" : wanted.slice(0, NAME_LENGTH - ` ${number}`.length).toWellFormed();
      if (this.#isFree(id, `${stem} ${number}`)) return `${stem} ${number}`;
    }
  }

  /** The least used among those who are here, and of those, among all. */
  #freeColor(): number {
    const { players } = this.#state;
    const uses = new Array<number>(PLAYER_COLORS).fill(0);
    for (const { color, connected } of players.values()) uses[color] += connected ? players.size : 1;
    return uses.indexOf(Math.min(...uses));
  }
}
