// The matches that training plays: small, crowded generated maps on which work never runs out.
import { type CompareRequest, compare } from "../../compare/compare.ts";
import { generateMap, type MapKind } from "../../scenes/maps.ts";
import { scatterUnits } from "../../scenes/placement.ts";
import type { Random } from "../../world/random.ts";

const KINDS: readonly MapKind[] = ["random", "random", "rooms", "rooms", "rooms", "warehouse", "maze", "caves"];
const TURNS = 120;
const FURTHER_GOALS = 16;
/** Lower seeds are left to the gallery and the benchmarks, so that training never sees their maps. */
const LOWEST_SEED = 2 ** 20;

/** A map, with units on a share of its floor between the two given. */
export function drawEpisode(random: Random, [sparsest, densest]: readonly [number, number]): CompareRequest {
  const kind = KINDS[random.below(KINDS.length)];
  const seed = LOWEST_SEED + random.below(2 ** 30);
  const span = kind === "rooms" ? 3 + random.below(5) : undefined;
  const sideOf = (): number => (span ? Math.round(26 / (span + 1)) * (span + 1) - 1 : 22 + random.below(8));
  const width = kind === "warehouse" ? 32 + random.below(16) : sideOf();
  const map = generateMap(kind, { width, height: sideOf(), seed, span, density: 0.1 + 0.15 * random.float() });
  const floor = map.join("").replaceAll("@", "").length;
  const count = Math.ceil(floor * (sparsest + (densest - sparsest) * random.float()));
  return { map, units: scatterUnits(map, count, { seed, furtherGoals: FURTHER_GOALS }), turns: TURNS, seed };
}

/** Plays an episode in its one lane. `search` is the cells that it searched for each unit and turn. */
export function play(episode: CompareRequest): { deliveries: number; search: number } {
  const [{ deliveries, expansions }] = compare(episode).score.lanes;
  return { deliveries, search: expansions / TURNS / (episode.units?.length ?? 1) };
}
