// The room as signals. Each is recomputed only on the connection's events that concern it.
import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { playerHue } from "../board/lane-styles.ts";
import type { ChartPoint, Connection, Events, RoundScore, Total } from "../connect.ts";

export interface Scores {
  round: RoundScore;
  chart: Readonly<Record<string, readonly ChartPoint[]>>;
  editTurns: readonly number[];
  past: readonly RoundScore[];
  totals: readonly Total[];
}

export const connection = signal<Connection | undefined>(undefined);

/** A signal of what `read` gives. It is read again once after each patch that fired one of `events`. */
export function roomSignal<Value>(
  events: readonly (keyof Events)[],
  read: (room: Connection) => Value,
): ReadonlySignal<Value | undefined> {
  const version = signal(0);
  listen((room) => events.map((event) => room.on(event, () => stale.add(version))));
  return computed(() => (version.value >= 0 && connection.value ? read(connection.value) : undefined));
}

/** Keeps listeners on whichever room is open. */
export function listen(subscribe: (room: Connection) => (() => void)[]): void {
  effect(() => {
    const stops = connection.value ? subscribe(connection.value) : [];
    return () => {
      for (const stop of stops) stop();
    };
  });
}

const stale = new Set<{ value: number }>();

listen((room) => [
  room.on("change", () =>
    batch(() => {
      for (const version of stale) version.value++;
      stale.clear();
    }),
  ),
]);

export const status = roomSignal(["status"], (room) => room.status);

const ROOM_KEYS = [
  "roomId",
  "spectatorId",
  "watchOnly",
  "title",
  "public",
  "scene",
  "paused",
  "turnMs",
  "settings",
  "host",
  "isHost",
  "saveFault",
  "laneChoices",
] as const;

/** A copy, since the connection changes in place and a signal only notices a new value. */
export const room = roomSignal(["room", "load"], (from) => {
  return Object.fromEntries(ROOM_KEYS.map((key) => [key, from[key]])) as Pick<Connection, (typeof ROOM_KEYS)[number]>;
});

export const offeredLanes = computed(() => room.value?.laneChoices.map(({ name }) => name) ?? []);

export const scores = roomSignal(["score", "load"], ({ score, chart, editTurns, past, totals }): Scores => {
  return { round: score, chart, editTurns, past, totals };
});

const seated = roomSignal(["players"], (from) => from.players);
export const players = computed(() => seated.value ?? []);
export const me = computed(() => players.value.find(({ id }) => id === connection.value?.playerId));
export const isHost = computed(() => room.value?.isHost === true);
export const hues = computed(() => new Map(players.value.map(({ id, color }) => [id, playerHue(color)])));

const pointers = roomSignal(["pointers"], (from) => from.pointers);

/** The other players who are here, with their cursors and selections. */
export const others = computed(() =>
  (pointers.value ?? []).flatMap((pointer) => {
    const player = players.value.find(({ id }) => id === pointer.player);
    return player && player !== me.value ? [{ ...pointer, name: player.name, hue: playerHue(player.color) }] : [];
  }),
);

export function nameOf(player: string | undefined): string | undefined {
  return players.value.find(({ id }) => id === player)?.name;
}
