import { type CompareRequest, compare } from "../shared/compare/compare.ts";
import { generateMap, type MapKind, type MapOptions } from "../shared/scenes/maps.ts";
import { scatterUnits } from "../shared/scenes/placement.ts";
import { NO_WEIGHTS, readWeights } from "../shared/strategies/learned/weights.ts";
import { type Bench, geometricMean } from "./bench.ts";

export const about = "what each learned part adds to lane local, on generated maps that training never saw";

const SHIPPED = readWeights();
const LEARNED: Partial<CompareRequest> = { lanes: ["learned"] };
const LOCAL: Partial<CompareRequest> = { lanes: ["local"] };
/** Each part alone has its shipped weights, and all the others are zero. */
const PARTS: Record<string, Partial<CompareRequest>> = {
  "TD delay alone": { ...LEARNED, weights: { ...NO_WEIGHTS, toll: { ...NO_WEIGHTS.toll, delay: SHIPPED.toll.delay } } },
  "all tolls alone": { ...LEARNED, weights: { ...NO_WEIGHTS, toll: SHIPPED.toll } },
  "policy alone": { ...LEARNED, weights: { ...SHIPPED, toll: NO_WEIGHTS.toll } },
  learned: LEARNED,
};

const GREEDY = { budget: 8, form: "greedy" } as const;
const TRAINED = { budget: 8, form: "trained" } as const;
const CONDITIONS: Record<string, Partial<CompareRequest>> = {
  "greedy saboteur": { saboteur: GREEDY },
  "trained saboteur": { saboteur: TRAINED },
  "greedy saboteur, sight 1": { saboteur: GREEDY, sight: 1 },
};

type Board = [kind: MapKind, options: MapOptions, units: number];

const ROOMS: Board = ["rooms", { width: 31, height: 31, span: 3 }, 180];
const FEW_IN_ROOMS: Board = [ROOMS[0], ROOMS[1], 20];
const BOARDS: Board[] = [
  ["random", { width: 32, height: 32 }, 280],
  ROOMS,
  ["warehouse", { width: 70, height: 34 }, 280],
  ["maze", { width: 32, height: 32 }, 120],
  ["caves", { width: 40, height: 40 }, 250],
  FEW_IN_ROOMS,
];

export function run({ seed, quick, report }: Bench): void {
  const seeds = Array.from({ length: quick ? 1 : 5 }, (_, run) => seed + run);
  const turns = quick ? 20 : 250;
  const play = ([kind, options, count]: Board, settings: Partial<CompareRequest>): number[] =>
    seeds.map((each) => {
      const map = generateMap(kind, { ...options, seed: each });
      const units = scatterUnits(map, count, { seed: each, furtherGoals: 30 });
      return compare({ map, units, turns, seed: each, ...settings }).score.lanes[0].deliveries;
    });
  const nameOf = ([kind, { width, height }, units]: Board): string => `${kind} ${width}×${height}, ${units} units`;
  const results = new Map<string, number[]>();
  const deliveries = (board: Board, settings: Partial<CompareRequest>): number[] => {
    return results.getOrInsertComputed(JSON.stringify([board, settings]), () => play(board, settings));
  };
  const byPart = (board: Board, condition: Partial<CompareRequest> = {}): Record<string, string> => {
    const local = deliveries(board, { ...LOCAL, ...condition });
    const gains = Object.entries(PARTS).map(([name, part]) => [
      name,
      ratios(deliveries(board, { ...part, ...condition }), local),
    ]);
    return { local: spread(local, 0), ...Object.fromEntries(gains) };
  };
  const method = `in ${turns} turns; geometric mean (lowest to highest) of ${seeds.length} seeds`;

  report(
    `Deliveries of local, and the others' as multiples of those, ${method}`,
    BOARDS.map((board) => ({ map: nameOf(board), ...byPart(board) })),
  );
  report(
    `The same against a saboteur with ${GREEDY.budget} walls, and under fog`,
    [ROOMS, FEW_IN_ROOMS].flatMap((board) =>
      Object.entries(CONDITIONS).map(([against, condition]) => ({
        map: nameOf(board),
        against,
        ...byPart(board, condition),
      })),
    ),
  );
  report(
    "The share of its deliveries that a lane keeps against each saboteur",
    BOARDS.map((board) => {
      const kept = (lane: Partial<CompareRequest>, saboteur: CompareRequest["saboteur"]): string =>
        ratios(deliveries(board, { ...lane, saboteur }), deliveries(board, lane));
      return {
        map: nameOf(board),
        "local, greedy": kept(LOCAL, GREEDY),
        "local, trained": kept(LOCAL, TRAINED),
        "learned, greedy": kept(LEARNED, GREEDY),
        "learned, trained": kept(LEARNED, TRAINED),
      };
    }),
  );
  report(
    "One goal a unit: the cost of learned as a multiple of local's, where both arrive",
    BOARDS.map((board) => ({ map: nameOf(board), ...oneGoalEach(board, seeds) })),
  );
}

function oneGoalEach([kind, options, count]: Board, seeds: readonly number[]): Record<string, string | number> {
  const runs = seeds.map((seed) => {
    const map = generateMap(kind, { ...options, seed });
    const units = scatterUnits(map, count, { seed });
    return compare({ map, units, seed, lanes: ["local", "learned"], timeLimitMs: 0 }).lanes;
  });
  const both = runs.filter(({ local, learned }) => local.cost !== null && learned.cost !== null);
  const [local, learned] = ["local", "learned"].map((lane) => both.map((lanes) => lanes[lane].cost as number));
  const arrivals = (lane: string): string =>
    `${runs.filter((lanes) => lanes[lane].cost !== null).length} of ${runs.length}`;
  return { "local arrives": arrivals("local"), "learned arrives": arrivals("learned"), cost: ratios(learned, local) };
}

function ratios(values: readonly number[], bases: readonly number[]): string {
  return spread(
    values.map((value, run) => value / bases[run]),
    2,
  );
}

function spread(values: readonly number[], places: number): string {
  if (values.length === 0) return "";
  const [mean, lowest, highest] = [geometricMean(values), Math.min(...values), Math.max(...values)];
  return `${mean.toFixed(places)} (${lowest.toFixed(places)} to ${highest.toFixed(places)})`;
}
