import { LocalUnits } from "./local-units.ts";
import type { StepwiseStrategy } from "./strategy.ts";

export const local: StepwiseStrategy = {
  summary: "Each unit follows its own D* Lite route on what has been seen; neighbours settle each step by PIBT",
  stepwise: true,
  adjustable: true,
  start(context) {
    const units = new LocalUnits(context);
    return function* (situation) {
      yield* units.prepare(situation);
      yield units.step(situation);
    };
  },
};
