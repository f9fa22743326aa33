import { InputError } from "../world/input-error.ts";

const MOST_WAITING = 256;

type Finish<Result> = (conclude: () => Result) => void;

/**
 * Runs commands one after another, in the order given. An order takes the planner a moment, and a stop that follows it
 * must not overtake it. A command that finds the queue empty runs at once.
 */
export class CommandQueue {
  readonly #waiting: { start: () => void; reject: (error: Error) => void }[] = [];

  /** `command` calls `finish`, now or later, with its last part. Whatever either throws is the refusal. */
  run<Result>(command: (finish: Finish<Result>) => void): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.length >= MOST_WAITING)
        throw new InputError("too many commands are waiting; try again in a moment");
      const finish: Finish<Result> = (conclude) => {
        try {
          resolve(conclude());
        } catch (error) {
          reject(error);
        }
        this.#waiting.shift();
        this.#waiting[0]?.start();
      };
      const start = (): void => {
        try {
          command(finish);
        } catch (error) {
          finish(() => {
            throw error;
          });
        }
      };
      if (this.#waiting.push({ start, reject }) === 1) start();
    });
  }

  /** A command that needs no planner. */
  now<Result>(command: () => Result): Promise<Result> {
    return this.run((finish) => finish(command));
  }

  refuseAll(reason: string): void {
    for (const { reject } of this.#waiting.splice(0)) reject(new InputError(reason));
  }
}
