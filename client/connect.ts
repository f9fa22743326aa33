// `muster/client`: a room's mirror and its commands, for the page, bots and tests alike. It needs no DOM.
import type { RoomListing, ServerInfo } from "../shared/protocol/commands.ts";
import { InputError } from "../shared/world/input-error.ts";
import { Connection, type ConnectOptions } from "./connection/connection.ts";
import { ask } from "./connection/http.ts";

export type { LaneScore, RoundScore, Total } from "../shared/compare/state.ts";
export type { Verdict } from "../shared/engine/state.ts";
export type {
  LaneChoice,
  NewRoom,
  Pointer,
  Profile,
  RoomListing,
  RoomSettings,
  ServerInfo,
  Source,
  Watch,
} from "../shared/protocol/commands.ts";
export type { LaneOverlay } from "../shared/protocol/extras.ts";
export type { ChartPoint, LaneView } from "../shared/protocol/mirror.ts";
export type { Point } from "../shared/world/grid.ts";
export type { Events, Repair, Status, Turn } from "./connection/events.ts";
export type { Player, PlayerPointer, Route } from "./connection/room-view.ts";
export type { Connection, ConnectOptions };
export { InputError };

/** Joins a room, or makes one. `url` is the server's, as `ws://` or `http://`. A refusal rejects with its reason. */
export async function connect(url: string, options: ConnectOptions = {}): Promise<Connection> {
  checkAddress(url);
  return Connection.open(url, options);
}

/** The public rooms that are awake, busiest first. */
export function listRooms(url: string): Promise<RoomListing[]> {
  return get(url, "rooms");
}

export function serverInfo(url: string): Promise<ServerInfo> {
  return get(url, "info");
}

/** Given "localhost:2567", the SDK would take the port for a host, and send the request there. */
function checkAddress(url: string): void {
  if (!/^(ws|http)s?:\/\/[^/]/i.test(url)) {
    throw new InputError(`the server's address is ${JSON.stringify(url)}; expected one such as "ws://localhost:2567"`);
  }
}

async function get<Answer>(url: string, name: string): Promise<Answer> {
  checkAddress(url);
  return ask(url, `api/${name}`);
}
