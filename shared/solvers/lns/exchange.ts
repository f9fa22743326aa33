// One step of large-neighbourhood search: a few units give up their paths, and keep new ones only if those cost less.
import { FOREVER } from "../../search/reservations.ts";
import type { Search } from "../../search/search.ts";
import type { Path } from "../../world/instance.ts";
import type { Draft } from "./draft.ts";

/** Units may displace others until the neighbourhood has this many. */
const NEIGHBOURHOOD_SIZE = 4;
/** Added to the toll for displacing a unit when it has failed to find another way, so the next try avoids it. */
const FAILURE_SURCHARGE = 2;
const DELAY_PER_TOLL = 8;
/** The expansions after which a search is not worth finishing. */
const LEAST_EFFORT = 5000;
const EFFORT_PER_TURN = 40;

export interface ExchangeOptions {
  /** What a unit will lose, in turns, sooner than displace another. */
  toll: number;
  /** The least saving that is kept. At 0 or below the plan drifts, which opens new ways to improve it. */
  leastGain: number;
  /** Paths already chosen for the group. */
  ready?: readonly Path[];
}

/**
 * Replans a group in order, then whoever its new paths displace, and returns the saving. Each search may use only
 * what is left of their old delay, so a hopeless try ends early. The displaced are added to `group`.
 */
export function* exchange(draft: Draft, group: number[], { toll, leastGain, ready }: ExchangeOptions): Search<number> {
  const costBefore = draft.cost;
  const { surcharges } = draft.search;
  const old: Path[] = [];
  let spare = -leastGain;
  for (const unit of group) spare += release(draft, unit, old);
  let placed = 0;
  for (; placed < group.length && spare >= 0; placed++) {
    const unit = group[placed];
    const latest = Math.max(draft.soloCost(unit) + spare - draft.units[unit].parkedFor, 0);
    const options = {
      latest,
      effort: LEAST_EFFORT + EFFORT_PER_TURN * draft.soloCost(unit),
      toll: group.length < NEIGHBOURHOOD_SIZE ? toll : 0,
    };
    const path = ready?.[placed] ?? (yield* draft.route(unit, options));
    if (!path) {
      if (placed > 0) surcharges[unit] += FAILURE_SURCHARGE;
      break;
    }
    if (!draft.put(unit, path)) {
      for (const blocker of draft.blockers(unit, path)) {
        if (group.includes(blocker)) continue;
        group.push(blocker);
        spare += release(draft, blocker, old);
      }
      if (!draft.put(unit, path)) break;
    }
    spare -= draft.delay(unit);
    // Those placed later must not displace it again.
    surcharges[unit] += FOREVER;
  }
  for (let member = 0; member < placed; member++)
    surcharges[group[member]] = (surcharges[group[member]] - FOREVER) >> 1;
  if (placed === group.length && spare >= 0) return costBefore - draft.cost;
  for (let member = 0; member < placed; member++) draft.lift(group[member]);
  for (let member = 0; member < group.length; member++) draft.put(group[member], old[member]);
  return 0;
}

/** A long delay means a crowd, in which the displaced have further to go round. */
export function tollFor(delay: number): number {
  return 1 + Math.floor(delay / DELAY_PER_TOLL);
}

/** Lifts a unit, remembers its path, and returns the delay that it had. */
function release(draft: Draft, unit: number, old: Path[]): number {
  const delay = draft.delay(unit);
  old.push(draft.paths[unit] as Path);
  draft.lift(unit);
  return delay;
}
