// Rectangles and corridors each claim that no two units can pass all of some barriers. Brute force tries to.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Corridors } from "../../../shared/solvers/lazy-cbs/corridors.ts";
import { rectangleBarriers } from "../../../shared/solvers/lazy-cbs/rectangles.ts";
import { Grid } from "../../../shared/world/grid.ts";
import { Random } from "../../../shared/world/random.ts";
import { collide } from "../../../shared/world/rules.ts";

const TURNS = 12;

/** The barriers that an agent passes by being on a cell at a turn, as bits. */
const passed = (barriers, agent, cell, turn) =>
  barriers.reduce((bits, barrier, bit) => {
    const along = turn - barrier.turn;
    const isOn = along >= 0 && along < barrier.count && cell === barrier.cell + along * barrier.step;
    return isOn && barrier.agent === agent ? bits | (1 << bit) : bits;
  }, 0);

/** Whether two units, starting anywhere, can pass every barrier and never collide. */
function canPassAll(grid, nextCells, barriers, one, other) {
  const floor = [...grid.walls.keys()].filter((cell) => !grid.walls[cell]);
  const first = Math.min(...barriers.map(({ turn }) => turn));
  const last = Math.max(...barriers.map(({ turn, count }) => turn + count - 1));
  let states = floor.flatMap((a) => floor.filter((b) => b !== a).map((b) => [a, b, 0]));
  for (let turn = first; turn <= last; turn++) {
    const due = barriers.reduce((bits, { turn: from, count }, bit) => bits | ((from + count - 1 <= turn) << bit), 0);
    const next = new Map();
    for (const [a, b, before] of states) {
      const bits = before | passed(barriers, one, a, turn) | passed(barriers, other, b, turn);
      if ((bits & due) !== due) continue;
      for (const toA of nextCells[a]) {
        for (const toB of nextCells[b]) {
          if (!collide(grid.width, a, toA, b, toB)) next.set((toA * grid.size + toB) * 16 + bits, [toA, toB, bits]);
        }
      }
    }
    states = [...next.values()];
  }
  return states.length > 0;
}

async function expectNoWayPast(wallShare, ruleFor) {
  let claims = 0;
  await fc.assert(
    fc.property(fc.noBias(fc.nat()), (seed) => {
      const random = new Random(seed);
      const [width, height] = [1 + random.below(5), 3 + random.below(3)];
      const walls = Uint8Array.from({ length: width * height }, (_, cell) => cell > 0 && random.float() < wallShare);
      const grid = new Grid(width, height, walls, random.below(5) === 0 ? 8 : 4);
      const cells = [...walls.keys()];
      const nextCells = cells.map((cell) => cells.filter((next) => grid.allows(cell, next)));
      const floor = cells.filter((cell) => !walls[cell]);
      // A walk that seldom waits or turns back.
      const walker = () => {
        const path = [floor[random.below(floor.length)]];
        while (path.length <= TURNS) {
          const onward = nextCells[path.at(-1)].filter((cell) => !path.slice(-2).includes(cell));
          const choices = onward.length > 0 && random.below(8) > 0 ? onward : nextCells[path.at(-1)];
          path.push(choices[random.below(choices.length)]);
        }
        return { path };
      };
      const rule = ruleFor(grid);
      for (let tries = 0; tries < 30; tries++) {
        const [first, second] = [walker(), walker()];
        const [a, b] = [first.path, second.path];
        const turn = a.findIndex((cell, at) => at > 0 && collide(width, a[at - 1], cell, b[at - 1], b[at]));
        const barriers = turn > 0 && a[0] !== b[0] && rule({ first, second, turn });
        if (!barriers) continue;
        claims++;
        expect(canPassAll(grid, nextCells, barriers, first, second)).toBe(false);
        const bitsOf = (walk) => walk.path.reduce((bits, cell, at) => bits | passed(barriers, walk, cell, at), 0);
        expect(bitsOf(first) | bitsOf(second)).toBe(15);
        return;
      }
    }),
  );
  expect(claims).toBeGreaterThan(40);
}

test("no two units pass all four sides of a rectangle", () =>
  expectNoWayPast(0.1, (grid) => (collision) => rectangleBarriers(grid, collision)));

test("no two units pass both ends of a corridor in the turns that its rule names", () =>
  expectNoWayPast(0.3, (grid) => {
    const corridors = new Corridors(grid);
    return (collision) => corridors.barriers(collision);
  }));

test("a rectangle is found where one route's stretch lies wholly within the other's", () => {
  const grid = Grid.fromRows(Array(6).fill("......"));
  const walk = (...points) => ({ path: points.map((point) => grid.cellAt(point)) });
  const first = walk([0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [3, 2], [4, 2], [4, 3], [4, 4]);
  const second = walk([3, 1], [2, 1], [1, 1], [2, 1], [2, 2], [2, 3], [3, 3]);
  expect(rectangleBarriers(grid, { first, second, turn: 4 })?.map(({ count }) => count)).toEqual([3, 3, 3, 3]);
});

test("a board one cell wide has no rectangles", () => {
  const grid = Grid.fromRows(Array(5).fill("."));
  const collision = { first: { path: [1, 2, 1, 2, 3, 2] }, second: { path: [3, 2, 3, 2, 1, 2] }, turn: 3 };
  expect(rectangleBarriers(grid, collision)).toBeUndefined();
});
