// Replays, for this viewer alone: of the room's round so far, or of a recording from a file.
import { batch, computed, effect, signal } from "@preact/signals";
import { clamp } from "../board/camera.ts";
import type { ReplayFrame, ReplayPlayer } from "../files/replay-player.ts";
import { tryOrNotify } from "./notices.ts";
import { connection, room, roomSignal, scores } from "./room.ts";

export interface Replay {
  /** The turns that can be scrubbed to, and the one chosen. */
  first: number;
  last: number;
  turn: number;
  /** Absent while the room's recording is on its way. */
  replayPlayer?: ReplayPlayer;
}

export const replay = signal<Replay | undefined>(undefined);
export const replayIsPlaying = signal(false);

export const replayFrame = computed<ReplayFrame | undefined>(() =>
  replay.value?.replayPlayer?.frameAt(replay.value.turn),
);

/** The scores of the round in view. */
export const shownScores = computed(() => replayFrame.value?.scores ?? scores.value);
/** Each lane's score at the turn in view. */
export const shownLanes = computed(() => replayFrame.value?.lanes ?? scores.value?.round.lanes ?? []);

const present = roomSignal(["turn", "score", "load"], ({ turn, score }): Replay => {
  const isOver = score.lanes.every(({ state }) => state !== "moving");
  const last = isOver ? Math.min(turn, score.startTurn + score.turns) : turn;
  return { first: Math.min(score.startTurn, last), last, turn: last };
});

export const timeline = computed(() => replay.value ?? present.value);

/** The recording in view if it is from a file, and otherwise the room's, as it stands. */
export async function fetchReplay(): Promise<ReplayPlayer> {
  const shown = replay.value?.replayPlayer;
  if (shown?.file !== undefined) return shown;
  if (!connection.value) throw new Error("there is no room");
  const [{ ReplayPlayer }, text] = await Promise.all([
    import("../files/replay-player.ts"),
    connection.value.recording(),
  ]);
  return new ReplayPlayer(text, JSON.parse(text));
}

export function seek(wanted: number): void {
  const shown = timeline.value;
  if (!shown) return;
  const turn = clamp(wanted, shown.first, shown.last);
  if (replay.value) replay.value = { ...shown, turn };
  else if (turn < shown.last) void startReplay({ ...shown, turn });
}

async function startReplay(span: Replay): Promise<void> {
  replay.value = span;
  const replayPlayer = await tryOrNotify("look back", fetchReplay);
  const now = replay.value;
  if (!now || now.replayPlayer) return;
  const within = (turn: number): number => (replayPlayer ? clamp(turn, ...replayPlayer.span) : turn);
  replay.value = replayPlayer && {
    first: within(now.first),
    last: within(now.last),
    turn: within(now.turn),
    replayPlayer,
  };
}

export function openReplay(replayPlayer: ReplayPlayer): void {
  const [first, last] = replayPlayer.span;
  batch(() => {
    replay.value = { first, last, turn: first, replayPlayer };
    replayIsPlaying.value = false;
  });
}

export function closeReplay(): void {
  batch(() => {
    replay.value = undefined;
    replayIsPlaying.value = false;
  });
}

export function toggleReplayPlay(): void {
  if (replay.value && replay.value.turn === replay.value.last) seek(replay.value.first);
  replayIsPlaying.value = !replayIsPlaying.value;
}

effect(() => {
  if (!replayIsPlaying.value) return;
  const timer = setInterval(() => {
    const shown = replay.value;
    if (shown && shown.turn < shown.last) seek(shown.turn + 1);
    else replayIsPlaying.value = false;
  }, room.peek()?.turnMs);
  return () => clearInterval(timer);
});
