// Turns the selection into a problem for the search inspector.
import { GONE } from "../../shared/world/instance.ts";
import type { Problem } from "../../shared/world/problem.ts";
import { MAX_INSPECTED_UNITS } from "../inspector/view.ts";
import { tryOrNotify } from "../state/notices.ts";
import { fetchReplay } from "../state/replay.ts";
import { inspection, selection } from "../state/view.ts";
import { snapshot } from "../state/viewport.ts";

/** Without a selection it takes all units. Those that have arrived are taken from where the round began. */
export async function inspect(): Promise<void> {
  await tryOrNotify("inspect the search", async () => {
    const problem = fromHere() ?? (await fromStart());
    if (problem.units.length === 0) throw new Error("these units have no order; give them one first");
    if (problem.units.length > MAX_INSPECTED_UNITS) throw new Error(`select at most ${MAX_INSPECTED_UNITS} units`);
    inspection.value = problem;
  });
}

function isChosen(unit: number): boolean {
  return selection.value.size === 0 || selection.value.has(unit);
}

function fromHere(): Problem | undefined {
  if (!snapshot.value) return undefined;
  const { grid, lanes, periods } = snapshot.value;
  const { cells, goals, homes } = lanes[0];
  const chosen = [...cells.keys()].filter((unit) => cells[unit] !== GONE && isChosen(unit));
  const underWay = chosen.filter((unit) => goals[unit].length > 0);
  if (underWay.length === 0) return undefined;
  // A problem has one rule of arrival, so units that stay are left out beside units that vanish.
  const vanish = underWay.some((unit) => homes[unit] === GONE);
  const units = (vanish ? underWay : chosen).map((unit) => ({
    start: grid.point(cells[unit]),
    goal: grid.point(goals[unit][0] ?? homes[unit]),
    period: periods[unit],
  }));
  return { map: grid.toRows(), units, moves: grid.moves, arrival: vanish ? "vanish" : "stay" };
}

async function fromStart(): Promise<Problem> {
  const { ids, ...problem } = (await fetchReplay()).problem();
  const chosen = problem.units.filter((_, index) => isChosen(ids[index]));
  const moving = chosen.filter(({ start, goal }) => start.join() !== goal.join());
  return { ...problem, units: problem.arrival === "vanish" || moving.length === 0 ? moving : chosen };
}
