// A JavaScript engine runs a solver several times slower until it has compiled it. A long-lived process gets that
// over with on made-up problems, so that its first real orders are as quick as its later ones. No answer is kept.

import { Simulation } from "../engine/simulation.ts";
import type { Search } from "../search/search.ts";
import { SLICE_MS } from "../search/settings.ts";
import { solveAnytime } from "../solvers/anytime.ts";
import { Attempt, type Solver } from "../solvers/attempt.ts";
import { solveOd } from "../solvers/od/solver.ts";
import { solveOptimal } from "../solvers/optimal.ts";
import { type Problem, toInstance } from "../world/problem.ts";
import { generateMap } from "./maps.ts";
import { scatterUnits, squadUnits } from "./placement.ts";
import { randomEdits } from "./random-edits.ts";

const ROUNDS = 12;
const SLICES_PER_PROBLEM = 24 / SLICE_MS;
const WALLS_PER_MATCH = 24;

/** Under a second of work. Stop it as soon as there is something better to do. */
export function* warmUp(): Search {
  for (let seed = 0; seed < ROUNDS; seed++) {
    const map = generateMap(seed % 2 ? "rooms" : "random", { width: 24, height: 24, span: 4, seed });
    const squad = squadUnits(map, 6, { seed, crossing: seed % 3 === 2 });
    yield* practise(solveOptimal, { map, units: squad });
    yield* practise(solveOd, { map, units: scatterUnits(map, 12, { seed }) });
    yield* practise(solveAnytime, { map, units: scatterUnits(map, 60, { seed }) });
    yield* practise(solveOptimal, { map, units: scatterUnits(map, 20, { seed }) });
    yield* playWithWalls({ map, units: scatterUnits(map, 30, { seed }) }, seed);
  }
}

function* practise(solver: Solver, problem: Problem): Search {
  const search = solver(new Attempt(toInstance(problem)));
  for (let slice = 0; slice < SLICES_PER_PROBLEM && !search.next().done; slice++) yield;
  yield;
}

/** A repair is over so soon that only many of them get its code compiled. */
function* playWithWalls(problem: Problem, seed: number): Search {
  const events = randomEdits(problem, { count: WALLS_PER_MATCH, seed });
  const simulation = new Simulation({ ...problem, events, timeLimitMs: 5 });
  while (simulation.race.script.length > 0) {
    simulation.step();
    while (simulation.think({ ms: 1 })) yield;
  }
}
