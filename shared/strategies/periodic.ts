import type { StepwiseStrategy } from "./strategy.ts";
import { Walkers } from "./walkers.ts";

const EVERY_TURNS = 4;

export const periodic: StepwiseStrategy = {
  summary: `Each unit runs its own A* every ${EVERY_TURNS} turns, and waits when blocked`,
  stepwise: true,
  start(context) {
    const walkers = new Walkers(context, {
      // Staggered, which spreads the work and keeps two units from dodging the same way at once.
      due: ({ id, turn }) => (turn + id) % EVERY_TURNS === 0 && turn > 0,
      whenBlocked: () => false,
    });
    return (situation) => walkers.step(situation);
  },
};
