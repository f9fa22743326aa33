// The `--jsonl` mode: one request a line in, one result a line out, at once.
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { parseJson, REQUEST_LIMITS } from "../../shared/formats/json.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { withId } from "../../shared/world/problem.ts";
import { linesOf } from "../lines.ts";
import { EXIT } from "./exit.ts";

/** Input that ends within this much is too short for a warm-up to pay. */
const SHORT_INPUT_BYTES = 2 ** 20;

/**
 * Answers standard input until it ends. A line that is refused gets an `invalid` result, and the stream goes on.
 * With `warmUp`, a process that looks set to live long has the solvers compiled before its first answer.
 */
export async function answerLines<Request>(
  answer: (request: Request) => unknown,
  { warmUp = false, limits = REQUEST_LIMITS } = {},
): Promise<void> {
  const input = process.stdin.pipe(new PassThrough({ highWaterMark: SHORT_INPUT_BYTES }));
  if (warmUp) await warmUpUntilInputEnds();
  for await (const line of linesOf(input)) {
    if (line === "") continue;
    let request: unknown;
    let result: string;
    try {
      request = parse(line, limits);
      result = JSON.stringify(await answer(request as Request));
    } catch (error) {
      result = JSON.stringify(withId(request, resultOfError(error)));
    }
    if (!process.stdout.write(`${result}\n`)) await once(process.stdout, "drain");
  }
}

async function warmUpUntilInputEnds(): Promise<void> {
  const { warmUp } = await import("../../shared/scenes/warm-up.ts");
  const search = warmUp();
  do await setImmediate();
  while (!process.stdin.readableEnded && !search.next().done);
}

function resultOfError(error: unknown): object {
  if (error instanceof InputError) return { status: "invalid", reason: error.message };
  console.error(error);
  process.exitCode = EXIT.failed;
  return { status: "error", reason: String(error) };
}

function parse(line: string | undefined, limits: typeof REQUEST_LIMITS): unknown {
  if (line === undefined) throw new InputError(`the line is too long; the limit is ${LIMITS.lineBytes / 2 ** 20} MB`);
  if (!line.startsWith("{")) throw new InputError("each line must be a JSON object");
  return parseJson(line, { ...limits, what: "the line" });
}
