import { WALKERS } from "./tuning.ts";
import { asLane } from "./user-strategy.ts";
import { walkers } from "./walkers.ts";

export const onConflict = asLane(
  "Each unit runs its own A*, and again when it is blocked",
  walkers({
    due: ({ barred }) => barred,
    whenBlocked: (obstacle, waited) => obstacle !== "traffic" || waited >= WALKERS.trafficPatience,
  }),
);
