// Delivery mode: a pool of pick-up and drop-off jobs. Every lane draws the same jobs in the same order.

import { Flood } from "../search/nearest-cell.ts";
import type { Grid } from "../world/grid.ts";
import { GONE } from "../world/instance.ts";
import { Random } from "../world/random.ts";
import type { JobPool, Units } from "../world/units.ts";

const FEWEST_OPEN_JOBS = 4;
const UNITS_PER_OPEN_JOB = 4;
/** Seeds this far apart never meet the same jobs. */
const JOBS_PER_SEED = 2 ** 20;
/** A packed crowd uses up the jobs near it, and then each unit searches most of the map. The rest wait a turn. */
const DEAL_CELLS = 2 ** 24;

export function newPool(seed: number): JobPool {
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
export function dealJobs(grid: Grid, units: Units): boolean {
  const { pool } = units;
  if (!pool) return false;
  for (const unit of pool.carriers) {
    if (units.goals[unit].length > 0) continue;
    pool.carriers.delete(unit);
    units.deliveries++;
  }
  const free = units.ids().filter((unit) => units.goals[unit].length === 0 && units.homes[unit] !== GONE);
  if (free.length === 0) return false;
  const size = Math.max(FEWEST_OPEN_JOBS, Math.ceil(units.cells.length / UNITS_PER_OPEN_JOB));
  const open = new Map(pool.open.filter((job) => job.every((cell) => !grid.walls[cell])));
  const carrying = pool.carriers.size;
  const flood = new Flood(grid);
  let budget = pool.budget ?? Infinity;
  for (const unit of free) {
    if (budget <= 0) break;
    for (let missing = size - open.size; missing > 0; missing--) drawJob(grid, pool, open);
    const pickUp = flood.from(units.cells[unit]).find((cell) => open.has(cell));
    budget -= flood.reached;
    if (pickUp !== undefined) {
      units.send(unit, [pickUp, open.get(pickUp) as number], units.homes[unit]);
      pool.carriers.add(unit);
    }
    // A unit that can reach no job drops the oldest, so that jobs in sealed places never fill the pool.
    open.delete(pickUp ?? (open.keys().next().value as number));
  }
  pool.open = [...open];
  return pool.carriers.size > carrying;
}

/** A unit that a wall has cut off from its delivery gives it up, to take another. Returns whether any did. */
export function dropJobs(units: Units, blocked: ReadonlySet<number>): boolean {
  const cutOff = units.pool?.carriers.intersection(blocked) ?? new Set<number>();
  for (const unit of cutOff) units.send(unit, [], units.homes[unit]);
  return cutOff.size > 0;
}

function drawJob(grid: Grid, pool: JobPool, open: Map<number, number>): void {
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
