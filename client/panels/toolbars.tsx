// The controls around the board: its tools, its camera, and what can be done with a selection.
import {
  BrickWall,
  CirclePlus,
  CircleStop,
  Eraser,
  Hand,
  type IconNode,
  ListPlus,
  Minus,
  MousePointer2,
  Network,
  Plus,
  Scan,
  Trash2,
  X,
} from "lucide";
import type { VNode } from "preact";
import { plural } from "../format.ts";
import { removeSelection, stopSelection } from "../input/commands.ts";
import { inspect } from "../input/inspect.ts";
import { TOOLS } from "../input/keys.ts";
import { select } from "../input/selection.ts";
import { MAX_INSPECTED_UNITS } from "../inspector/view.ts";
import { inspection, layout, queueing, selection, spawnPeriod, type Tool, tool } from "../state/view.ts";
import { fitMap, laneNames, zoomBy } from "../state/viewport.ts";
import { Button, Choice } from "./controls.tsx";

const TOOL_LOOKS: Record<Tool, [label: string, icon: IconNode]> = {
  select: ["Select", MousePointer2],
  wall: ["Wall", BrickWall],
  erase: ["Erase", Eraser],
  spawn: ["Units", CirclePlus],
  pan: ["Pan", Hand],
};

export function Toolbar(): VNode {
  return (
    <div class="toolbar" role="toolbar" aria-label="Tools">
      {TOOLS.map((name, index) => (
        <Button
          key={name}
          label={TOOL_LOOKS[name][0]}
          icon={TOOL_LOOKS[name][1]}
          shortcut={String(index + 1)}
          pressed={tool.value === name}
          onClick={() => (tool.value = name)}
        />
      ))}
    </div>
  );
}

export function ViewControls(): VNode {
  return (
    <>
      <div class="layouts">
        {laneNames.value.length > 1 && !inspection.value && (
          <Choice
            label="How lanes are shown"
            value={layout.value}
            options={[
              ["ghosts", "Ghosts"],
              ["split", "Side by side"],
              ["live", "Live"],
            ]}
            onChange={(value) => (layout.value = value)}
          />
        )}
      </div>
      <div class="zoom">
        <Button label="Zoom in" icon={Plus} look="bare" shortcut="+" onClick={() => zoomBy(1.5)} />
        <Button label="Zoom out" icon={Minus} look="bare" shortcut="−" onClick={() => zoomBy(1 / 1.5)} />
        <Button label="Fit the map" icon={Scan} look="bare" shortcut="0" onClick={fitMap} />
      </div>
    </>
  );
}

export function SelectionBar(): VNode | null {
  const { size } = selection.value;
  if (tool.value === "spawn") {
    return (
      <div class="selection-bar">
        <b>New units step</b>
        <Choice
          label="How often new units step"
          value={spawnPeriod.value}
          options={[
            [1, "Every turn"],
            [2, "Every 2"],
            [3, "Every 3"],
          ]}
          onChange={(value) => (spawnPeriod.value = value)}
        />
      </div>
    );
  }
  if (size === 0 || inspection.value) return null;
  return (
    <div class="selection-bar" role="toolbar" aria-label="Selection">
      <b>{plural(size, "unit")}</b>
      <Button
        label="Queue"
        icon={ListPlus}
        look="tab"
        pressed={queueing.value}
        onClick={() => (queueing.value = !queueing.value)}
      />
      <Button label="Stop" icon={CircleStop} look="tab" shortcut="S" onClick={stopSelection} />
      <Button label="Remove" icon={Trash2} look="tab" shortcut="Del" onClick={removeSelection} />
      {size <= MAX_INSPECTED_UNITS && (
        <Button label="Inspect" icon={Network} look="tab" shortcut="I" onClick={inspect} />
      )}
      <Button label="Deselect" icon={X} look="bare" shortcut="Esc" onClick={() => select([])} />
    </div>
  );
}
