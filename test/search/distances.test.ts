import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findRoute } from "../../shared/search/a-star.ts";
import { Distances, UNREACHABLE } from "../../shared/search/distances.ts";
import { finish } from "../../shared/search/search.ts";
import { Grid } from "../../shared/world/grid.ts";
import { Random } from "../../shared/world/random.ts";

/** Every cell's distance, by relaxing all steps until nothing changes. */
function relaxed(grid, goal) {
  const steps = new Array(grid.size).fill(UNREACHABLE);
  steps[goal] = 0;
  for (let changed = true; changed;) {
    changed = false;
    for (let cell = 0; cell < grid.size; cell++) {
      for (let direction = 0; direction < 8; direction++) {
        const next = cell + grid.offsets[direction];
        if (!((grid.exits[cell] >> direction) & 1) || steps[next] + 1 >= steps[cell]) continue;
        steps[cell] = steps[next] + 1;
        changed = true;
      }
    }
  }
  return steps;
}

function randomGrid(random) {
  const [width, height, density] = [1 + random.below(12), 1 + random.below(12), random.float() * 0.4];
  const walls = Uint8Array.from({ length: width * height }, () => (random.float() < density ? 1 : 0));
  return new Grid(width, height, walls, random.below(2) ? 4 : 8);
}

const openGrid = (side) => new Grid(side, side, new Uint8Array(side * side), 4);
const seeds = fc.noBias(fc.noShrink(fc.nat()));

test("mended distances equal fresh ones, however little had been searched and whatever was evicted", async () => {
  await fc.assert(
    fc.property(seeds, (seed) => {
      const random = new Random(seed);
      const grid = randomGrid(random);
      const cells = (most) => Array.from({ length: random.below(most + 1) }, () => random.below(grid.size));
      const distances = new Distances(grid, random.below(4) ? {} : { budgetBytes: 5000 });
      const goals = [0, 1, 2].map(() => random.below(grid.size));
      for (let round = 0; round < 25; round++) {
        const goal = goals[random.below(goals.length)];
        const asked = round === 24 ? [...grid.walls.keys()] : cells(2);
        const field = distances.to(goal, random.below(grid.size));
        const fresh = relaxed(grid, goal);
        expect(asked.map((cell) => field.from(cell))).toEqual(asked.map((cell) => fresh[cell]));
        grid.edit({ add: cells(random.below(20) ? 1 : 40), remove: cells(random.below(20) ? 3 : 60) });
      }
    }),
  );
});

test("A* finds a legal shortest route around the cells to avoid, or says that there is none", async () => {
  await fc.assert(
    fc.property(seeds, (seed) => {
      const random = new Random(seed);
      const grid = randomGrid(random);
      const [start, goal, avoided] = [0, 1, 2].map(() => random.below(grid.size));
      const { cells } = findRoute(grid, start, goal, { avoid: (cell) => cell === avoided });
      const barred = grid.clone();
      for (let direction = 0; direction < 8; direction++) {
        const beside = avoided - grid.offsets[direction];
        if (beside >= 0 && beside < grid.size) barred.exits[beside] &= ~(1 << direction);
      }
      expect(cells ? cells.length - 1 : UNREACHABLE).toBe(relaxed(barred, goal)[start]);
      if (!cells) return;
      expect([cells[0], cells.at(-1)]).toEqual([start, goal]);
      expect(cells.slice(1).every((cell, at) => barred.allows(cells[at], cell))).toBe(true);
    }),
  );
});

test("a field searches no further than the question needs", () => {
  const distances = new Distances(openGrid(100));
  expect(distances.to(5050, 5060).from(5060)).toBe(10);
  expect(distances.expansions).toBe(11);
});

test("an edit is mended without starting over", () => {
  const grid = openGrid(100);
  const distances = new Distances(grid);
  distances.to(0, 9999).from(9999);
  const before = distances.expansions;
  grid.edit({ add: [95], remove: [] });
  expect(distances.to(0, 9999).from(99)).toBe(101);
  expect(distances.expansions - before).toBeLessThan(50);
});

test("a field that is held past its eviction still answers", () => {
  const distances = new Distances(openGrid(10), { budgetBytes: 1 });
  const fields = [0, 9, 90].map((goal) => distances.to(goal, 99));
  expect([...fields, ...fields].map((field) => field.from(99))).toEqual([18, 9, 9, 18, 9, 9]);
});

test("distances along a winding corridor may pass 65,535", () => {
  const [width, height] = [400, 401];
  const rows = Array.from({ length: height }, (_, y) => {
    if (y % 2 === 0) return ".".repeat(width);
    return y % 4 === 1 ? `${"@".repeat(width - 1)}.` : `.${"@".repeat(width - 1)}`;
  });
  const last = width * height - 1;
  expect(new Distances(Grid.fromRows(rows)).to(0, last).from(last)).toBe(201 * 399 + 400);
});

test("a large field can be searched in slices, and edited between them", () => {
  const grid = openGrid(600);
  const last = grid.size - 1;
  const distances = new Distances(grid);
  expect(distances.to(0, last).prepare(last)).toBe(false);
  expect(distances.expansions).toBeLessThan(grid.size / 2);
  grid.edit({ add: [5], remove: [] });
  const field = distances.to(0, last);
  while (!field.prepare(last));
  const before = distances.expansions;
  expect(field.from(last)).toBe(1198);
  expect(distances.expansions).toBe(before);
  expect(field.from(599)).toBe(601);
});

test("a large mend is sliced, and a question or another edit in the middle of it is answered truly", () => {
  const side = 200;
  const last = side * side - 1;
  const barrier = Array.from({ length: side - 1 }, (_, x) => side + x);
  for (const interruption of ["none", "question", "edit"]) {
    const grid = openGrid(side);
    const distances = new Distances(grid);
    distances.to(0, last).from(last);
    grid.edit({ add: barrier, remove: [] });
    const before = distances.expansions;
    expect(distances.to(0, last).prepare(last)).toBe(false);
    expect(distances.expansions - before).toBeLessThan(grid.size / 4);
    if (interruption === "edit") grid.edit({ add: [], remove: [side + 100] });
    if (interruption !== "question") finish(distances.stepsBetween(last, 0));
    expect(distances.to(0, last).from(2 * side)).toBe(interruption === "edit" ? 202 : 400);
  }
});

test("trimming keeps the newest goals warm, and an older field still answers truly", () => {
  const distances = new Distances(Grid.fromRows([".".repeat(40)]));
  const fields = Array.from({ length: 10 }, (_, goal) => distances.to(goal, 39));
  for (const field of fields) field.from(39);
  distances.trim(2);
  const before = distances.expansions;
  for (const field of fields.slice(-4)) field.from(39);
  expect(distances.expansions).toBe(before);
  expect(fields[0].from(39)).toBe(39);
  expect(distances.expansions).toBeGreaterThan(before);
});
