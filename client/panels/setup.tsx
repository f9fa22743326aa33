// The host's controls, and what this viewer's board shows.
import { useSignal } from "@preact/signals";
import { RotateCcw } from "lucide";
import type { VNode } from "preact";
import { LIMITS } from "../../shared/world/limits.ts";
import type { RoomSettings } from "../connect.ts";
import type { BoardKind } from "../files/new-board.ts";
import { choiceOf, plural } from "../format.ts";
import { command, reset, SPEEDS_MS } from "../input/commands.ts";
import { tryOrNotify } from "../state/notices.ts";
import { isDark, toggleTheme } from "../state/preferences.ts";
import { isHost, nameOf, offeredLanes, room } from "../state/room.ts";
import { type Rules, showFog, showHeat, showRoutes } from "../state/view.ts";
import { laneNames } from "../state/viewport.ts";
import { Button, Choice, LaneName, Menu, Row, Section, Switch } from "./controls.tsx";
import { RulesFields } from "./rules-fields.tsx";

const SIGHTS = [2, 3, 5, 8, 12];
const USUAL_BUDGET = 8;
const BUDGETS = [2, 4, USUAL_BUDGET, 16, 32];
const SIDES = [16, 32, 64, 128, 256];
const BOARDS: readonly [BoardKind, string][] = [
  ["same", "This map and its units"],
  ["open", "Open ground"],
  ["random", "Scattered walls"],
  ["rooms", "Rooms"],
  ["maze", "Maze"],
  ["warehouse", "Warehouse"],
  ["caves", "Caves"],
];

/** A menu's usual numbers, and the present one, which a file or a bot may have set to any other. */
function including(usual: readonly number[], present = usual[0]): number[] {
  return [...new Set([...usual, present])].sort((a, b) => a - b);
}

function switchLane(lane: string, on: boolean): void {
  void command("switch that lane", (to) => {
    const isOn = (name: string): boolean => (name === lane ? on : to.lanes.some((other) => other.name === name));
    return to.setLanes(offeredLanes.value.filter(isOn));
  });
}

export function Setup(): VNode | null {
  if (!room.value) return null;
  const { turnMs, settings, laneChoices, host } = room.value;
  const disabled = !isHost.value;
  const sights = including(SIGHTS, settings.sight);
  return (
    <>
      {disabled && (
        <p class="note">
          Only the host, <bdi>{nameOf(host)}</bdi>, changes the room.
        </p>
      )}
      <Section title="Clock">
        <Row title="Turns a second">
          <Choice
            label="Turns a second"
            value={turnMs}
            options={SPEEDS_MS.map((ms) => [ms, String(1000 / ms)])}
            disabled={disabled}
            onChange={(ms) => command("change the speed", (to) => to.setSpeed(ms))}
          />
        </Row>
        <Row title="Start again" note="The board and units as they were loaded">
          <Button label="Reset" icon={RotateCcw} shortcut="Shift+R" disabled={disabled} onClick={reset} />
        </Row>
      </Section>
      <Section title="Lanes">
        {[...new Set([...offeredLanes.value, ...laneNames.value])].map((name) => (
          <Switch
            key={name}
            title={<LaneName lane={name} />}
            note={choiceOf(name, laneChoices).summary}
            on={laneNames.value.includes(name)}
            disabled={disabled || name === "live" || !offeredLanes.value.includes(name)}
            onChange={(on) => switchLane(name, on)}
          />
        ))}
      </Section>
      <Section title="World">
        <Switch
          title="Endless deliveries"
          note="Free units take pick-up and drop-off jobs"
          on={settings.deliveries}
          disabled={disabled}
          onChange={(on) => command("switch deliveries", (to) => to.setDeliveries(on))}
        />
        <Row title="Sight" note="Of lanes local and learned">
          <Menu
            label="Sight"
            value={settings.sight ?? null}
            options={[[null, "Everywhere"], ...sights.map((cells) => [cells, plural(cells, "cell")] as const)]}
            disabled={disabled}
            onChange={(sight) => command("change the sight", (to) => to.configure({ sight }))}
          />
        </Row>
        <Saboteur saboteur={settings.saboteur} disabled={disabled} />
        {settings.customWeights && (
          <Row title="Weights" note="Lane learned runs on a loaded file">
            <Button
              label="Use the shipped ones"
              disabled={disabled}
              onClick={() => command("change the weights", (to) => to.configure({ weights: null }))}
            />
          </Row>
        )}
      </Section>
      <NewBoard moves={settings.moves} arrival={settings.arrival} />
      <Section title="On your screen">
        <Switch title="Routes and repairs" on={showRoutes.value} onChange={(on) => (showRoutes.value = on)} />
        <Switch title="Heat map of lane learned" on={showHeat.value} onChange={(on) => (showHeat.value = on)} />
        <Switch title="Fog" on={showFog.value} onChange={(on) => (showFog.value = on)} />
        <Switch title="Dark theme" on={isDark.value} onChange={toggleTheme} />
      </Section>
    </>
  );
}

function Saboteur({ saboteur, disabled }: Pick<RoomSettings, "saboteur"> & { disabled: boolean }): VNode {
  const change = (changes: Partial<typeof saboteur> | null): Promise<boolean> =>
    command("change the saboteur", (to) =>
      to.configure({ saboteur: changes && { budget: USUAL_BUDGET, ...saboteur, ...changes } }),
    );
  return (
    <>
      <Switch
        title="Saboteur"
        note="A bot that drops walls where they delay the units most"
        on={saboteur !== undefined}
        disabled={disabled}
        onChange={(on) => change(on ? {} : null)}
      />
      {saboteur && (
        <Row title="Its walls and form">
          <Menu
            label="The saboteur's walls"
            value={saboteur.budget}
            options={including(BUDGETS, saboteur.budget).map((walls) => [walls, plural(walls, "wall")])}
            disabled={disabled}
            onChange={(budget) => change({ budget })}
          />
          <Choice
            label="The saboteur's form"
            value={saboteur.form ?? "greedy"}
            options={[
              ["greedy", "Greedy"],
              ["trained", "Trained"],
            ]}
            disabled={disabled}
            onChange={(form) => change({ form })}
          />
        </Row>
      )}
    </>
  );
}

function NewBoard(present: Rules): VNode {
  const rules = useSignal<Rules>({ moves: present.moves, arrival: present.arrival });
  const kind = useSignal<BoardKind>("same");
  const side = useSignal(32);
  const units = useSignal("20");
  return (
    <Section title="New board">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const wish = { ...rules.value, kind: kind.value, side: side.value, units: Number(units.value) };
          void tryOrNotify("make that board", async () => (await import("../files/new-board.ts")).loadNewBoard(wish));
        }}
      >
        <Row title="Map">
          <Menu label="Map" value={kind.value} options={BOARDS} onChange={(value) => (kind.value = value)} />
        </Row>
        {kind.value !== "same" && (
          <Row title="Size and units">
            <Menu
              label="Size"
              value={side.value}
              options={SIDES.map((cells) => [cells, `${cells}×${cells}`])}
              onChange={(value) => (side.value = value)}
            />
            <input
              class="field short"
              type="number"
              aria-label="Units"
              required
              min={0}
              max={LIMITS.units}
              value={units.value}
              onInput={(event) => (units.value = event.currentTarget.value)}
            />
          </Row>
        )}
        <RulesFields rules={rules} />
        <div class="buttons end">
          <button type="submit" class="button">
            {isHost.value ? "Load the board" : "Load in a new room"}
          </button>
        </div>
      </form>
    </Section>
  );
}
