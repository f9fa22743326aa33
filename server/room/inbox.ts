// Runs a room's commands in the order in which they came.
import { InputError } from "../../shared/world/input-error.ts";
import { nextPass } from "../next-pass.ts";

const MOST_BEHIND_ORDERS = 256;

/** An `order` takes the planner a while. A command for `units` must not overtake it, and any `other` need not wait. */
export type Sequence = "order" | "units" | "other";

export class Inbox {
  #last: Promise<unknown> = Promise.resolve();
  #lastBehindOrder: Promise<unknown> = Promise.resolve();
  /** The order that is being worked out, and the commands that wait for it. */
  #pending = 0;
  #match = 0;

  run<Result>(sequence: Sequence, command: () => Result | Promise<Result>): Promise<Result> {
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    const start = async (): Promise<void> => {
      if (sequence === "other" || (sequence === "units" && this.#pending === 0)) resolve(await command());
      else if (this.#pending < MOST_BEHIND_ORDERS)
        this.#lastBehindOrder = this.#behindOrders(command).then(resolve, reject);
      else throw new InputError("too many commands are waiting; try again in a moment");
    };
    this.#last = this.#last.then(nextPass).then(start).catch(reject);
    return promise;
  }

  /** Refuses the commands that are waiting for an order, since their units are no more. */
  endMatch(): void {
    this.#match++;
  }

  async #behindOrders<Result>(command: () => Result | Promise<Result>): Promise<Result> {
    const [ahead, match] = [this.#lastBehindOrder, this.#match];
    try {
      if (this.#pending++ > 0) await ahead.then(nextPass);
      if (match !== this.#match) throw new InputError("the match has ended");
      return await command();
    } finally {
      this.#pending--;
    }
  }
}
