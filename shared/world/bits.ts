/**
 * The index of the lowest bit that is set. Sets of directions are bit masks, and a loop over one reads
 * `for (let ways = mask; ways !== 0; ways &= ways - 1)`, with `lowestBit(ways)` as the direction.
 */
export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}
