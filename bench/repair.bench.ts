import { type CompareResult, compare } from "../shared/compare/compare.ts";
import { randomEdits } from "../shared/scenes/random-edits.ts";
import type { Problem } from "../shared/world/problem.ts";
import type { Bench } from "./bench.ts";

export const about = "repairing a plan after an edit (lane live), against solving afresh (lane resolve)";

const UNITS = 30;
const WALLS = 5;

export function run({ maps, seed, quick, report }: Bench): void {
  const seeds = quick ? [seed] : [seed, seed + 1, seed + 2];
  const timeLimitMs = quick ? 50 : 500;
  const play = (problem: Problem, each: number): CompareResult["lanes"] => {
    const events = randomEdits(problem, { count: WALLS, seed: each });
    return compare({ ...problem, events, lanes: ["live", "resolve"], timeLimitMs }).lanes;
  };
  for (const { scattered } of maps) play(scattered(5, seed + seeds.length), seed);

  const rows = maps.map(({ name, scattered }) => {
    const runs = seeds.map((each) => play(scattered(UNITS, each), each));
    const [live, resolve] = ["live", "resolve"].map((lane) => ({
      ms: runs.reduce((sum, lanes) => sum + lanes[lane].replanMs, 0),
      cost: runs.reduce((sum, lanes) => sum + (lanes[lane].cost ?? Infinity), 0),
    }));
    return {
      map: name,
      "repair, ms": live.ms / runs.length,
      "afresh, ms": resolve.ms / runs.length,
      "times as fast": resolve.ms / live.ms,
      "extra cost, %": 100 * (live.cost / resolve.cost - 1),
    };
  });
  report(
    `${UNITS} units, ${WALLS} walls in their way, at most ${timeLimitMs} ms a search; mean of ${seeds.length}`,
    rows,
  );
}
