// Every figure of the round, lane by lane, and the rounds before it.
import { Download, Network } from "lucide";
import type { VNode } from "preact";
import type { Losses } from "../../shared/compare/scores.ts";
import type { LaneScore, RoundScore, Total } from "../connect.ts";
import {
  capitalised,
  costText,
  duration,
  formatNumber,
  isLowerBound,
  lossText,
  plural,
  shownLosses,
  signed,
  stateText,
  yardstickText,
} from "../format.ts";
import { save } from "../input/files.ts";
import { inspect } from "../input/inspect.ts";
import { replayFrame, shownScores } from "../state/replay.ts";
import { room, type Scores } from "../state/room.ts";
import { Chart } from "./chart.tsx";
import { Button, LaneMark, LaneName, Section } from "./controls.tsx";

type Line = [name: string, meaning: string, read: (lane: LaneScore, losses: Losses, round: RoundScore) => string];

const costOf = (lane: LaneScore): string => costText(lane, room.value?.laneChoices);

const RACE: readonly Line[] = [
  ["Cost", "The sum of the units' arrival turns, projected while they move", costOf],
  ["Gap", "The cost less the optimum at the order", (_, { gap }) => lossText(gap)],
  ["from walls", "Hindsight less the optimum at the order", (_, { walls }) => lossText(walls)],
  ["from strategy", "The cost less hindsight", (_, { strategy }) => lossText(strategy)],
  [
    "Last arrival",
    "The turn of the latest arrival",
    ({ lastArrival }) => (lastArrival > 0 ? formatNumber(lastArrival) : "–"),
  ],
];

const ENDLESS: readonly Line[] = [
  ["Deliveries", "Jobs done, or goals reached", ({ deliveries }) => formatNumber(deliveries)],
  ["a turn", "Deliveries a turn", (lane, _, { turns }) => (lane.deliveries / Math.max(turns, 1)).toFixed(2)],
];

const EFFORT: readonly Line[] = [
  ["Waits", "Turns on which a unit under way stood still", ({ waits }) => formatNumber(waits)],
  ["Replans", "Plans made to replace earlier ones", ({ replans }) => formatNumber(replans)],
  ["Nodes", "Search nodes expanded", ({ expansions }) => formatNumber(expansions)],
  ["Planning", "Time spent planning", ({ planMs }) => duration(planMs)],
  ["Turns held", "Turns spent waiting for a plan", ({ held }) => formatNumber(held)],
];

export function Scoreboard(): VNode | null {
  const scores = shownScores.value;
  if (!scores) return null;
  const { round } = scores;
  return (
    <>
      <Section title={`Round ${round.round}${round.round > 1 ? ` · ${round.cause}` : ""}`}>
        {!round.endless && <Yardsticks round={round} />}
        <LaneTable round={round} />
        {round.lanes.map(
          ({ lane, stuck }) =>
            stuck && (
              <p key={lane} class="stuck-note">
                <LaneName lane={lane} /> {capitalised(stuck.kind)} at turn {stuck.turn}:{" "}
                <bdi>{stuck.why.replace(/\.$/, "")}</bdi>.
              </p>
            ),
        )}
        {!round.endless && (
          <p class="note">
            ≥ and ≤ mark bounds: an unfinished proof, or traffic still to come. An optimum holds for the order's
            assignment of cells.
          </p>
        )}
      </Section>
      <Section title={round.endless ? "Deliveries by turn" : "Projected cost by turn"}>
        <Chart scores={scores} marked={replayFrame.value?.age} />
      </Section>
      {scores.past.length > 0 && <PastRounds scores={scores} />}
      <div class="buttons">
        <Button label="CSV" icon={Download} onClick={() => save((writers) => writers.saveScores("csv"))} />
        <Button label="JSON" icon={Download} onClick={() => save((writers) => writers.saveScores("json"))} />
        <Button label="Inspect the search" icon={Network} shortcut="I" onClick={inspect} />
      </div>
    </>
  );
}

