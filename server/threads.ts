// Calls between the main thread and a worker. Large byte arrays and ports in a call or its answer are moved, not
// copied, so whoever passes them must not use them again.
import { extname } from "node:path";
import { MessagePort, parentPort, type Transferable, Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import { InputError } from "../shared/world/input-error.ts";
import { COPIED_BYTES } from "./tuning.ts";

/** An object on another thread: the same methods, each of which answers with a promise. */
export type Remote<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...values: infer Values) => infer Result
    ? (...values: Values) => Promise<Awaited<Result>>
    : never;
};

/** A thread's file, which is TypeScript in a checkout and JavaScript once it is installed. */
export function threadFile(name: string): URL {
  return new URL(`./${name}${extname(import.meta.url)}`, import.meta.url);
}

/** A worker whose file calls `answerCalls`. Calls start in the order in which they are made. */
export class Thread<Methods extends object, Listener extends object> {
  readonly calls: Remote<Methods>;
  /** Resolves with the reason once the thread has ended. Its unanswered calls reject with the same. */
  readonly ended: Promise<Error>;
  readonly worker: Worker;
  /** Takes the thread's own calls. */
  listener: Listener | undefined;
  #reason: Error | undefined;

  constructor(name: string, workerData?: unknown) {
    this.worker = new Worker(threadFile(name), { workerData });
    const calls = connect(this.worker, () => [this.listener]);
    this.calls = calls as Remote<Methods>;
    this.ended = new Promise((resolve) => {
      this.worker.on("error", (error: Error) => (this.#reason = error));
      this.worker.on("exit", () => {
        const reason = this.#reason ?? new Error(`the thread ${name} has ended`);
        // First, so that whoever owns the thread knows that it is gone before any caller does.
        resolve(reason);
        calls.$close(reason);
      });
    });
  }

  async end(reason?: Error): Promise<void> {
    this.#reason ??= reason;
    await this.worker.terminate();
  }
}

/** In a worker: gives each call to the first of `targets` that has the method. Returns the main thread's listener. */
export function answerCalls<Listener>(targets: () => (object | undefined)[]): Listener {
  const calls = connect(parentPort as MessagePort, targets);
  return new Proxy({}, { get: (_, name: string) => calls[name].asEvent }) as Listener;
}

type Methods = Record<string, (...values: unknown[]) => unknown>;

function connect(port: MessagePort | Worker, targets: () => (object | undefined)[]): BirpcReturn<Methods, Methods> {
  return createBirpc<Methods, Methods>(
    {},
    {
      timeout: -1,
      resolver:
        (name) =>
        (...values) =>
          (targets().find((target) => target && name in target) as Methods | undefined)?.[name](...values),
      on: (receive) => void port.on("message", receive),
      post: (message) => port.postMessage(message, [...findTransferable(message, new Set())]),
      // Cloning would turn a refusal into a plain error.
      serialize: (message) => (message.e instanceof InputError ? { ...message, refusal: true } : message),
      deserialize: (message) => (message.refusal ? { ...message, e: new InputError(message.e.message) } : message),
    },
  );
}

function findTransferable(value: unknown, found: Set<Transferable>): Set<Transferable> {
  if (value instanceof MessagePort) found.add(value);
  else if (ArrayBuffer.isView(value)) {
    const { byteLength, buffer } = value;
    if (byteLength > COPIED_BYTES && byteLength === buffer.byteLength) found.add(buffer as ArrayBuffer);
  } else if (typeof value === "object" && value !== null && typeof (value as unknown[])[0] !== "number") {
    for (const part of Object.values(value)) findTransferable(part, found);
  }
  return found;
}
