import { WALKERS } from "./tuning.ts";
import { asLane } from "./user-strategy.ts";
import { walkers } from "./walkers.ts";

export const periodic = asLane(
  `Each unit runs its own A* every ${WALKERS.everyTurns} turns, and waits when blocked`,
  walkers({
    // Staggered, which spreads the work and keeps two units from dodging the same way at once.
    due: ({ id, turn }) => (turn + id) % WALKERS.everyTurns === 0 && turn > 0,
    whenBlocked: () => false,
  }),
);
