// Shares the main thread out in small pieces. Timers run between passes of the event loop, so no burst of requests,
// commands or writes, in whichever rooms, keeps a clock waiting.
import { setImmediate } from "node:timers/promises";

const SLICE_MS = 5;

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
