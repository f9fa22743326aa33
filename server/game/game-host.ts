// A room's handle on its game, which runs on the main thread while it is small and on a thread of its own otherwise.
import type { Command } from "../../shared/engine/commands.ts";
import type { Watch } from "../../shared/protocol/commands.ts";
import { InputError } from "../../shared/world/input-error.ts";
import type { Tenant } from "../planner/pool.ts";
import type { Services } from "../services.ts";
import type { RoomData } from "../store/save-format.ts";
import type { WriteOutcome } from "../store/store.ts";
import type { Remote } from "../threads.ts";
import { type Controls, Game, type GameListener } from "./game.ts";
import type { GameThread, Prepared } from "./game-threads.ts";
import type { Opening } from "./source.ts";

/** A game that has been told to stop has this long to finish what it is doing, and to be saved. */
const STOPPING_MS = 20_000;

interface Running {
  game: Game | Remote<Game>;
  tenant: Tenant;
  thread?: GameThread;
}

export class GameHost {
  readonly #services: Services;
  readonly #listener: GameListener;
  readonly #controls: Controls & { watches: Map<string, Watch> };
  #running: Running | undefined;
  /** Counts loads and resets. */
  #matches = 0;
  #closed = false;

  constructor(services: Services, listener: GameListener) {
    this.#services = services;
    this.#listener = listener;
    const strategies = Object.keys(services.programs);
    this.#controls = { names: new Map(), turnMs: undefined, watches: new Map(), strategies };
  }

  /** Replaces the match. Resolves once the listener has had the new one's first update, or its error. */
  play(prepared: Prepared): Promise<void> {
    this.#matches++;
    return this.#run(prepared);
  }

  async reset(): Promise<void> {
    const { game, tenant } = this.#current;
    this.#matches++;
    await game.reset(this.#services.planners.connect(tenant));
  }

  /** Resolves once the game has the command, so that the next cannot overtake it. Its answer may come later. */
  async command(command: Command): Promise<{ answer: Promise<unknown> }> {
    const { game } = this.#current;
    if (game instanceof Game && !game.staysSmall(command)) await this.#moveToThread(game);
    return { answer: this.#current.game.command(command) };
  }

  async step(): Promise<void> {
    await this.#current.game.step();
  }

  /** Resolves once the listener has had an update with all that is new. */
  control(changes: Partial<Pick<Controls, "names" | "turnMs">>): Promise<void> {
    Object.assign(this.#controls, changes);
    return this.#tell((game) => game.control(changes));
  }

  watch(client: string, watch: Watch | undefined): Promise<void> {
    if (watch) this.#controls.watches.set(client, watch);
    else if (!this.#controls.watches.delete(client)) return Promise.resolve();
    return this.#tell((game) => game.control({ watches: new Map([[client, watch ?? {}]]) }));
  }

  /** Asks for an update that has the whole board. */
  describeBoard(): void {
    void this.#tell((game) => game.publish({ withBoard: true }));
  }

  async recording(limitMb: number): Promise<Uint8Array> {
    return this.#current.game.recording(limitMb);
  }

  async prepareSave(room: RoomData): Promise<ReturnType<Game["prepareSave"]>> {
    return this.#current.game.prepareSave(room);
  }

  confirmSave(outcome: WriteOutcome): void {
    void this.#tell((game) => game.confirmSave(outcome));
  }

  /** Stops play for good. The game can be saved until the host is disposed of. */
  stop(): void {
    this.#closed = true;
    void this.#stopGame();
  }

  [Symbol.dispose](): void {
    this.#closed = true;
    this.#retire();
  }

  get #current(): Running {
    if (!this.#running) throw new InputError("the match has ended");
    return this.#running;
  }

  async #moveToThread(game: Game): Promise<void> {
    const matches = this.#matches;
    await game.commandsDone();
    const thread = await this.#services.games.take();
    if (matches === this.#matches) return this.#run({ thread, opening: game.handOver() });
    void thread.end();
    throw new InputError("the match has ended");
  }

  async #run({ opening, thread }: Prepared): Promise<void> {
    if (this.#closed) {
      void thread?.end();
      throw new InputError("the match has ended");
    }
    this.#retire();
    const { planners } = this.#services;
    const listener = this.#listener;
    const tenant: Tenant = {
      onLost: () => void this.#tell((game) => game.reconnect(planners.connect(tenant))),
      onError: listener.onError,
    };
    const planner = planners.connect(tenant);
    try {
      if (thread) {
        this.#running = { game: thread.calls, tenant, thread };
        thread.listener = listener;
        void thread.ended.then((error) => thread.listener?.onError(error));
        await thread.calls.play(planner, this.#controls, opening && JSON.stringify(opening));
      } else this.#running = { game: new Game(opening as Opening, planner, this.#controls, listener), tenant };
    } catch (error) {
      planners.disconnect(tenant);
      planner.close();
      listener.onError(error);
      throw error;
    }
  }

  #retire(): void {
    if (!this.#running) return;
    const { tenant, thread } = this.#running;
    this.#services.planners.disconnect(tenant);
    if (thread) thread.listener = undefined;
    // Calls that are under way get their answers first.
    void this.#stopGame().then(() => thread?.end(new InputError("the match has ended")));
    this.#running = undefined;
  }

  #stopGame(): Promise<void> {
    const thread = this.#running?.thread;
    if (thread) setTimeout(() => thread.end(new Error("a game did not stop in time")), STOPPING_MS).unref();
    return this.#tell((game) => game.close());
  }

  /** For calls that fail only if the game has, which the listener is told of. */
  async #tell(call: (game: Running["game"]) => unknown): Promise<void> {
    const running = this.#running;
    try {
      if (running) await call(running.game);
    } catch (error) {
      if (running === this.#running) this.#listener.onError(error);
    }
  }
}
