// Each lane's projected cost by turn, with the edits marked. In an endless round, its deliveries.
import type { VNode } from "preact";
import { pathOf } from "../board/lane-styles.ts";
import { formatNumber } from "../format.ts";
import type { Scores } from "../state/room.ts";
import { laneStyleOf } from "../state/viewport.ts";

const WIDTH = 400;
const HEIGHT = 156;
const [LEFT, RIGHT, TOP, BOTTOM] = [44, WIDTH - 10, 14, HEIGHT - 22];

/** A step of 1, 2 or 5 times a power of ten that cuts a span into about `parts`. */
function roundStep(span: number, parts: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(span / parts, 1)));
  return power * ([1, 2, 5].find((factor) => factor * power * parts >= span) ?? 10);
}

function multiples(from: number, to: number, step: number): number[] {
  return Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);
}

/** `marked` is the turn of the round that the viewer has scrubbed to. */
export function Chart({ scores, marked }: { scores: Scores; marked?: number }): VNode {
  const { round, chart, editTurns } = scores;
  const series = round.lanes.map(({ lane }) => ({ lane, points: chart[lane] ?? [] })).filter(({ points }) => points[0]);
  if (series.length === 0) return <p class="note">Nothing is charted for this round.</p>;

  const hindsight = round.hindsight?.status === "unsolvable" ? undefined : round.hindsight;
  const values = series.flatMap(({ points }) => points.map(([, value]) => value));
  if (hindsight) values.push(hindsight.lowerBound);
  if (round.endless) values.push(0);
  const step = roundStep(Math.max(...values) - Math.min(...values), 4);
  const least = Math.floor(Math.min(...values) / step) * step;
  const most = Math.max(Math.ceil(Math.max(...values) / step) * step, least + step);
  const turns = Math.max(round.turns, 1);
  const x = (turn: number): number => LEFT + ((RIGHT - LEFT) * Math.min(turn, turns)) / turns;
  const y = (value: number): number => BOTTOM - ((BOTTOM - TOP) * (value - least)) / (most - least);
  const subject = round.endless ? "Deliveries" : "Projected cost";

  return (
    <figure class="chart">
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${subject} of each lane by turn`}>
        {multiples(least, most, step).map((value) => (
          <g key={value}>
            <path class="rule" d={`M${LEFT} ${y(value)}H${RIGHT}`} />
            <text x={LEFT - 6} y={y(value) + 3.5} text-anchor="end">
              {formatNumber(value)}
            </text>
          </g>
        ))}
        {multiples(0, turns, roundStep(turns, 7)).map((turn) => (
          <text key={turn} x={x(turn)} y={HEIGHT - 6} text-anchor="middle">
            {turn}
          </text>
        ))}
        <path class="edit" d={editTurns.map((turn) => `M${x(turn)} ${BOTTOM}V${TOP - 6}`).join("")} />
        <path class="edit-flag" d={editTurns.map((turn) => `M${x(turn) - 3.5} ${TOP - 11}h7v7h-7z`).join("")} />
        {marked !== undefined && <path class="marked" d={`M${x(marked)} ${BOTTOM}V${TOP}`} />}
        {series.toReversed().map(({ lane, points }) => {
          const look = laneStyleOf.value(lane);
          const steps = points.map(([turn, value]) => `H${x(turn)}V${y(value)}`).join("");
          const end = y(points[points.length - 1][1]);
          return (
            <g key={lane} style={{ color: `var(--${look.hue})` }}>
              <path class="series" d={`M${x(points[0][0])} ${y(points[0][1])}${steps}H${RIGHT}`} />
              <path fill="currentColor" d={pathOf(look)} transform={`translate(${RIGHT} ${end}) scale(4.5)`} />
            </g>
          );
        })}
        {hindsight && <path class="hindsight" d={`M${LEFT} ${y(hindsight.lowerBound)}H${RIGHT}`} />}
      </svg>
      <figcaption>
        {editTurns.length > 0 && <span class="key edit">walls edited</span>}
        {hindsight && <span class="key hindsight">hindsight{hindsight.status !== "optimal" && ", a lower bound"}</span>}
      </figcaption>
    </figure>
  );
}
