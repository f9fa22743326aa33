// The one line above the board: what to watch, or what to do next.
import { computed } from "@preact/signals";
import { RotateCcw } from "lucide";
import type { VNode } from "preact";
import { reset } from "../input/commands.ts";
import { isTouch } from "../state/preferences.ts";
import { replay } from "../state/replay.ts";
import { isHost, me, room, scores } from "../state/room.ts";
import { cursor, inspection, selection, tool } from "../state/view.ts";
import { snapshot } from "../state/viewport.ts";
import { Button } from "./controls.tsx";

const isFirstRound = computed(() => scores.value?.round.round === 1);
const sceneIsOver = computed(
  () => isFirstRound.value && scores.value?.round.lanes.every(({ state }) => state !== "moving") === true,
);

const hint = computed((): string => {
  const scene = isFirstRound.value ? room.value?.scene : undefined;
  const by = (mouse: string, touch: string, keys: string): string =>
    cursor.value?.isBold ? keys : isTouch.value ? touch : mouse;
  if (inspection.value) return "The board shows the node that you choose in the tree.";
  if (replay.value?.replayPlayer?.file) return "Scrub through the recording, or carry on from any turn in a new room.";
  if (replay.value) return "Only you are looking back. The room goes on.";
  if (room.value?.watchOnly) return scene?.watch ?? "You are watching. To play, ask the host for the players' link.";
  if (me.value?.spectator) return scene?.watch ?? "You are watching. Take a seat under People to play.";
  if (tool.value === "pan") return by("Drag to move the map.", "Drag to move the map.", "The arrows move the map.");
  if (tool.value !== "select") {
    const verb = { wall: "paint walls", erase: "erase walls", spawn: "add units" }[tool.value];
    return `${by("Drag", "Drag", "Press Enter")} to ${verb}.${tool.value === "wall" ? " Drop one in a squad's way." : ""}`;
  }
  if (selection.value.size > 0) {
    return by(
      "Right-click to send them there. Shift-right-click queues a further goal.",
      "Tap a cell to send them there.",
      "Move the cursor, then press G to send them there.",
    );
  }
  if (scene && !(scene.id === "welcome" && scores.value?.round.lanes[0].state !== "moving")) return scene.watch;
  if (!snapshot.value?.lanes[0].cells.some((cell) => cell >= 0)) return "Add some units with the Units tool.";
  return by(
    "Drag a box round some units, right-click a target, then drop a wall in their way.",
    "Drag a box round some units, then tap a target.",
    "Press A for all units or N for the next, then G to send them to the cursor.",
  );
});

export function Hint(): VNode {
  const mayReplay = sceneIsOver.value && room.value?.scene && isHost.value && !replay.value && !inspection.value;
  return (
    <div class="hint">
      <p>{hint}</p>
      {mayReplay && <Button label="Watch again" icon={RotateCcw} look="tab" shortcut="Shift+R" onClick={reset} />}
    </div>
  );
}
