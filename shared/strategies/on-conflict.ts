import type { StepwiseStrategy } from "./strategy.ts";
import { Walkers } from "./walkers.ts";

/** Traffic that is going its own way usually clears sooner than a detour would take. */
const TRAFFIC_PATIENCE = 2;

export const onConflict: StepwiseStrategy = {
  summary: "Each unit runs its own A*, and again when it is blocked",
  stepwise: true,
  start(context) {
    const walkers = new Walkers(context, {
      due: ({ barred }) => barred,
      whenBlocked: (obstacle, waited) => obstacle !== "traffic" || waited >= TRAFFIC_PATIENCE,
    });
    return (situation) => walkers.step(situation);
  },
};
