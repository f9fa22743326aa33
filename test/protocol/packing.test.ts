import * as fc from "fast-check";
import { expect, it } from "vitest";
import * as packing from "../../shared/protocol/packing.ts";
import { Grid } from "../../shared/world/grid.ts";
import { WAIT } from "../../shared/world/rules.ts";

it("moves come back as they went, in little more than four bits each at worst", async () => {
  const move = fc.integer({ min: 0, max: 9 });
  const stretch = fc.tuple(fc.nat(300), move, move);
  await fc.assert(
    fc.property(fc.array(fc.oneof(stretch, fc.tuple(fc.constant(0), move, move)), { size: "medium" }), (stretches) => {
      const previous = Uint8Array.from(stretches.flatMap(([gap, was]) => [...Array(gap).fill(WAIT), was]));
      const moves = Uint8Array.from(stretches.flatMap(([gap, , is]) => [...Array(gap).fill(WAIT), is]));
      const bytes = packing.packMoves(moves, previous);
      expect(packing.unpackMoves(bytes, previous).join("")).toBe(moves.join(""));
      expect(bytes.length).toBeLessThanOrEqual(2 + Math.ceil(moves.length / 2));
    }),
  );
});

it("units that do as they did last turn cost nothing", () => {
  const moves = Uint8Array.from({ length: 1000 }, (_, unit) => unit % 9);
  expect(packing.packMoves(moves, moves)).toHaveLength(0);
});

it("ids, walls and paths come back as they went", async () => {
  await fc.assert(
    fc.property(fc.uniqueArray(fc.oneof(fc.nat(20), fc.nat(9999))), fc.array(fc.nat(WAIT)), (ids, directions) => {
      ids.sort((a, b) => a - b);
      expect(packing.unpackIds(packing.packIds(ids))).toEqual(ids);
      const walls = Uint8Array.from(ids, (id) => id & 1);
      expect(packing.unpackWalls(packing.packWalls(walls), walls.length)).toEqual(walls);
      const grid = new Grid(31, 31, new Uint8Array(31 * 31), 8);
      const path = [15 * 31 + 15];
      for (const direction of directions) path.push(path[path.length - 1] + grid.offsets[direction]);
      const from = path.length >> 1;
      expect(packing.unpackPath(grid, packing.packPath(grid, path, from))).toEqual(path.slice(from));
    }),
  );
});
