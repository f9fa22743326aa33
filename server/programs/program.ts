// A user's strategy as a process of its own, so that one that hangs, crashes or fills the memory fails its lane alone.
// It gets a line of JSON for each setup and each view, and gives a line of JSON for each view.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { parseJson, REQUEST_LIMITS } from "../../shared/formats/json.ts";
import {
  type StrategyAnswer,
  StrategyFailure,
  type UserStrategies,
  type UserStrategy,
} from "../../shared/strategies/user-strategy.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { quoted } from "../../shared/world/quoted.ts";
import { linesOf } from "../lines.ts";

/** A program has the match's time limit for each answer, but at least this, since it also has to start. */
const LEAST_LIMIT_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** By lane: a line for the shell, or a program with its arguments. */
export type ProgramCommands = Readonly<Record<string, string | readonly string[]>>;

/** The programs of one match at a time. Each starts when it is first needed, and again in the round after it fails. */
export class Programs {
  readonly strategies: UserStrategies;
  readonly #running = new Map<string, Program>();

  constructor(commands: ProgramCommands) {
    const strategyOf =
      (name: string): UserStrategy =>
      (setup) => {
        if (this.#running.get(name)?.ended) this.#running.delete(name);
        const program = this.#running.getOrInsertComputed(name, () => new Program(commands[name]));
        const limitMs = Math.min(Math.max(setup.timeLimitMs, LEAST_LIMIT_MS), LONGEST_TIMER_MS);
        program.tell(setup);
        return (view) => program.ask(view, limitMs);
      };
    this.strategies = Object.fromEntries(Object.keys(commands).map((name) => [name, strategyOf(name)]));
  }

  keepOnly(names: readonly string[]): void {
    for (const [name, program] of this.#running) if (!names.includes(name)) program.end("was stopped");
  }

  [Symbol.dispose](): void {
    this.keepOnly([]);
  }
}

/** Those of this thread that have yet to end. */
const alive = new Set<Program>();
process.on("exit", () => {
  for (const program of alive) program.end("was stopped");
});

class Program {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #lines: AsyncGenerator<string | undefined>;
  /** Resolves once the process has gone, with how. */
  readonly #exit: Promise<string>;
  #failure: StrategyFailure | undefined;
  #interrupt: ((failure: StrategyFailure) => void) | undefined;

  constructor(command: ProgramCommands[string]) {
    const [file, ...words] = typeof command === "string" ? [command] : command;
    const shell = typeof command === "string";
    // In a group of its own, so that ending it also ends whatever its shell has started.
    this.#child = spawn(file, words, {
      shell,
      detached: process.platform !== "win32",
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.#child.stdin.on("error", () => {});
    this.#lines = linesOf(this.#child.stdout);
    this.#exit = new Promise((resolve) => {
      this.#child.on("error", ({ message }) => resolve(`could not be started: ${message}`));
      this.#child.on("exit", (code, signal) => resolve(`ended with ${signal ?? `exit code ${code}`} and no answer`));
    });
    alive.add(this);
  }

  get ended(): boolean {
    return this.#failure !== undefined;
  }

  tell(message: object): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** Rejects with a `StrategyFailure`, and then the program has ended. */
  async ask(view: object, limitMs: number): Promise<StrategyAnswer> {
    if (this.#failure) throw this.#failure;
    using _ = setTimeout(() => this.end(`gave no answer within ${limitMs / 1000} s`), limitMs);
    this.tell(view);
    const { promise, resolve, reject } = Promise.withResolvers<StrategyAnswer>();
    this.#interrupt = reject;
    this.#read().then(resolve, (error) => this.end(error.message));
    return await promise;
  }

  end(cause: string): void {
    if (this.#failure) return;
    this.#failure = new StrategyFailure(cause);
    this.#interrupt?.(this.#failure);
    alive.delete(this);
    const { pid, stdin, stdout } = this.#child;
    stdin.destroy();
    stdout.destroy();
    try {
      if (pid !== undefined) process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch {
      // It has gone already.
    }
  }

  async #read(): Promise<StrategyAnswer> {
    for (;;) {
      const { done, value: line } = await this.#lines.next();
      if (done) throw new StrategyFailure(await this.#exit);
      if (line === undefined) throw new StrategyFailure(`answered a line of over ${LIMITS.lineBytes / 2 ** 20} MB`);
      if (line === "") continue;
      const answer = parseAnswer(line);
      if (typeof answer?.error === "string") throw new StrategyFailure(answer.error);
      return answer as StrategyAnswer;
    }
  }
}

function parseAnswer(line: string): { error?: unknown } | null {
  try {
    return parseJson(line, REQUEST_LIMITS) as object;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new StrategyFailure(`printed ${quoted(line)}; expected JSON, and all else on standard error`);
  }
}
