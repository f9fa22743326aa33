// All that a simulation can run beside the live lane: the other built-in lanes, imported plans, the saboteur, and a
// round's optimum.
import { chooseWall } from "../bots/choose-wall.ts";
import { Saboteur } from "../bots/saboteur.ts";
import { LANES } from "../strategies/built-in.ts";
import { checkWeights, NO_WEIGHTS, readWeights } from "../strategies/learned/weights.ts";
import { Units } from "../world/units.ts";
import type { Catalog } from "./catalog.ts";
import { PlaybackController } from "./control/playback-controller.ts";
import { readImportedPlan } from "./imported-plan.ts";
import { findOptimum } from "./planner/optimum.ts";

export const extras: Catalog = {
  lanes: LANES,
  extras: {
    Saboteur,
    PlaybackController,
    readImportedPlan,
    checkWeights,
    searches: {
      *sabotage(query, { context, settings }) {
        const weights = settings.saboteur?.form === "trained" ? readWeights(settings.weights) : NO_WEIGHTS;
        const wall = yield* chooseWall(context.grid, query, weights.saboteur);
        yield () => ({ wall });
      },

      *optimum({ start, edits, foreseen }, { context }) {
        const first = context.grid.clone();
        for (const { add, remove } of edits.toReversed()) first.edit({ add: remove, remove: add });
        for (const optimum of findOptimum(first, new Units(start), foreseen ? edits : [], context)) yield () => optimum;
      },
    },
  },
};
