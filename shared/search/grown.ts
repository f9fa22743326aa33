import type { Search } from "./search.ts";
import { COPIED_ITEMS_PER_SLICE } from "./settings.ts";

type Numbers = Int8Array | Int32Array | Float64Array;

/** A copy of an array with twice the room, or with room for `length` items if that is more. */
export function grown<Items extends Numbers>(items: Items, length = 0): Items {
  const larger = alike(items, Math.max(length, 2 * items.length));
  larger.set(items);
  return larger;
}

/** A copy with twice the room, of an array that may be too large to copy in one slice. */
export function* grownInSlices<Items extends Numbers>(items: Items): Search<Items> {
  const larger = alike(items, 2 * items.length);
  for (let first = 0; first < items.length; first += COPIED_ITEMS_PER_SLICE) {
    larger.set(items.subarray(first, first + COPIED_ITEMS_PER_SLICE), first);
    if (2 * items.length > COPIED_ITEMS_PER_SLICE) yield;
  }
  return larger;
}

function alike<Items extends Numbers>(items: Items, length: number): Items {
  return new (items.constructor as new (length: number) => Items)(length);
}
