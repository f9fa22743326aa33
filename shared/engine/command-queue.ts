// Commands start in the order in which they were given. Most are over at once. An order takes the planner a moment,
// and a stop that follows it must not overtake it, though a wall need not wait.
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { read } from "../world/schema.ts";
import { COMMANDS, type Command } from "./commands.ts";
import { type Order, type OrderOutcome, OrderRequest } from "./order.ts";
import type { Race } from "./race.ts";

export interface QueueOptions {
  /** Asked as a command starts. It refuses one by throwing. */
  authorize?(command: Command): void;
  onRefusal(command: Command, error: Error): void;
}

interface Entry extends PromiseWithResolvers<unknown> {
  command: Command;
}

export class CommandQueue {
  readonly #race: Race;
  readonly #options: QueueOptions;
  readonly #waiting: Entry[] = [];
  /** The order that is being worked out. */
  #order: Entry | undefined;
  #closed = false;

  constructor(race: Race, options: QueueOptions) {
    this.#race = race;
    this.#options = options;
  }

  /** Those that have yet to take effect, oldest first. */
  get pending(): Command[] {
    return [this.#order ?? [], this.#waiting].flat().map(({ command }) => command);
  }

  /** Whether `startNext` would start one. */
  get ready(): boolean {
    const [next] = this.#waiting;
    return next !== undefined && (!this.#order || COMMANDS[next.command.name].passesOrders === true);
  }

  add(command: Command): Promise<unknown> {
    const entry = { command, ...Promise.withResolvers() };
    // A game's loop need not look at any answer.
    entry.promise.catch(() => {});
    try {
      if (this.#closed) throw new InputError("the match has ended");
      if (this.#waiting.length >= LIMITS.waitingCommands) {
        throw new InputError("too many commands are waiting; try again in a moment");
      }
      const payload = read(COMMANDS[command.name].schema, command.payload, `the command "${command.name}"`);
      // One that has to wait is copied, since its caller may change its lists meanwhile.
      const waits = command.name === "order" || this.#order || this.#waiting.length > 0;
      entry.command = { ...command, payload: waits ? JSON.parse(JSON.stringify(payload)) : payload };
      this.#waiting.push(entry);
    } catch (error) {
      this.#refuse(entry, error as Error);
    }
    return entry.promise;
  }

  startNext(): void {
    const entry = this.#waiting.shift() as Entry;
    const { name, payload, by } = entry.command;
    try {
      this.#options.authorize?.(entry.command);
      const result = COMMANDS[name].run(this.#race, payload as never, by);
      if (name !== "order") entry.resolve(result);
      else {
        this.#order = entry;
        new OrderRequest(this.#race, result as Order, (outcome) => this.#conclude(entry, outcome));
      }
    } catch (error) {
      this.#refuse(entry, error as Error);
    }
  }

  close(): void {
    this.#closed = true;
    const entries = [this.#order ?? [], this.#waiting.splice(0)].flat();
    this.#order = undefined;
    for (const entry of entries) entry.reject(new InputError("the match has ended"));
  }

  #conclude(entry: Entry, outcome: OrderOutcome): void {
    this.#order = undefined;
    if (outcome === "taken") entry.resolve(undefined);
    else if (outcome === "lost") this.#waiting.unshift(entry);
    else this.#refuse(entry, outcome);
  }

  #refuse({ command, reject }: Entry, error: Error): void {
    reject(error);
    this.#options.onRefusal(command, error);
  }
}
