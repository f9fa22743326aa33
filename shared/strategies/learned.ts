import { LearnedGuidance } from "./learned/guidance.ts";
import { Traffic } from "./learned/traffic.ts";
import { readWeights } from "./learned/weights.ts";
import { local } from "./local.ts";
import { LocalUnits } from "./local-units.ts";
import type { StepwiseStrategy } from "./strategy.ts";

export const learned: StepwiseStrategy = {
  summary: "As local, with route costs and a step policy that are learned by reinforcement",
  stepwise: true,
  adjustable: true,
  start(context) {
    const { grid, weights, memoryBytes, effort } = context;
    if (Traffic.bytesFor(grid) > memoryBytes / 4) return local.start(context);
    const units = new LocalUnits(context);
    const guidance = new LearnedGuidance(units.sight.known, readWeights(weights), memoryBytes / 2, effort);
    return function* (situation) {
      yield* units.prepare(situation);
      yield* guidance.update(situation, units);
      const step = units.step(situation);
      yield { ...step, overlay: { ...step.overlay, heat: guidance.traffic.heat } };
    };
  },
};
