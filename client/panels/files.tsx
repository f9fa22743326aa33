import { useSignal } from "@preact/signals";
import { Download, FileUp } from "lucide";
import type { VNode } from "preact";
import type { PlanFormat } from "../../shared/formats/plans.ts";
import { pickFiles, save } from "../input/files.ts";
import { laneNames } from "../state/viewport.ts";
import { Button, Icon, Menu, Row, Section } from "./controls.tsx";

const KINDS = [
  [".map", "Replaces the board"],
  [".scen", "Puts its units on the board, as many rows as you say"],
  [".edits", "Changes walls at set turns"],
  ["Plan", "Plays another solver's plan as a lane beside ours"],
  ["Recording", "Opens to scrub through, or to carry on from any turn"],
  ["Weights", "Gives lane learned weights from muster train"],
];

const FORMATS: readonly [PlanFormat, string][] = [
  ["visualizer", "MAPF visualizer"],
  ["cbs", "CBS paths"],
  ["tracker", "MAPF Tracker"],
];

function SaveButton({ what, write }: { what: string; write: Parameters<typeof save>[0] }): VNode {
  return <Button label={`Save the ${what}`} icon={Download} look="bare" onClick={() => save(write)} />;
}

export function Files(): VNode {
  const chosenLane = useSignal("live");
  const format = useSignal<PlanFormat>("visualizer");
  const lane = laneNames.value.includes(chosenLane.value) ? chosenLane.value : "live";
  return (
    <>
      <Section title="Open">
        <button type="button" class="drop-zone" onClick={pickFiles}>
          <Icon of={FileUp} size={22} />
          <b>Choose files</b>
          <small>or drop them anywhere on the page, several at once</small>
        </button>
        <dl class="kinds">
          {KINDS.flatMap(([kind, effect]) => [<dt key={kind}>{kind}</dt>, <dd key={effect}>{effect}</dd>])}
        </dl>
      </Section>
      <Section title="Save">
        <Row title="Recording" note="Every lane's moves and scores">
          <SaveButton what="recording" write={(writers) => writers.saveRecording()} />
        </Row>
        <Row title="Map" note="The walls in view, as a Moving AI .map file">
          <SaveButton what="map" write={(writers) => writers.saveMap()} />
        </Row>
        <Row title="Scenario" note="This round's starts and goals, as a .scen file">
          <SaveButton what="scenario" write={(writers) => writers.saveScenario()} />
        </Row>
        <Row title="Plan" note="A lane's moves in this round, once it has arrived">
          <SaveButton what="plan" write={(writers) => writers.savePlan(lane, format.value)} />
        </Row>
        <div class="buttons">
          <Menu
            label="The plan's lane"
            value={lane}
            options={laneNames.value.map((name) => [name, name])}
            onChange={(value) => (chosenLane.value = value)}
          />
          <Menu
            label="The plan's format"
            value={format.value}
            options={FORMATS}
            onChange={(value) => (format.value = value)}
          />
        </div>
      </Section>
    </>
  );
}
