// A room has three ids: the players', the spectators' and Colyseus's. Each is a hash of the one before it.
import { hash, randomBytes } from "node:crypto";

const SPECTATOR_PREFIX = "watch-";
const LENGTH = 16;

const digest = (text: string): string => hash("sha256", text, "base64url").slice(0, LENGTH);

/** The id in the players' link. */
export function newRoomId(): string {
  return randomBytes(12).toString("base64url");
}

export function isSpectatorId(id: string): boolean {
  return id.length === SPECTATOR_PREFIX.length + LENGTH && id.startsWith(SPECTATOR_PREFIX);
}

/** The id in the spectators' link, from either link's. */
export function spectatorIdOf(id: string): string {
  return isSpectatorId(id) ? id : SPECTATOR_PREFIX + digest(`spectators of ${id}`);
}

/** What Colyseus calls the room, from either link's id. It shows in sockets' addresses and in logs, so it must not let anyone in. */
export function channelOf(id: string): string {
  return digest(`channel of ${spectatorIdOf(id)}`);
}

/** As much of a link's id as a log may show. */
export function logNameOf(id: string): string {
  return id.slice(0, isSpectatorId(id) ? SPECTATOR_PREFIX.length + 6 : 6);
}

/** A player's id is public, and the seat that it comes from is secret. So a save or a recording holds no secret. */
export const playerIdOf: (seat: string) => string = digest;
