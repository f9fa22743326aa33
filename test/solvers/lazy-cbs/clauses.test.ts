import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Clauses, FALSE, TRUE, UNASSIGNED } from "../../../shared/solvers/lazy-cbs/clauses.ts";
import { Random } from "../../../shared/world/random.ts";

/** Solves a formula whose clauses are shown to the store only once they are false, as Lazy CBS does. */
function isSatisfiable(variables, formula) {
  const clauses = new Clauses();
  const literals = Array.from({ length: variables }, () => clauses.create());
  for (;;) {
    if (!clauses.propagate()) {
      if (clauses.level === 0) return false;
      clauses.learn(0);
      if (clauses.conflicts % 50 === 0) clauses.backtrack(0);
      continue;
    }
    if (clauses.level === 0) clauses.reduceLearned();
    if (clauses.decideByActivity()) continue;
    const open = literals.find((literal) => clauses.values[literal] === UNASSIGNED);
    if (open) {
      clauses.newLevel();
      clauses.decide(open);
      continue;
    }
    const broken = formula.find((clause) => clause.every((literal) => clauses.values[literal] === FALSE));
    if (!broken) return formula.every((clause) => clause.some((literal) => clauses.values[literal] === TRUE));
    clauses.add([...broken], true);
  }
}

test("it agrees with a truth table", async () => {
  const variables = 9;
  await fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = new Random(seed);
      const formula = Array.from({ length: 10 + random.below(30) }, () =>
        random
          .shuffle(Array.from({ length: variables }, (_, at) => 2 * (at + 1) + random.below(2)))
          .slice(0, random.below(20) === 0 ? 1 : 2 + random.below(3)),
      );
      const holds = (row) =>
        formula.every((clause) => clause.some((literal) => ((row >> ((literal >> 1) - 1)) & 1) !== (literal & 1)));
      expect(isSatisfiable(variables, formula)).toBe([...Array(2 ** variables).keys()].some(holds));
    }),
  );
});

test("nine pigeons do not fit in eight holes, though the proof is long enough to forget clauses on the way", () => {
  const fit = (pigeons, holes) => {
    const sits = (pigeon, hole) => 2 * (1 + pigeon * holes + hole);
    const formula = [];
    for (let pigeon = 0; pigeon < pigeons; pigeon++) {
      formula.push(Array.from({ length: holes }, (_, hole) => sits(pigeon, hole)));
      for (let other = 0; other < pigeon; other++) {
        for (let hole = 0; hole < holes; hole++) formula.push([sits(pigeon, hole) ^ 1, sits(other, hole) ^ 1]);
      }
    }
    return isSatisfiable(pigeons * holes, formula);
  };
  expect([fit(8, 8), fit(9, 8)]).toEqual([true, false]);
});

test("a clause forces nothing after a backtrack that frees two of its literals", () => {
  const clauses = new Clauses();
  const [a, b, c, d, forced] = Array.from({ length: 5 }, () => clauses.create());
  const decide = (literal) => {
    clauses.newLevel();
    clauses.decide(literal);
    clauses.propagate();
  };
  for (const literal of [a, b, c]) decide(literal);
  // The first clause could have set c on level 1, so c comes back after the backtrack. b does not.
  clauses.add([a ^ 1, c]);
  decide(d);
  clauses.add([b ^ 1, c ^ 1, forced]);
  expect(clauses.values[forced]).toBe(TRUE);
  clauses.backtrack(1);
  clauses.propagate();
  expect([b, c, forced].map((literal) => clauses.values[literal])).toEqual([UNASSIGNED, TRUE, UNASSIGNED]);
});

test("whenever clauses are added, every literal that is set follows from them and the choices", async () => {
  const variables = 8;
  await fc.assert(
    fc.property(fc.noBias(fc.nat()), (seed) => {
      const random = new Random(seed);
      const clauses = new Clauses();
      const literals = Array.from({ length: variables }, () => clauses.create());
      const someLiterals = (count) => random.shuffle(literals.map((each) => each ^ random.below(2))).slice(0, count);
      const holds = (row, literal) => ((row >> ((literal >> 1) - 1)) & 1) !== (literal & 1);
      let rows = [...Array(2 ** variables).keys()];
      const [formula, choices] = [[], []];
      for (let step = 0; step < 60; step++) {
        const [choice] = someLiterals(1);
        if (random.below(3) === 0) {
          for (let count = 1 + random.below(3); count > 0; count--) {
            const clause = someLiterals(2 + random.below(2));
            rows = rows.filter((row) => clause.some((literal) => holds(row, literal)));
            formula.push(clause);
            clauses.add([...clause]);
          }
        } else if (random.below(4) === 0) clauses.backtrack(random.below(clauses.level + 1));
        else if (clauses.values[choice] === UNASSIGNED) {
          choices[clauses.level] = choice;
          clauses.newLevel();
          clauses.decide(choice);
        }
        while (!clauses.propagate()) {
          const explanation = clauses.analyzeFinal();
          expect(rows.some((row) => explanation.every((literal) => holds(row, literal)))).toBe(false);
          if (clauses.level === 0) return;
          clauses.learn(0);
        }
        const left = rows.filter((row) => choices.slice(0, clauses.level).every((literal) => holds(row, literal)));
        const set = clauses.trail.slice(0, clauses.trailLength);
        expect(left.every((row) => set.every((literal) => holds(row, literal)))).toBe(true);
        expect(formula.some((clause) => clause.every((literal) => clauses.values[literal] === FALSE))).toBe(false);
      }
    }),
  );
});
