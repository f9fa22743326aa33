import * as fc from "fast-check";
import { expect, it } from "vitest";
import { claimAllNearest, Flood, routeToNearest } from "../../shared/search/nearest-cell.ts";
import { Grid } from "../../shared/world/grid.ts";
import { Random } from "../../shared/world/random.ts";

const seeds = fc.noBias(fc.noShrink(fc.nat()));

function randomGrid(random, width, height, density) {
  const walls = Uint8Array.from({ length: width * height }, () => (random.float() < density ? 1 : 0));
  return new Grid(width, height, walls, random.below(2) ? 4 : 8);
}

/** Each cell in reach and the one before it, nearest first. Ties go by direction, and deliveries depend on that. */
function cameFrom(grid, start, passable = () => true) {
  const before = new Map([[start, undefined]]);
  for (const cell of before.keys()) {
    for (const [direction, offset] of grid.offsets.entries()) {
      const next = cell + offset;
      if (!before.has(next) && (grid.exits[cell] >> direction) & 1 && passable(next)) before.set(next, cell);
    }
  }
  return before;
}

const firstOf = (cells, wanted) => cells.keys().find(wanted);

it("a flood, new or used, takes the route of a plain breadth-first search", async () => {
  await fc.assert(
    fc.property(seeds, (seed) => {
      const random = new Random(seed);
      const grid = randomGrid(random, 1 + random.below(90), 1 + random.below(50), 0.4 * random.float());
      const used = new Flood(grid);
      for (let search = 0; search < 3; search++) {
        const [start, ...goals] = Array.from({ length: 3 }, () => random.below(grid.size));
        const wanted = (cell) => goals.includes(cell);
        const passable = search === 1 ? (cell) => cell % 7 > 0 : undefined;
        const before = cameFrom(grid, start, passable);
        const end = firstOf(before, wanted);
        const route = [];
        for (let cell = end; cell !== undefined; cell = before.get(cell)) route.unshift(cell);
        expect(routeToNearest(grid, start, wanted, passable) ?? []).toEqual(route);
        expect(used.from(start).find(wanted, passable)).toBe(end);
      }
    }),
  );
});

it("a few starts each claim the nearest cell that is left", async () => {
  await fc.assert(
    fc.property(seeds, (seed) => {
      const random = new Random(seed);
      const grid = randomGrid(random, 1 + random.below(12), 1 + random.below(12), 0.4 * random.float());
      const claimed = new Set([...grid.walls.keys()].filter((cell) => grid.walls[cell] || random.float() < 0.8));
      const starts = Array.from({ length: random.below(20) }, () => random.below(grid.size));
      const taken = new Set(claimed);
      const expected = starts.map((start) => {
        const cell = firstOf(cameFrom(grid, start), (cell) => !taken.has(cell));
        if (cell !== undefined) taken.add(cell);
        return cell;
      });
      expect(claimAllNearest(grid, starts, claimed)).toEqual(expected);
      expect(claimed).toEqual(taken);
    }),
  );
});

it("thousands of starts deep in two crowds fill what each can reach, without a search of the crowd for each", () => {
  const [width, wall] = [161, 60];
  const grid = Grid.fromRows(Array(100).fill(`${".".repeat(wall)}@${".".repeat(width - wall - 1)}`));
  const random = new Random(1);
  const crowd = [...grid.walls.keys()].filter((cell) => grid.y(cell) < 70);
  const starts = Array.from({ length: 5000 }, () => crowd[random.below(crowd.length)]);
  let looks = 0;
  const claimed = new Set(crowd);
  claimed.has = (cell) => ++looks > 0 && Set.prototype.has.call(claimed, cell);
  const cells = claimAllNearest(grid, starts, claimed);

  const found = cells.filter((cell) => cell !== undefined);
  expect(new Set([...crowd, ...found]).size).toBe(crowd.length + found.length);
  const side = (cell) => Math.sign(grid.x(cell) - wall);
  const left = { [-1]: 30 * wall, 1: 30 * (width - wall - 1) };
  for (const [at, start] of starts.entries()) {
    const open = (side(start) === 0 ? [-1, 1] : [side(start)]).filter((side) => left[side] > 0);
    if (cells[at] === undefined) expect(open).toEqual([]);
    else {
      expect(open).toContain(side(cells[at]));
      left[side(cells[at])]--;
    }
  }
  expect(found.length).toBeLessThan(starts.length);
  expect(looks).toBeLessThan(300 * starts.length);
});
