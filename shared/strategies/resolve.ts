// The optimal joint plan from scratch, on each order and each edit.
import { Distances } from "../search/distances.ts";
import { solveOptimal } from "../solvers/optimal.ts";
import { planJointly } from "./joint-planning.ts";
import type { JointStrategy } from "./strategy.ts";

export const resolve: JointStrategy = {
  summary: "An optimal joint plan from scratch on each order and each edit",
  stepwise: false,
  start(context) {
    const distances = new Distances(context.grid);
    let revision = context.grid.revision;
    return (situation) => {
      if (situation.cause === "edit" || situation.cause === "turn") context.effort.replans++;
      // Mending distances is part of what `live` does, so this lane keeps them only while the walls stand still.
      if (revision !== context.grid.revision) distances.forget();
      revision = context.grid.revision;
      distances.trim(situation.units.length);
      return planJointly(context, situation, { distances, solver: solveOptimal });
    };
  },
};
