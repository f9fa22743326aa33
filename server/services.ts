import type { Logger } from "pino";
import type { GameThreads } from "./game/game-threads.ts";
import type { Metrics } from "./metrics.ts";
import type { PlannerPool } from "./planner/pool.ts";
import type { ProgramCommands } from "./programs/program.ts";
import type { ServerSettings } from "./settings.ts";
import type { Store } from "./store/store.ts";

/** What all of a process's rooms share. */
export interface Services {
  settings: ServerSettings;
  log: Logger;
  metrics: Metrics;
  planners: PlannerPool;
  games: GameThreads;
  store: Store;
  /** The strategies that the server was started with. */
  programs: ProgramCommands;
}
