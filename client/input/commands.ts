// What a gesture, a key or a button asks of the room. A refusal is shown with the server's reason.
import type { Point } from "../../shared/world/grid.ts";
import type { Connection } from "../connect.ts";
import { notify, tryOrNotify } from "../state/notices.ts";
import { closeReplay, replay, toggleReplayPlay } from "../state/replay.ts";
import { connection } from "../state/room.ts";
import { orderMarker, queueing, selection, spawnPeriod } from "../state/view.ts";
import { select } from "./selection.ts";

/** The times of a turn that the page offers, slowest first. */
export const SPEEDS_MS = [1000, 500, 200, 100, 50];

/** Resolves with whether the room took the command. `what` finishes "Could not …". */
export async function command(what: string, send: (room: Connection) => Promise<unknown>): Promise<boolean> {
  const room = connection.value;
  return room !== undefined && (await tryOrNotify(what, () => send(room).then(() => true))) === true;
}

/** A command that names cells or units. It is refused during a replay, when the board is out of date. */
async function play(what: string, send: (room: Connection) => Promise<unknown>): Promise<boolean> {
  if (replay.value) notify("This is the past. Go back to the room to give commands.", true);
  return !replay.value && command(what, send);
}

function withSelection(what: string, send: (room: Connection, units: number[]) => Promise<unknown>): void {
  if (selection.value.size === 0) notify("Select some units first.");
  else void play(what, (room) => send(room, [...selection.value]));
}

export function order(target: Point, queue: boolean): void {
  withSelection("give that order", (room, units) => {
    orderMarker.value = { at: performance.now(), cell: target };
    return room.order({ units, target, queue: queue || queueing.value });
  });
}

export function stopSelection(): void {
  withSelection("stop them", (room, units) => room.stop({ units }));
}

export function removeSelection(): void {
  withSelection("remove them", (room, units) => room.remove({ units }));
}

export function spawn(cells: Point[]): Promise<boolean> {
  return play("add units", async (room) => select(await room.spawn({ cells, period: spawnPeriod.value })));
}

export function editWalls(edit: { add: Point[]; remove: Point[] }): Promise<boolean> {
  return play("change those walls", (room) => room.editWalls(edit));
}

/** During a replay, it plays or pauses the replay. */
export function togglePause(): void {
  if (replay.value) toggleReplayPlay();
  else void command("pause or resume", (room) => room.pause(!room.paused));
}

export function step(): void {
  void command("step", (room) => room.step());
}

export function reset(): void {
  closeReplay();
  void command("start again", (room) => room.reset());
}

export function changeSpeed(faster: boolean): void {
  void command("change the speed", (room) => {
    const next = faster ? SPEEDS_MS.find((ms) => ms < room.turnMs) : SPEEDS_MS.findLast((ms) => ms > room.turnMs);
    return room.setSpeed(next ?? room.turnMs);
  });
}
