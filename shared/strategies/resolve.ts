// The optimal joint plan from scratch, on each order and each edit.
import { solveOptimal } from "../solvers/optimal.ts";
import { planJointly } from "./joint-planning.ts";
import type { JointStrategy } from "./strategy.ts";

export const resolve: JointStrategy = {
  summary: "An optimal joint plan from scratch on each order and each edit",
  stepwise: false,
  start(context) {
    const { grid, distances, effort } = context;
    let { revision } = grid;
    return (situation) => {
      const { cause } = situation;
      if (cause === "edit" || cause === "turn") effort.replans++;
      // Keeping and mending distances is part of what `live` does.
      if (cause === "order" || revision !== grid.revision) distances.forget();
      revision = grid.revision;
      return planJointly({ ...context, squadMemo: {} }, situation, { solver: solveOptimal });
    };
  },
};
