import * as fc from "fast-check";
import { expect, test } from "vitest";
import { finish } from "../../../shared/search/search.ts";
import { hungarian } from "../../../shared/solvers/assignment/hungarian.ts";

const leastCost = ([row, ...rest], taken = 0) =>
  row
    ? Math.min(...row.map((cost, at) => ((taken >> at) & 1 ? Infinity : cost + leastCost(rest, taken | (1 << at)))))
    : 0;

test("every row gets one column, at the least cost of any assignment", () => {
  const listsOf = (item, length) => fc.array(item, { minLength: length, maxLength: length });
  const matrices = fc.nat(6).chain((size) => listsOf(listsOf(fc.nat(9), size), size));
  fc.assert(
    fc.property(matrices, (costs) => {
      const rowOf = [...finish(hungarian(costs))];
      expect(rowOf.toSorted()).toEqual([...costs.keys()]);
      expect(rowOf.reduce((sum, row, column) => sum + costs[row][column], 0)).toBe(leastCost(costs));
    }),
  );
});
