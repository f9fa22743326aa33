// Runs a solver for a fixed amount of work, and checks all that it claims against a known optimum.
import { expect } from "vitest";
import { Attempt } from "../../shared/solvers/attempt.ts";
import { solveOd } from "../../shared/solvers/od/solver.ts";
import { SLICES_PER_QUANTUM } from "../../shared/solvers/settings.ts";
import { findFault } from "../../shared/world/check.ts";

/** Tests give their budgets in quanta of the portfolio, so that they do not depend on the size of a slice. */
export function attempted(solver, instance, quanta = Number.POSITIVE_INFINITY, options = {}) {
  const attempt = new Attempt(instance, options);
  let left = quanta * SLICES_PER_QUANTUM;
  for (const _ of solver(attempt)) if (attempt.settled || --left <= 0) break;
  return attempt;
}

/** The optimum by operator decomposition: null if there is no plan, and undefined if it takes too long. */
export function optimumByOd(instance, quanta = 30) {
  const { status, cost } = attempted(solveOd, instance, quanta);
  return { optimal: cost, unsolvable: null }[status];
}

export function expectSound(attempt, optimum) {
  if (attempt.paths) expect(findFault(attempt.instance, attempt.paths)).toBeUndefined();
  if (optimum === null) return;
  expect(attempt.refutation).toBeUndefined();
  expect(attempt.lowerBound).toBeLessThanOrEqual(optimum);
  expect(attempt.cost).toBeGreaterThanOrEqual(optimum);
}
