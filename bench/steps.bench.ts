import { compare } from "../shared/compare/compare.ts";
import { scatterUnits } from "../shared/scenes/placement.ts";
import type { LaneName } from "../shared/strategies/built-in.ts";
import { type Bench, percentile } from "./bench.ts";

export const about = "the time for one step of 1,000 units that always have a further goal, in lanes local and learned";

const UNITS = 1000;
const LANES: readonly LaneName[] = ["local", "learned"];

export function run({ maps, seed, quick, report }: Bench): void {
  const turns = quick ? 10 : 400;
  const rows = maps
    .filter(({ floor }) => floor >= 2.5 * UNITS)
    .flatMap(({ name, map }) => {
      const units = scatterUnits(map, UNITS, { seed, furtherGoals: 40 });
      return LANES.map((lane) => {
        const times: number[] = [];
        let last = performance.now();
        const onTurn = (): void => {
          const now = performance.now();
          times.push(now - last);
          last = now;
        };
        const [{ planMs, deliveries }] = compare({ map, units, turns, seed, lanes: [lane] }, { onTurn }).score.lanes;
        return {
          map: name,
          lane,
          deliveries,
          "step, ms": planMs / turns,
          "whole turn, ms": times.reduce((sum, ms) => sum + ms, 0) / times.length,
          "turn p99, ms": percentile(times, 0.99),
          "first turn, ms": times[0],
        };
      });
    });
  report(`Means of ${turns} turns, the first included. A whole turn adds the rules, the score and the recording`, rows);
}
