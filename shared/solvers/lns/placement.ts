// Prioritised planning in which a unit may evict those in its way, who then queue again. Each eviction makes the next
// one of the same unit dearer, so rivals do not push each other back and forth for ever. It is fast but incomplete.
import type { Search } from "../../search/search.ts";
import type { Draft } from "./draft.ts";

/** How much waste a placement will bear. A search's waste is its expansions off the path that it finds. */
export interface Patience {
  /** When the whole queue looks like wasting this much, searches run at a haste of 1. */
  hurryAt: number;
  giveUpAt: number;
  /** It also gives up after this many evictions for each unit. */
  evictionsEach: number;
}

/** Evictions are counted as a share of the queue, which is taken to be a little longer so that a short one has room. */
const SPARE_UNITS = 6;
/** What a unit will lose, in turns, sooner than evict another. It rises with evictions, so that they die out. */
const LEAST_TOLL = 6;
const TOLL_PER_EVICTED_SHARE = 50;
const MOST_TOLL = 80;
const MOST_HASTE = 4;
/** A search is cut short after this many fair shares of `hurryAt`, and this much more for each turn of its route. */
const EFFORT_IN_SHARES = 16;
const EFFORT_PER_TURN = 8;
/** The running mean of waste: where it starts, and the weight of the newest search. */
const FIRST_MEAN = 100;
const NEWEST = 1 / 16;

/** Finds paths for lifted units, in order, or gives up with some still lifted. The evicted join the end of `queue`. */
export function* place(draft: Draft, queue: number[], patience: Patience): Search<boolean> {
  const { hurryAt, giveUpAt, evictionsEach } = patience;
  const { search } = draft;
  const count = queue.length;
  let meanWaste = FIRST_MEAN;
  let left = giveUpAt;
  let next = 0;
  for (; next < queue.length && left > 0; next++) {
    const evictedShare = (queue.length - count) / (count + SPARE_UNITS);
    if (evictedShare > evictionsEach) break;
    const unit = queue[next];
    const toll = Math.min(LEAST_TOLL + Math.floor(TOLL_PER_EVICTED_SHARE * evictedShare), MOST_TOLL);
    const haste = Math.min((meanWaste * count) / hurryAt, MOST_HASTE);
    const leastEffort = EFFORT_PER_TURN * draft.soloCost(unit);
    const before = search.expansions;
    // A goal that parked units have ringed makes a search flood the map before it will pay to move one of them.
    const path =
      (yield* draft.route(unit, { toll, haste, effort: leastEffort + (EFFORT_IN_SHARES * hurryAt) / count })) ??
      (yield* draft.route(unit, { toll, haste: MOST_HASTE, effort: leastEffort + left, flatToll: true }));
    if (!path) break;
    const waste = Math.max(search.expansions - before - path.length, 0);
    meanWaste += NEWEST * (waste - meanWaste);
    left -= waste;
    if (!draft.put(unit, path)) {
      for (const evicted of draft.clearWay(unit, path)) {
        search.surcharges[evicted] += toll;
        queue.push(evicted);
      }
      if (!draft.put(unit, path)) break;
    }
    if (draft.due()) yield;
  }
  for (const unit of queue) search.surcharges[unit] = 0;
  return next === queue.length;
}
