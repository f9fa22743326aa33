// One run of the bench `frames`. It reads a problem, plays it as a game would, and prints how long each `think` took.
import { readFileSync } from "node:fs";
import { Simulation } from "../shared/engine/simulation.ts";
import { squadUnits } from "../shared/scenes/placement.ts";
import type { ProblemUnit } from "../shared/world/problem.ts";
import { Random } from "../shared/world/random.ts";

const FRAMES_PER_TURN = 6;

const { map, units: scattered, kind, seed, quick } = JSON.parse(readFileSync(0, "utf8"));
const units: ProblemUnit[] = kind === "squad" ? squadUnits(map, scattered.length, { seed }) : scattered;
const simulation = new Simulation({ map, units: kind === "squad" ? units.map(({ start }) => ({ start })) : units });
const random = new Random(seed);
const frames: number[] = [];
let firstMove = 0;

for (let frame = 0; frame < (quick ? 100 : 600); frame++) {
  if (frame % 200 === 0 && (frame > 0 || kind === "squad")) {
    const { start, goal } = units[random.below(units.length)];
    void simulation.order({ units: [...units.keys()], target: frame % 400 === 0 ? goal : start });
  }
  const ahead = frame % 50 === 49 && simulation.route(random.below(units.length))[4];
  if (ahead) void simulation.editWalls({ add: [ahead] });
  const began = performance.now();
  simulation.think({ ms: 4 });
  frames.push(performance.now() - began);
  if (firstMove === 0 && !simulation.race.live.routes.finished) firstMove = frame + 1;
  if (frame % FRAMES_PER_TURN === FRAMES_PER_TURN - 1) simulation.step();
}
console.log(JSON.stringify({ frames, firstMove }));
