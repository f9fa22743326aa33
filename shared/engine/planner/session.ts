// What a planner keeps for one simulation: the board, and each lane's paths, tables and strategy.

import { Distances } from "../../search/distances.ts";
import type { LaneContext, Strategy } from "../../strategies/strategy.ts";
import { StrategyFailure } from "../../strategies/user-strategy.ts";
import type { Grid } from "../../world/grid.ts";
import type { Catalog } from "../catalog.ts";
import type { Settings } from "../state.ts";
import { SESSION } from "../tuning.ts";
import type { Job } from "./jobs.ts";
import { type LaneSnapshot, LaneSync, type LaneUpdate } from "./lane-sync.ts";
import { SEARCHES, type Work, type Workspace } from "./searches.ts";

/** A lane's workspace has a board of its own, which stands still while one of the lane's jobs searches it. */
interface LaneWorkspace extends Workspace {
  /** The revision of the session's board that its own is a copy of. */
  revision: number;
  jobs: number;
}

export class PlannerSession {
  readonly grid: Grid;
  readonly #catalog: Catalog;
  readonly #synced = new Map<string, LaneSync>();
  readonly #workspaces = new Map<string, LaneWorkspace>();
  /** For the jobs that are no lane's own planning. */
  readonly #distances: Distances;
  #settings: Settings;

  constructor(grid: Grid, settings: Settings, catalog: Catalog) {
    this.grid = grid;
    this.#distances = new Distances(grid);
    this.#settings = settings;
    this.#catalog = catalog;
  }

  /** Forgets all other lanes. Those that depend on sight or weights start afresh under new ones. */
  configure(settings: Settings, lanes: readonly string[]): void {
    const theirs = ({ sight, weights }: Settings): string => JSON.stringify([sight, weights]);
    const adjusted = theirs(settings) !== theirs(this.#settings);
    for (const name of this.#synced.keys()) {
      if (!lanes.includes(name)) this.#synced.delete(name);
      if (!lanes.includes(name) || (adjusted && this.#catalog.lanes[name]?.adjustable)) this.#workspaces.delete(name);
    }
    this.#settings = settings;
  }

  /** Takes a job as it is asked for. `shareBytes` is the simulation's share of the memory, which its units may pass. */
  begin(job: Job, update: LaneUpdate | undefined, shareBytes: number): Work {
    const lane = update && this.#synced.getOrInsertComputed(update.name, () => new LaneSync()).apply(update);
    const isOwn = job.kind === "plan" || job.kind === "step" || job.kind === "order";
    const own = lane && isOwn ? this.#workspaceOf(lane.name) : undefined;
    const workspace = own ?? this.#newWorkspace("live", this.grid, this.#distances);
    const { context } = workspace;
    context.memoryBytes = Math.min(Math.max(shareBytes, SESSION.leastSearchBytes), SESSION.mostSearchBytes);
    if (lane) {
      const units = lane.units.cells.length;
      own?.context.distances.trim(units, shareBytes / 2 / this.#workspaces.size);
      this.#distances.trim(units);
    }
    if (own) own.jobs++;
    const work = {
      effort: context.effort,
      billed: true,
      ms: 0,
      limitMs: job.limitMs ?? Infinity,
      release: () => own && own.jobs--,
    } as Work;
    const scope = { ...workspace, work, lane: lane as LaneSnapshot, settings: this.#settings };
    const searches = { ...SEARCHES, ...this.#catalog.extras?.searches };
    work.search = (searches[job.kind] ?? lacksExtras)(job as never, { ...scope, scoreDistances: this.#distances });
    return work;
  }

  #workspaceOf(name: string): LaneWorkspace {
    const { grid } = this;
    const fresh = (): LaneWorkspace => {
      const copy = grid.clone();
      return { ...this.#newWorkspace(name, copy, new Distances(copy)), revision: grid.revision, jobs: 0 };
    };
    const workspace = this.#workspaces.getOrInsertComputed(name, fresh);
    if (workspace.revision === grid.revision) return workspace;
    // Such as a repair while an order is being worked out on the board before the edit. Neither waits for the other.
    if (workspace.jobs > 0) return fresh();
    const copy = workspace.context.grid;
    copy.edit(grid.editSince(workspace.revision, copy));
    workspace.revision = grid.revision;
    return workspace;
  }

  #newWorkspace(name: string, grid: Grid, distances: Distances): Workspace {
    const effort = { expansions: 0, replans: 0 };
    const memory = { distances, squadMemo: {}, warmTable: {}, memoryBytes: SESSION.mostSearchBytes };
    const context: LaneContext = { ...this.#settings, ...memory, grid, effort };
    let plan: ReturnType<Strategy["start"]> | undefined;
    // Started by the first search, so that what it costs or throws is that job's.
    return { context, strategy: () => (plan ??= this.#strategy(name).start(context)) };
  }

  #strategy(name: string): Strategy {
    if (name in this.#catalog.lanes) return this.#catalog.lanes[name];
    throw new StrategyFailure(`the planner has not been given the strategy "${name}"`);
  }
}

// biome-ignore lint/correctness/useYield: it fails as a search does, and not as a message is taken
function* lacksExtras(): Generator<never> {
  throw new Error("the planner has not been given the extras that its simulation has");
}
