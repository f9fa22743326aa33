import { expect, test } from "vitest";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import { warmUp } from "../../shared/scenes/warm-up.ts";
import { finish } from "../../shared/search/search.ts";
import { solve } from "../../shared/solvers/solve.ts";

test("a warm-up ends, and changes neither the answer to one of its own problems nor the work for it", () => {
  const map = generateMap("random", { width: 24, height: 24 });
  const ask = () => {
    const { paths, stats } = solve({ map, units: scatterUnits(map, 20), timeLimitMs: 50_000 });
    return { paths, expansions: stats.expansions };
  };
  const cold = ask();
  finish(warmUp());
  expect(cold.paths).toHaveLength(20);
  expect(ask()).toEqual(cold);
});
