// Every key, in one table that both acts and fills the help.
import type { Point } from "../../shared/world/grid.ts";
import { capitalised } from "../format.ts";
import { toggleTheme } from "../state/preferences.ts";
import { closeReplay, replay, seek, timeline } from "../state/replay.ts";
import * as view from "../state/view.ts";
import { fitMap, zoomBy } from "../state/viewport.ts";
import { applyTool, moveCursor, orderToCursor, selectNext } from "./cell-cursor.ts";
import { changeSpeed, removeSelection, reset, step, stopSelection, togglePause } from "./commands.ts";
import { pickFiles } from "./files.ts";
import { inspect } from "./inspect.ts";
import { select, selectableUnits } from "./selection.ts";
import { LEAP_CELLS } from "./tuning.ts";

export interface Binding {
  /** As `KeyboardEvent.key` has them, in lower case. */
  keys: readonly string[];
  /** As the help shows them. */
  shown: readonly string[];
  does: string;
  /** `index` is the key's place in `keys`. */
  run(index: number, event: KeyboardEvent): unknown;
}

export const TOOLS: readonly view.Tool[] = ["select", "wall", "erase", "spawn", "pan"];
const LAYOUTS: readonly view.Layout[] = ["ghosts", "split", "live"];
export const PANEL_KEYS: Record<view.PanelName, string> = {
  scenes: "E",
  scores: "B",
  people: "P",
  setup: "U",
  files: "F",
};
const ARROWS: readonly Point[] = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

function bind(shown: string, does: string, run: Binding["run"], keys = shown.toLowerCase().split(" ")): Binding {
  return { keys, shown: shown.split(" "), does, run };
}

export const KEYS: Record<string, readonly Binding[]> = {
  "On the board": [
    bind(
      "Arrows",
      `Move the cursor. Shift stretches a box; Ctrl or Alt leaps ${LEAP_CELLS} cells`,
      (index, { shiftKey, ctrlKey, altKey }) => {
        const cells = ctrlKey || altKey ? LEAP_CELLS : 1;
        moveCursor([ARROWS[index][0] * cells, ARROWS[index][1] * cells], shiftKey);
      },
      ["arrowleft", "arrowright", "arrowup", "arrowdown"],
    ),
    bind("Enter", "Use the tool on the cursor or the box", (_, { shiftKey }) => applyTool(shiftKey)),
    bind("1–5", "Select, wall, erase, units, pan", (index) => (view.tool.value = TOOLS[index]), [..."12345"]),
    bind("+ − 0", "Zoom in, zoom out, fit", (index) => (index === 2 ? fitMap() : zoomBy(index === 1 ? 0.7 : 1 / 0.7)), [
      "+",
      "-",
      "0",
      "=",
    ]),
    bind("Esc", "Close, cancel or deselect", cancelOne, ["escape"]),
  ],
  Units: [
    bind("A", "Select all", () => select(selectableUnits())),
    bind("N", "Select the next. Shift goes back", (_, { shiftKey }) => selectNext(shiftKey ? -1 : 1)),
    bind("G", "Go to the cursor. Shift queues", (_, { shiftKey }) => orderToCursor(shiftKey)),
    bind("S", "Stop", stopSelection),
    bind("Del", "Remove", removeSelection, ["delete", "backspace"]),
    bind("I", "Inspect their search", inspect),
  ],
  Time: [
    bind("Space", "Pause or resume", togglePause, [" "]),
    bind(", .", "A turn back, or a turn on", (index) => stepThroughTime(index === 1)),
    bind("[ ]", "Slower, faster", (index) => changeSpeed(index === 1)),
    bind("Shift R", "Start again", (_, { shiftKey }) => shiftKey && reset(), ["r"]),
  ],
  Page: [
    ...Object.entries(PANEL_KEYS).map(([name, key]) =>
      bind(key, capitalised(name), () => view.togglePanel(name as view.PanelName)),
    ),
    bind("L", "Ghosts, side by side, or live alone", nextLayout),
    bind("O", "Open files", pickFiles),
    bind("T", "Light or dark", toggleTheme),
    bind("?", "This help", () => (view.helpIsOpen.value = true)),
  ],
};

function nextLayout(): void {
  view.layout.value = LAYOUTS[(LAYOUTS.indexOf(view.layout.value) + 1) % LAYOUTS.length];
}

function stepThroughTime(forward: boolean): void {
  if (forward && !replay.value) step();
  else seek((timeline.value?.turn ?? 0) + (forward ? 1 : -1));
}

/** Undoes one thing at a time, the most recent kind first. */
function cancelOne(): void {
  if (view.box.value) view.box.value = undefined;
  else if (view.inspection.value) view.inspection.value = undefined;
  else if (view.panel.value) view.panel.value = undefined;
  else if (replay.value) closeReplay();
  else if (view.tool.value !== "select") view.tool.value = "select";
  else select([]);
}

/** Whether the focused control, or the browser, has its own use for a key. */
function isHandledElsewhere({ key, target, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  const within = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null;
  const isArrow = key.startsWith("Arrow");
  if (metaKey || (ctrlKey !== altKey && !isArrow) || within("dialog")) return true;
  if (key === "Escape") return false;
  if (within("select, input:not([type=range], [type=radio])")) return true;
  if (isArrow || key === "Enter") return within(isArrow ? "input, .drawer" : "button, a, summary, input, .drawer");
  return key === " " && within("button, a, summary, [type=radio]");
}

export function listenToKeys(): void {
  const bindings = Object.values(KEYS).flat();
  addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    const binding = bindings.find(({ keys }) => keys.includes(key));
    if (!binding || isHandledElsewhere(event)) return;
    event.preventDefault();
    // The board takes the focus, so that Enter next goes to it and not to the button last pressed.
    if (key.startsWith("arrow")) document.querySelector<HTMLElement>(".board [tabindex]")?.focus();
    binding.run(binding.keys.indexOf(key), event);
  });
}
