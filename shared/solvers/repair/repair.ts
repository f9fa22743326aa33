// Incremental repair: keeps every path that is still legal, and replans the rest around them. It is complete, since
// the set that it replans widens until it holds every unit, and it promises nothing about cost.
import { UNREACHABLE } from "../../search/distances.ts";
import type { Search } from "../../search/search.ts";
import type { Path } from "../../world/instance.ts";
import { Attempt } from "../attempt.ts";
import { findFirstPlan } from "../lacam/lacam.ts";
import { countTurns, Draft, roomFor } from "../lns/draft.ts";
import { exchange, tollFor } from "../lns/exchange.ts";
import { place } from "../lns/placement.ts";
import { isWalkable, leadsThrough, unitsNear, unitsSetBack } from "./damage.ts";
import { leaveTable, takeTable, type WarmTable } from "./warm-table.ts";

/** After this many failed groups, the next is everyone. */
const MOST_ROUNDS = 6;
/** Units are waiting, so placement hurries far sooner than it does in refinement. */
const HURRY_AT = 10_000;
const EVICTIONS_EACH = 2;
/** Past this much work, and this much more for each turn of the whole plan, it is quicker to plan everyone afresh. */
const MOST_WORK = 40_000;
const MOST_WORK_PER_TURN = 2;
/** What polishing may take, besides sending units through a new gap. */
const POLISH_WORK = 3000;
const POLISH_TRIES = 2;

/**
 * Offers a plan that differs little from an earlier one, or refutes the attempt. `previous[unit]` is what is left of
 * the unit's old path, from its present cell, and comes back as the very same object unless the unit is replanned.
 * `opened` lists the cells whose walls have just been removed.
 */
export function* repair(
  attempt: Attempt,
  previous: readonly (Path | undefined)[],
  opened: readonly number[],
  warm: WarmTable = {},
): Search {
  const { grid, units } = attempt.instance;
  if (!Draft.fits(attempt, previous)) return yield* findFirstPlan(attempt);
  const walkable = units.map((unit, id) => {
    const path = previous[id];
    return path && isWalkable(grid, unit, path) ? path : undefined;
  });
  const draft = new Draft(attempt, (yield* takeTable(warm, attempt, walkable)) ?? roomFor(grid, previous));
  const touched: number[] = [];
  for (let unit = draft.paths.indexOf(undefined); unit >= 0; unit = draft.paths.indexOf(undefined, unit + 1)) {
    if (draft.due()) yield;
    const path = walkable[unit];
    if (path && draft.put(unit, path)) continue;
    touched.push(unit);
    const { start, goal } = units[unit];
    if (start === goal) continue;
    const field = attempt.distances.to(goal, start);
    while (!field.prepare(start)) yield;
    if (field.from(start) === UNREACHABLE) {
      yield* planApart(draft, [unit]);
      return;
    }
    // Asked now, while the field is at hand: there may not be room for everyone's.
    draft.soloCost(unit);
  }
  // Nearest first: a unit that parks early is cheap to walk around, and dear to keep waiting.
  touched.sort((a, b) => draft.soloCost(a) - draft.soloCost(b));
  if (!(yield* mend(draft, touched))) return;
  draft.offer();
  yield* polishAround(draft, previous, opened);
  leaveTable(warm, draft);
}

/**
 * Gives every lifted unit a path. Units that evictions cannot sort out are planned jointly, in ever larger groups.
 * Returns false if the draft is of no more use: the attempt is refuted, or everyone has been planned afresh.
 */
function* mend(draft: Draft, touched: readonly number[]): Search<boolean> {
  const group = new Set<number>();
  let queue = touched.slice();
  const turns = touched.reduce((sum, unit) => sum + draft.soloCost(unit), countTurns(draft.paths));
  const until = draft.work + MOST_WORK + MOST_WORK_PER_TURN * turns;
  for (let round = 0; ; round++) {
    const patience = { hurryAt: HURRY_AT, giveUpAt: until - draft.work, evictionsEach: EVICTIONS_EACH };
    if (yield* place(draft, queue, patience)) return true;
    for (const unit of queue) group.add(unit);
    if (round === MOST_ROUNDS || draft.work >= until) {
      yield* findFirstPlan(draft.attempt);
      return false;
    }
    const members = [...group];
    const paths = yield* planApart(draft, members);
    if (!paths) return false;
    for (const unit of members) draft.lift(unit);
    queue = [];
    for (const [member, unit] of members.entries()) {
      queue.push(...draft.clearWay(unit, paths[member]));
      if (!draft.put(unit, paths[member])) queue.push(unit);
      if (draft.due()) yield;
    }
  }
}

/** A plan for some units as if they were alone. If they have none, neither has the whole. */
function* planApart({ attempt, units }: Draft, members: readonly number[]): Search<readonly Path[] | undefined> {
  const part = new Attempt({ grid: attempt.instance.grid, units: members.map((unit) => units[unit]) }, attempt);
  yield* findFirstPlan(part);
  attempt.expansions += part.expansions;
  if (part.refutation) {
    const culprits = part.refutation.units.map((member) => members[member]);
    attempt.refute(part.refutation.reason, culprits);
  }
  return part.paths;
}

/** Sends units through any new gap that shortens their way, and then spends a little on the others that may gain. */
function* polishAround(draft: Draft, previous: readonly (Path | undefined)[], opened: readonly number[]): Search {
  const { instance, distances } = draft.attempt;
  const setBack = unitsSetBack(draft, previous);
  const near = unitsNear(draft, opened);
  const doors = new Set(opened);
  for (const unit of near) {
    if (leadsThrough(instance.grid, distances, instance.units[unit], doors)) yield* polish(draft, unit);
    if (draft.due()) yield;
  }
  draft.offer();
  const until = draft.work + POLISH_WORK;
  for (const unit of setBack.concat(near)) {
    if (draft.work > until) break;
    yield* polish(draft, unit);
    if (draft.due()) yield;
  }
  draft.offer();
}

/** Tries for a delayed unit to arrive sooner, by displacing others if that lowers the total. */
function* polish(draft: Draft, unit: number): Search {
  for (let tries = 0; tries < POLISH_TRIES && draft.delay(unit) > 0; tries++) {
    const group = [unit];
    yield* exchange(draft, group, { toll: tollFor(draft.delay(unit)), leastGain: 1 });
    // With nobody displaced, another try would find the same.
    if (group.length === 1) return;
  }
}
