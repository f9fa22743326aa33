import { Distances } from "../shared/search/distances.ts";
import { finish } from "../shared/search/search.ts";
import { assignGoals } from "../shared/solvers/assignment/assign-goals.ts";
import { Attempt } from "../shared/solvers/attempt.ts";
import { solveOptimal } from "../shared/solvers/optimal.ts";
import { makeUnit } from "../shared/world/instance.ts";
import { type Problem, toInstance } from "../shared/world/problem.ts";
import { type Bench, percentile } from "./bench.ts";

export const about = "the largest squad whose order is proven within one turn, nine times in ten";

const TURN_MS = 200;
const SIZES = [8, 12, 16, 24, 32, 40, 48, 56, 64];
const SHOWN_SIZE = 24;

/** From the click to the proof, on cold distances. Infinite if it takes more than a turn. */
function proofMs(squad: Problem): number {
  const { grid, units } = toInstance(squad);
  const began = performance.now();
  const [distances, squadMemo] = [new Distances(grid), {}];
  const ordered = units.map(({ start, period }) => ({ cell: start, period }));
  const goals = finish(assignGoals(distances, ordered, units[0].goal, [], { squadMemo }));
  const attempt = new Attempt(
    { grid, units: units.map(({ start }, at) => makeUnit(start, goals[at])) },
    { distances, squadMemo },
  );
  for (const _ of solveOptimal(attempt)) if (attempt.settled || performance.now() - began > TURN_MS) break;
  const ms = performance.now() - began;
  return attempt.status === "optimal" && ms <= TURN_MS ? ms : Number.POSITIVE_INFINITY;
}

export function run({ maps, seed, quick, report }: Bench): void {
  const seeds = Array.from({ length: quick ? 2 : 20 }, (_, order) => seed + order);
  for (const { squad } of maps) proofMs(squad(SIZES[0], seed + seeds.length));

  const rows = maps.map(({ name, squad }) => {
    const timesAt = (size: number): number[] => seeds.map((each) => proofMs(squad(size, each)));
    const shown = timesAt(SHOWN_SIZE);
    let largest = 0;
    for (const size of quick ? SIZES.slice(0, 2) : SIZES) {
      if (percentile(size === SHOWN_SIZE ? shown : timesAt(size), 0.9) > TURN_MS) break;
      largest = size;
    }
    const median = percentile(shown, 0.5);
    return {
      map: name,
      "largest squad": largest,
      [`proven at ${SHOWN_SIZE}`]: shown.filter(Number.isFinite).length,
      "median ms": Number.isFinite(median) ? median : null,
    };
  });
  report(`${seeds.length} orders a size, each to the far half of an otherwise empty map; sizes up to 64`, rows);
}