function Yardsticks({ round }: { round: RoundScore }): VNode {
  const yardsticks = [
    ["Optimum at the order", round.atOrder, "The best plan on the board as it was when the order was given"],
    ["Hindsight", round.hindsight, "The best plan for a planner told of every edit in advance"],
    ["Optimum from here", round.fromHere, "The best plan from where the live lane stood after the last edit"],
  ] as const;
  return (
    <dl class="yardsticks">
      {yardsticks.map(([name, yardstick, meaning]) => (
        <div key={name} title={meaning}>
          <dt>{name}</dt>
          <dd>{yardstickText(yardstick)}</dd>
        </div>
      ))}
    </dl>
  );
}

function LaneHeads({ lanes }: { lanes: readonly { lane: string }[] }): VNode {
  return (
    <thead>
      <tr>
        <td />
        {lanes.map(({ lane }) => (
          <th key={lane} scope="col" title={lane}>
            <LaneMark lane={lane} />
            {lane}
          </th>
        ))}
      </tr>
    </thead>
  );
}

function LaneTable({ round }: { round: RoundScore }): VNode {
  const losses = round.lanes.map((lane) => shownLosses(round, lane, room.value?.laneChoices));
  return (
    <div class="table-frame">
      <table class="figures">
        <LaneHeads lanes={round.lanes} />
        <tbody>
          <tr>
            <th scope="row">State</th>
            {round.lanes.map((score) => (
              <td key={score.lane}>
                <span class={`state ${score.state}`}>{stateText(score)}</span>
              </td>
            ))}
          </tr>
          {[...(round.endless ? ENDLESS : RACE), ...EFFORT].map(([name, meaning, read], line) => (
            <tr key={name} class={line === 0 ? "main" : name === name.toLowerCase() ? "part" : undefined}>
              <th scope="row" title={meaning}>
                {name}
              </th>
              {round.lanes.map((lane, index) => (
                <td key={lane.lane}>{read(lane, losses[index], round)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function pastText({ endless, lanes }: RoundScore, name: string): string {
  const score = lanes.find(({ lane }) => lane === name);
  if (!score) return "–";
  if (score.state === "stuck") return stateText(score);
  return endless ? `${formatNumber(score.deliveries)} done` : formatNumber(score.projected);
}

function PastRounds({ scores: { round: present, past, totals } }: { scores: Scores }): VNode {
  // A sum that holds a lower bound, or a round in which the lane stuck, is a lower bound too.
  const mark = ({ lane, stuckRounds }: Total): string =>
    stuckRounds > 0 ||
    present.lanes.some((score) => score.lane === lane && isLowerBound(score, room.value?.laneChoices))
      ? "≥ "
      : "";
  return (
    <Section title="All rounds">
      <div class="table-frame">
        <table class="figures rounds">
          <LaneHeads lanes={totals} />
          <tbody>
            <tr class="main">
              <th scope="row">Total</th>
              {totals.map((total) => (
                <td key={total.lane} title={`Over ${plural(total.rounds, "round")}, this one included`}>
                  {mark(total) + formatNumber(total.cost)}
                </td>
              ))}
            </tr>
            <tr class="part">
              <th scope="row">against live</th>
              {totals.map((total, index) => (
                <td key={total.lane}>{index > 0 && mark(total) + signed(total.cost - total.liveCost)}</td>
              ))}
            </tr>
            <tr class="part">
              <th scope="row">rounds stuck</th>
              {totals.map(({ lane, stuckRounds }) => (
                <td key={lane}>{formatNumber(stuckRounds)}</td>
              ))}
            </tr>
            {past.toReversed().map((round) => (
              <tr key={round.round}>
                <th scope="row">
                  {round.round}. {round.cause}
                  {round.cutShort && "*"}
                </th>
                {totals.map(({ lane }) => (
                  <td key={lane}>{pastText(round, lane)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {past.some(({ cutShort }) => cutShort) && (
        <p class="note">* Cut short: the cost so far plus the distance left.</p>
      )}
    </Section>
  );
}
