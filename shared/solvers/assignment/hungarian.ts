// The Hungarian method by shortest augmenting paths (Jonker and Volgenant 1987): an assignment of the least total cost,
// in cubic time. It is written out here because a search must be able to pause, and a library call cannot.
import type { Search } from "../../search/search.ts";
import { Slices } from "../../search/slices.ts";
import { COSTS_PER_SLICE } from "./settings.ts";

const FREE = -1;

/** For each column of a square matrix of finite costs, the row that it is matched with. */
export function* hungarian(costs: readonly (readonly number[])[]): Search<Int32Array> {
  const size = costs.length;
  const slices = new Slices(COSTS_PER_SLICE);
  const rowOf = new Int32Array(size).fill(FREE);
  const potentials = new Float64Array(size);
  // Dijkstra's search over the columns, in costs less the potentials.
  const distances = new Float64Array(size);
  const parents = new Int32Array(size);
  const settled = new Uint8Array(size);

  /** Relaxes the edges of a row that is reached through a column, and returns the nearest unsettled column. */
  const scan = (row: readonly number[], through: number): number => {
    const offset = through === FREE ? 0 : distances[through] - row[through] + potentials[through];
    let nearest = FREE;
    let least = Number.POSITIVE_INFINITY;
    for (let column = 0; column < size; column++) {
      if (settled[column]) continue;
      const distance = offset + row[column] - potentials[column];
      if (distance < distances[column]) {
        distances[column] = distance;
        parents[column] = through;
      }
      // Among equally near columns a free one is best, since it ends the search.
      if (distances[column] > least || (distances[column] === least && rowOf[column] !== FREE)) continue;
      least = distances[column];
      nearest = column;
    }
    return nearest;
  };

  for (let row = 0, work = 0; row < size; row++) {
    distances.fill(Number.POSITIVE_INFINITY);
    settled.fill(0);
    let end = scan(costs[row], FREE);
    for (; rowOf[end] !== FREE; end = scan(costs[rowOf[end]], end)) {
      settled[end] = 1;
      work += size;
      if (slices.isSpent(work)) yield;
    }
    for (let column = 0; column < size; column++) {
      if (settled[column]) potentials[column] += distances[column] - distances[end];
    }
    for (; parents[end] !== FREE; end = parents[end]) rowOf[end] = rowOf[parents[end]];
    rowOf[end] = row;
  }
  return rowOf;
}
