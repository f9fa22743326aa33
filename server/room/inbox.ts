// Starts a room's commands in the order in which they came, each in a pass of the event loop of its own.
import { nextPass } from "../next-pass.ts";

export class Inbox {
  #last: Promise<unknown> = Promise.resolve();

  run<Result>(command: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#last.then(nextPass).then(command);
    this.#last = result.catch(() => {});
    return result;
  }
}
