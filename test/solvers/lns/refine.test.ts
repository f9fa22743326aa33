import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { generateMap } from "../../../shared/scenes/maps.ts";
import { scatterUnits } from "../../../shared/scenes/placement.ts";
import { finish } from "../../../shared/search/search.ts";
import { solveAnytime } from "../../../shared/solvers/anytime.ts";
import { Attempt } from "../../../shared/solvers/attempt.ts";
import { findFirstPlan } from "../../../shared/solvers/lacam/lacam.ts";
import { refine } from "../../../shared/solvers/lns/refine.ts";
import { SLICES_PER_QUANTUM } from "../../../shared/solvers/settings.ts";
import { findFault } from "../../../shared/world/check.ts";
import { toInstance } from "../../../shared/world/problem.ts";
import { bruteForce } from "../../support/brute-force.ts";
import { drawn, instances } from "../../support/instances.ts";

function crowd(count, options = {}) {
  const map = generateMap("random", { width: 24, height: 24, seed: 1 });
  return toInstance({ map, units: scatterUnits(map, count, { seed: 1 }), ...options });
}

function withFirstPlan(instance, options = {}) {
  const attempt = new Attempt(instance, options);
  finish(findFirstPlan(attempt));
  return attempt;
}

/** Runs a search for some quanta, and checks every plan that the attempt comes to hold. */
function runChecked(attempt, search, quanta) {
  let checked: unknown;
  for (let done = false, slice = 0; !done && slice < quanta * SLICES_PER_QUANTUM; slice++) {
    done = search.next().done;
    if (attempt.paths !== checked) expect(findFault(attempt.instance, attempt.paths)).toBeUndefined();
    checked = attempt.paths;
  }
}

describe("refinement", () => {
  test("straightens a path that wanders", () => {
    const attempt = new Attempt(drawn(["a.A", "..."]));
    attempt.offer([[0, 0, 3, 4, 5, 2]]);
    finish(refine(attempt));
    expect([attempt.status, attempt.paths]).toEqual(["optimal", [[0, 1, 2]]]);
  });

  test("finds the best way for two units that must both back away, and then ends by itself", () => {
    const { grid, units } = drawn(["ab....", "@@@@.@"]);
    const instance = { grid, units: units.map((unit, id) => ({ ...unit, goal: 1 - id })) };
    const attempt = new Attempt(instance);
    attempt.offer(withFirstPlan(instance).paths.map((path) => [path[0], path[0], ...path]));
    finish(refine(attempt));
    expect(attempt.cost).toBe(bruteForce(instance));
  });

  test.each([4, 8])("cuts a crowd's delay by half with %i moves", (moves) => {
    const attempt = withFirstPlan(crowd(100, { moves }));
    const delay = attempt.cost - attempt.lowerBound;
    runChecked(attempt, refine(attempt), 30);
    expect(attempt.cost - attempt.lowerBound).toBeLessThan(delay / 2);
  });

  test("does the same on every run, even when interleaved with another", () => {
    const [alone, one, other] = [0, 0, 1].map((seed) => withFirstPlan(crowd(80), { seed }));
    runChecked(alone, refine(alone), 20);
    const searches = [refine(one), refine(other)];
    for (let slice = 0; slice < 20 * SLICES_PER_QUANTUM; slice++) for (const search of searches) search.next();
    expect(one.paths).toEqual(alone.paths);
  });

  test("carries on from a better plan that another solver offers", () => {
    const [slow, ahead] = [0, 1].map((seed) => withFirstPlan(crowd(190), { seed }));
    const search = refine(slow);
    runChecked(slow, search, 60);
    runChecked(ahead, refine(ahead), 200);
    expect(ahead.cost).toBeLessThan(slow.cost);
    slow.offer(ahead.paths);
    runChecked(slow, search, 60);
    expect(slow.cost).toBeLessThan(ahead.cost);
  });

  test("leaves the plan alone when it has no memory to work in", () => {
    const { instance, paths } = withFirstPlan(crowd(60));
    const attempt = new Attempt(instance, { memoryBytes: 10_000 });
    attempt.offer(paths);
    finish(refine(attempt));
    expect(attempt.paths).toBe(paths);
  });

  test("offers only legal plans, under every rule set", async () => {
    await fc.assert(
      fc.property(instances({ maxSide: 9, maxUnits: 10 }), (instance) => {
        const attempt = new Attempt(instance);
        runChecked(attempt, findFirstPlan(attempt), 2);
        runChecked(attempt, refine(attempt), 2);
      }),
    );
  });
});

describe("the anytime solver", () => {
  test("yields with its first plan before it refines", () => {
    const attempt = new Attempt(crowd(100));
    for (const _ of solveAnytime(attempt)) if (attempt.paths) break;
    expect(attempt.cost).toBe(withFirstPlan(crowd(100)).cost);
  });

  test("ends on small problems with what brute force finds", async () => {
    await fc.assert(
      fc.property(instances(), (instance) => {
        const attempt = new Attempt(instance);
        runChecked(attempt, solveAnytime(attempt), Number.POSITIVE_INFINITY);
        const cost = bruteForce(instance);
        expect(attempt.status).toBe(cost === null ? "unsolvable" : "optimal");
        if (cost !== null) expect(attempt.cost).toBe(cost);
      }),
    );
  });
});
