// Delivery mode: a pool of pick-up and drop-off jobs. Every lane draws the same jobs in the same order.

import type { PoolState } from "../compare/state.ts";
import { Flood } from "../search/nearest-cell.ts";
import type { Grid } from "../world/grid.ts";
import { GONE } from "../world/instance.ts";
import { Random } from "../world/random.ts";
import type { Units } from "../world/units.ts";

const FEWEST_OPEN_JOBS = 4;
const UNITS_PER_OPEN_JOB = 4;
/** Seeds this far apart never meet the same jobs. */
const JOBS_PER_SEED = 2 ** 20;
/** A packed crowd uses up the jobs near it, and then each unit searches most of the map. The rest wait a turn. */
const DEAL_CELLS = 2 ** 24;

export interface Pool extends Omit<PoolState, "carriers"> {
  carriers: Set<number>;
}

export function newPool(seed: number): Pool {
  return {
    drawn: (Math.floor(Math.abs(seed)) % 1024) * JOBS_PER_SEED,
    open: [],
    carriers: new Set(),
    budget: DEAL_CELLS,
  };
}

/**
 * Counts the jobs that have been finished, and gives each free unit the open job whose pick-up is the shortest walk
 * away. Returns whether any unit took one.
 */
export function dealJobs(grid: Grid, troop: Units): boolean {
  const { pool } = troop;
  if (!pool) return false;
  for (const unit of pool.carriers) {
    if (troop.goals[unit].length > 0) continue;
    pool.carriers.delete(unit);
    troop.deliveries++;
  }
  const free = troop.ids().filter((unit) => troop.goals[unit].length === 0 && troop.homes[unit] !== GONE);
  if (free.length === 0) return false;
  const size = Math.max(FEWEST_OPEN_JOBS, Math.ceil(troop.cells.length / UNITS_PER_OPEN_JOB));
  const open = new Map(pool.open.filter((job) => job.every((cell) => !grid.walls[cell])));
  const carrying = pool.carriers.size;
  const flood = new Flood(grid);
  let budget = pool.budget ?? Infinity;
  for (const unit of free) {
    if (budget <= 0) break;
    for (let missing = size - open.size; missing > 0; missing--) drawJob(grid, pool, open);
    const pickUp = flood.from(troop.cells[unit]).find((cell) => open.has(cell));
    budget -= flood.reached;
    if (pickUp !== undefined) {
      troop.send(unit, [pickUp, open.get(pickUp) as number], troop.homes[unit]);
      pool.carriers.add(unit);
    }
    // A unit that can reach no job drops the oldest, so that jobs in sealed places never fill the pool.
    open.delete(pickUp ?? (open.keys().next().value as number));
  }
  pool.open = [...open];
  return pool.carriers.size > carrying;
}

function drawJob(grid: Grid, pool: Pool, open: Map<number, number>): void {
  const random = new Random(pool.drawn++);
  const floorCell = (): number => {
    for (let tries = 0; tries < 256; tries++) {
      const cell = random.below(grid.size);
      if (!grid.walls[cell]) return cell;
    }
    return grid.walls.indexOf(0, random.below(grid.size));
  };
  const [pickUp, dropOff] = [floorCell(), floorCell()];
  if (pickUp >= 0 && dropOff >= 0 && pickUp !== dropOff) open.set(pickUp, dropOff);
}
