import type { RoomState } from "../../shared/protocol/room-state.ts";
import type { Update } from "../game/update.ts";

/** Copies a game's scoreboard into the room's state, which sends only the values that differ. */
export function showScores(state: RoomState, { figures, past }: Update): void {
  // Emptied rather than deleted, so that a path which comes back is not spelled out again.
  if (figures) copy(figures, state.figures, (path) => state.figures.set(path, ""));
  if (past) copy(past, state.past, (round) => state.past.delete(round));
}

function copy(texts: Map<string, string>, shown: RoomState["figures"], drop: (key: string) => void): void {
  for (const [key, text] of [...shown.entries()]) if (text !== "" && !texts.has(key)) drop(key);
  for (const [key, text] of texts) if (shown.get(key) !== text) shown.set(key, text);
}
