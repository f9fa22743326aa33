// A user's strategy as a process of its own, so that one that hangs, crashes or fills the memory fails its lane alone.
// It gets a line of JSON for each setup and each view, and gives a line of JSON for each view.
import { type ChildProcess, type ChildProcessByStdio, type StdioOptions, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { parseJson, REQUEST_LIMITS } from "../../shared/formats/json.ts";
import {
  type StrategyAnswer,
  StrategyFailure,
  type StrategyView,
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
        // After a stray line, each later answer would be that of an earlier view.
        const onFailure = (): void => program.end("has failed");
        return Object.assign((view: StrategyView) => program.ask(view, limitMs), { onFailure });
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

/**
 * Runs its arguments beside a guard, which ends their process group once the pipe at descriptor 3 closes. That happens
 * however this process or thread ends, so no program outlives it. Windows does the same by itself, through a job object.
 */
const GUARDED = '(read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

function start(command: ProgramCommands[string]): ChildProcess {
  const isLine = typeof command === "string";
  const stdio: StdioOptions = ["pipe", "pipe", "inherit"];
  if (process.platform === "win32")
    return isLine ? spawn(command, { shell: true, stdio }) : spawn(command[0], command.slice(1), { stdio });
  const words = isLine ? ["/bin/sh", "-c", command] : command;
  return spawn("/bin/sh", ["-c", GUARDED, "sh", ...words], { detached: true, stdio: [...stdio, "pipe"] });
}

class Program {
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #lines: AsyncGenerator<string | undefined>;
  /** Resolves once the process has gone, with how. */
  readonly #exit: Promise<string>;
  #failure: StrategyFailure | undefined;
  #interrupt: ((failure: StrategyFailure) => void) | undefined;

  constructor(command: ProgramCommands[string]) {
    this.#child = start(command) as ChildProcessByStdio<Writable, Readable, null>;
    this.#child.stdin.on("error", () => {});
    this.#lines = linesOf(this.#child.stdout);
    this.#exit = new Promise((resolve) => {
      this.#child.on("error", ({ message }) => resolve(`could not be started: ${message}`));
      this.#child.on("exit", (code, signal) => resolve(`ended with ${signal ?? `exit code ${code}`} and no answer`));
    });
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
    this.#child.kill("SIGKILL");
    for (const pipe of this.#child.stdio) pipe?.destroy();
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
