// Yields to the event loop. Timers run between its passes, so if each request, command or write waits for a pass of
// its own, no burst of them delays any room's turn.
import { setImmediate } from "node:timers/promises";
import { SLICE_MS } from "./tuning.ts";

let lastInLine = Promise.resolve();

/** Resolves for one caller in each pass, in the order of asking. */
export function nextPass(): Promise<void> {
  lastInLine = lastInLine.then(() => setImmediate());
  return lastInLine;
}

/** As `map`, over as many passes as it takes. */
export async function mapInPasses<Item, Result>(
  items: readonly Item[],
  map: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  let began = performance.now();
  for (const item of items) {
    if (performance.now() - began > SLICE_MS) began = await nextPass().then(() => performance.now());
    results.push(map(item));
  }
  return results;
}
