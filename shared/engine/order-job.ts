import { homesBesides } from "./commands.ts";
import type { Lane } from "./lane.ts";
import { type Job, PRIORITY } from "./planner/jobs.ts";

/** How long an order waits to learn that it is impossible. After that it is taken, and planned for like any other. */
const ORDER_LIMIT_MS = 250;
/** Counting a larger squad's queueing takes too long for its order to wait, so it first gets goals without. */
const PROMPT_SQUAD = 24;

/** The job that chooses an order's goals, for the live lane as it stands. */
export function orderJob(live: Lane, units: readonly number[], target: number, queued: boolean): Job<"order"> {
  const { troop } = live;
  const present = live.situation("order", { withRoutes: !queued });
  // The order begins a round, in which nobody has been parked yet.
  const situation = { ...present, units: present.units.map((unit) => ({ ...unit, parkedFor: 0 })) };
  const places = new Map(situation.ids.map((unit, index) => [unit, index]));
  const onBoard = units.filter((unit) => places.has(unit));
  return {
    kind: "order",
    situation,
    ordered: onBoard.map((unit) => places.get(unit) as number),
    target,
    homes: homesBesides(troop, onBoard),
    queuedFrom: queued ? onBoard.map((unit) => troop.goals[unit].at(-1) ?? troop.cells[unit]) : undefined,
    hasty: onBoard.length > PROMPT_SQUAD,
    priority: PRIORITY.LIVE,
    limitMs: ORDER_LIMIT_MS,
  };
}
