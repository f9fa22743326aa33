// What a client may ask of a server, and what it gets back.

import type { Commands as EngineCommands } from "../engine/commands.ts";
import type { Setup } from "../engine/setup.ts";
import type { Settings } from "../engine/state.ts";
import type { SceneId } from "../scenes/gallery.ts";
import type { Point } from "../world/grid.ts";

export const ROOM_NAME = "muster";
export const TURN_MS = { least: 10, usual: 200, most: 10_000 } as const;
export const PLAYER_COLORS = 8;
export const NAME_LENGTH = 40;

/** Why a server closed a connection for good. After any other code, a client comes back. */
export const CLOSE = { removed: 4100, replaced: 4101, failed: 4102 } as const;

/** What a room can load: a setup, a scene of the gallery, or the text of a recording and a turn of it (default last). */
export type Source = (Setup | { scene: SceneId } | { recording: string; turn?: number }) & {
  title?: string;
  /** Whether the room is paused once it has loaded. Default false. */
  paused?: boolean;
};

/** A new room. Without a map, a scene or a recording, it opens the first scene of the gallery. */
export type NewRoom = (Source | Pick<Source, "title" | "paused">) & {
  /** Default 200. */
  turnMs?: number;
  /** Whether the lobby lists it. Default false. */
  public?: boolean;
};

export interface Profile {
  name?: string;
  /** From 0 to 7. Default the least used. */
  color?: number;
  /** A spectator gives no commands. */
  spectator?: boolean;
}

export interface JoinRequest extends Profile {
  /** A secret of the client's choice. Whoever brings it again gets the same seat and units. */
  seat: string;
}

/** How the server turns down an HTTP request. */
export interface RefusalBody {
  error: string;
  /** Set if asking again is of no use. A proxy's own 403 or 404 lacks it. */
  final?: true;
}

/** The lanes whose extras a client wants. */
export interface Watch {
  /** Routes and repairs; with `live`, the optimum from here too. */
  routes?: string[];
  /** Heat, unseen cells and open delivery jobs. */
  overlays?: string[];
}

/** What a player is pointing at. It is sent without an answer. */
export interface Pointer {
  /** In cells, with fractions. Null is off the board. */
  cursor?: Point | null;
  selection?: number[];
}

type Nothing = Record<string, never>;

/** Each command: what it is given, and what it answers. */
export interface Commands extends EngineCommands {
  load: [Source, undefined];
  reset: [Nothing, undefined];
  pause: [{ paused: boolean }, undefined];
  step: [Nothing, undefined];
  setSpeed: [{ turnMs: number }, undefined];
  setRoom: [{ title?: string; public?: boolean }, undefined];
  removePlayer: [{ player: string }, undefined];
  setHost: [{ player: string }, undefined];

  setProfile: [Profile, undefined];
  watch: [Watch, undefined];
  /** The text comes as a stream of its own, before the answer. */
  recording: [Nothing, undefined];
}

export type CommandName = keyof Commands;
export type Payload<Name extends CommandName> = Commands[Name][0];
export type Result<Name extends CommandName> = Commands[Name][1];

/** A match's settings as players see them. */
export interface RoomSettings extends Omit<Settings, "weights"> {
  deliveries: boolean;
  /** Whether the learned lane runs on loaded weights rather than the shipped ones. */
  customWeights: boolean;
}

export interface LaneChoice {
  /** A built-in lane, or a strategy that the server was started with. */
  name: string;
  summary: string;
  /** A stepwise lane plans one turn at a time, so it has no routes to show. */
  stepwise: boolean;
}

/** A public room, as `GET /api/rooms` lists it. */
export interface RoomListing {
  roomId: string;
  title: string;
  /** Those who are connected. */
  players: number;
  units: number;
  width: number;
  height: number;
}

/** What `GET /api/info` answers. */
export interface ServerInfo {
  version: string;
  /** Whether only the server's own machine can reach it. Started with `HOST=0.0.0.0`, it is open to the network. */
  loopback: boolean;
  /** Where the local network reaches it, or would once it is open. Told only to visitors of `localhost`. */
  networkUrls: string[];
}
