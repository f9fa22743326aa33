// Under the board: what the plan is worth, the timeline, and what each lane has lost.
import { Pause, Play, StepForward } from "lucide";
import type { VNode } from "preact";
import type { Losses } from "../../shared/compare/scores.ts";
import type { LaneScore, RoundScore } from "../connect.ts";
import {
  capitalised,
  choiceOf,
  costText,
  duration,
  formatNumber,
  lossText,
  shownLosses,
  stateText,
  verdictLine,
} from "../format.ts";
import { step, togglePause } from "../input/commands.ts";
import { tryOrNotify } from "../state/notices.ts";
import {
  closeReplay,
  replay,
  replayFrame,
  replayIsPlaying,
  seek,
  shownLanes,
  shownScores,
  timeline,
} from "../state/replay.ts";
import { isHost, nameOf, room } from "../state/room.ts";
import { openNewRoom } from "../state/session.ts";
import { togglePanel } from "../state/view.ts";
import { laneStyleOf } from "../state/viewport.ts";
import { Button, LaneName } from "./controls.tsx";

export function Dock(): VNode {
  return (
    <section class="dock" aria-label="Score">
      <div class="dock-top">
        <Verdict />
        <Timeline />
      </div>
      <LaneCards />
    </section>
  );
}

function Verdict(): VNode | null {
  const round = shownScores.value?.round;
  if (!round) return null;
  const { state, cost, lowerBound, ms, fromTurn } = round.verdict;
  const by = nameOf(round.by);
  const remark = {
    optimal:
      round.cause.startsWith("order") &&
      room.value?.settings.arrival === "stay" &&
      "Optimal for the order's assignment of cells",
    feasible: `No plan${fromTurn > 0 ? ` from turn ${fromTurn}` : ""} costs less than the bound`,
    repaired: `The repair took ${duration(ms)}`,
  }[state as string];
  return (
    <div class="verdict" data-state={state}>
      <p class="verdict-line">{verdictLine(round)}</p>
      <small>
        {state === "feasible" && <progress value={lowerBound} max={cost} aria-label="The bound's share of the cost" />}
        {replay.value?.replayPlayer?.file && <bdi>{replay.value.replayPlayer.file} · </bdi>}
        {remark && `${remark} · `}
        Round {round.round}
        {round.round > 1 && `: ${round.cause}`}
        {by && " by "}
        <bdi>{by}</bdi>
      </small>
    </div>
  );
}

function resumeFromReplay(): void {
  const { replayPlayer, turn } = replay.value ?? {};
  if (replayPlayer) void tryOrNotify("carry on", () => openNewRoom({ recording: replayPlayer.text, turn }));
}

function Timeline(): VNode | null {
  if (!timeline.value) return null;
  const { first, last, turn, replayPlayer } = timeline.value;
  const isPast = replay.value !== undefined;
  const isPlaying = isPast ? replayIsPlaying.value : !room.value?.paused;
  const shownTurn = replayPlayer?.file ? turn : (replayFrame.value?.age ?? turn - first);
  return (
    <div class="timeline">
      {(isPast || isHost.value) && (
        <Button
          label={isPlaying ? "Pause" : "Play"}
          icon={isPlaying ? Pause : Play}
          look="bare"
          shortcut="Space"
          onClick={togglePause}
        />
      )}
      {!isPast && isHost.value && <Button label="Step" icon={StepForward} look="bare" shortcut="." onClick={step} />}
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={`turn ${shownTurn}`}
        min={first}
        max={last}
        value={turn}
        disabled={first === last}
        style={{ "--filled": `${last > first ? (100 * (turn - first)) / (last - first) : 0}%` }}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <span class="turn">
        Turn {formatNumber(shownTurn)}
        {!isPast && room.value?.paused && <em>paused</em>}
      </span>
      {isPast && (
        <span class="buttons">
          <Button label="Carry on from here" disabled={!replayPlayer} onClick={resumeFromReplay} />
          <Button label="Back to the room" look="primary" shortcut="Esc" onClick={closeReplay} />
        </span>
      )}
    </div>
  );
}

function LaneCards(): VNode | null {
  const round = shownScores.value?.round;
  if (!round) return null;
  const lanes = shownLanes.value.map((score) => ({
    score,
    losses: shownLosses(round, score, room.value?.laneChoices),
  }));
  const longest = Math.max(...lanes.map(({ score, losses }) => sum(barOf(round, score, losses))), 1);
  return (
    <div class="lane-cards">
      {lanes.map(({ score, losses }) => (
        <button
          key={score.lane}
          type="button"
          class={`lane-card ${score.state}`}
          data-floor={losses.strategy?.bound === "at least" || undefined}
          data-lane={score.lane}
          title={`${score.lane}: ${choiceOf(score.lane, room.value?.laneChoices).summary}`}
          style={{ "--hue": `var(--${laneStyleOf.value(score.lane).hue})` }}
          onClick={() => togglePanel("scores")}
        >
          <span class="lane-figures">
            <LaneName lane={score.lane} />
            <span class={`state ${score.state}`}>{stateText(score)}</span>
            <b>{round.endless ? formatNumber(score.deliveries) : costText(score, room.value?.laneChoices)}</b>
            <span class="bar">
              {barOf(round, score, losses).map((length, part) => (
                <i key={part} style={{ width: `${(100 * length) / longest}%` }} />
              ))}
            </span>
            <small>{remarkOn(round, score, losses)}</small>
          </span>
        </button>
      ))}
    </div>
  );
}

const sum = ([one, other]: [number, number]): number => one + other;

/** The lengths of a lane's bar: what the walls cost it, and then what it is proven to have lost itself. */
function barOf(round: RoundScore, { deliveries, stuck }: LaneScore, { walls, strategy }: Losses): [number, number] {
  if (stuck) return [0, 0];
  return round.endless
    ? [0, deliveries]
    : [Math.max(walls?.turns ?? 0, 0), strategy?.bound === "at most" ? 0 : (strategy?.turns ?? 0)];
}

function remarkOn(round: RoundScore, score: LaneScore, { gap, walls, strategy }: Losses): string {
  if (score.stuck) return `${capitalised(score.stuck.kind)}: ${score.stuck.why}`;
  const turns = Math.max(replayFrame.value?.age ?? round.turns, 1);
  if (round.endless) return `${(score.deliveries / turns).toFixed(2)} deliveries a turn`;
  if (score.projected === 0) return "";
  if (!strategy || !round.hindsight?.lowerBound) {
    const isKnown = gap && gap.turns > 0 && round.atOrder?.lowerBound;
    return isKnown ? `${lossText(gap)} on the optimum at the order` : "No optimum to compare with yet";
  }
  const own = `${lossText(strategy)} from strategy`;
  if (walls && (walls.bound ? walls.turns > 0 : walls.turns !== 0)) return `${lossText(walls)} from walls, ${own}`;
  if (strategy.turns > 0) return own;
  return strategy.bound === "at least" ? "Nothing lost so far" : "Nothing lost";
}
