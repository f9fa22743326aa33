// Which room the page is in. The address names it, and the tab keeps the secret of its seat.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Setup } from "../../shared/engine/setup.ts";
import type { SceneId } from "../../shared/scenes/gallery.ts";
import { type ConnectOptions, connect, type NewRoom, type ServerInfo, type Source, serverInfo } from "../connect.ts";
import { notify, reasonOf, tryOrNotify } from "./notices.ts";
import { chosenName, readStorage, writeStorage } from "./preferences.ts";
import { closeReplay } from "./replay.ts";
import { connection, isHost, offeredLanes, room } from "./room.ts";
import { inspection, layout, selection } from "./view.ts";
import { fitMap, laneNames } from "./viewport.ts";

export const SERVER = new URL(".", location.href).href;

/** Why the room in the address could not be entered. */
export const failure = signal<string | undefined>(undefined);
export const server = signal<ServerInfo | undefined>(undefined);

export function linkTo(roomId: string, base = SERVER): string {
  return new URL(`?room=${encodeURIComponent(roomId)}`, base).href;
}

export function start(): void {
  addEventListener("popstate", followAddress);
  void followAddress();
  effect(() => {
    document.title = room.value?.title ? `${room.value.title} · Muster` : "Muster";
  });
  const scene = computed(() => room.value?.scene?.id);
  effect(() => {
    // A scene's sentence compares lanes, which is plainest side by side. The first screen keeps to one board.
    if (scene.value) layout.value = scene.value === "welcome" ? "ghosts" : "split";
  });
}

/** Joins the room that the address names, or else makes one, with the scene that it names. */
export async function followAddress(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const roomId = query.get("room");
  const scene = query.get("scene") as SceneId | null;
  failure.value = undefined;
  try {
    if (!roomId) await enter({ create: scene ? { scene } : {} }, "replaceState");
    else {
      const seat = readStorage("sessionStorage", `seat.${roomId}`);
      await enter({ roomId, seat, spectator: query.has("watch") || undefined }, "replaceState");
    }
    // Without it, the page only lacks the advice on networks.
    server.value = await serverInfo(SERVER).catch(() => undefined);
  } catch (error) {
    failure.value = error instanceof TypeError ? "the server cannot be reached" : reasonOf(error);
  }
}

export function openNewRoom(create: NewRoom): Promise<void> {
  return enter({ create }, "pushState");
}

export function startAfresh(): void {
  void tryOrNotify("open a room", () => openNewRoom({}));
}

/** The host loads into this room. Anyone else gets a new one, and is its host. */
export async function load(source: Source): Promise<void> {
  if (!isHost.value) {
    await openNewRoom(source);
    return notify("Only its host can change that room, so this is a new room of your own.");
  }
  await connection.value?.load(source);
  clearView();
}

/** Loads a board under the lanes that are running now. */
export function loadBoard(board: Setup & { title?: string }): Promise<void> {
  return load({
    ...board,
    lanes: offeredLanes.value.filter((name) => laneNames.value.includes(name)),
  });
}

async function enter(options: ConnectOptions, change: "pushState" | "replaceState"): Promise<void> {
  const next = await connect(SERVER, { ...options, name: options.seat ? undefined : chosenName.value });
  const last = connection.value;
  writeStorage("sessionStorage", `seat.${next.roomId}`, next.seat);
  history[change](null, "", linkTo(next.roomId));
  batch(() => {
    connection.value = next;
    failure.value = undefined;
    clearView();
  });
  await last?.leave();
}

function clearView(): void {
  closeReplay();
  fitMap();
  selection.value = new Set();
  inspection.value = undefined;
}
