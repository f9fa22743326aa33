// The `--jsonl` mode: one request a line in, one result a line out, at once.
import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { parseJson, REQUEST_LIMITS } from "../../shared/formats/json.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { EXIT } from "./exit.ts";

/** Input that ends within this much is too short for a warm-up to pay. */
const SHORT_INPUT_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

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
    if (!process.stdout.write(answerLine(() => answer(parse(line, limits) as Request))))
      await once(process.stdout, "drain");
  }
}

async function warmUpUntilInputEnds(): Promise<void> {
  const { warmUp } = await import("../../shared/scenes/warm-up.ts");
  const search = warmUp();
  do await setImmediate();
  while (!process.stdin.readableEnded && !search.next().done);
}

function answerLine(answer: () => unknown): string {
  try {
    return `${JSON.stringify(answer())}\n`;
  } catch (error) {
    if (error instanceof InputError) return `${JSON.stringify({ status: "invalid", reason: error.message })}\n`;
    console.error(error);
    process.exitCode = EXIT.failed;
    return `${JSON.stringify({ status: "error", reason: String(error) })}\n`;
  }
}

function parse(line: string | undefined, limits: typeof REQUEST_LIMITS): unknown {
  if (line === undefined) throw new InputError(`the line is too long; the limit is ${LIMITS.lineBytes / 2 ** 20} MB`);
  if (!line.startsWith("{")) throw new InputError("each line must be a JSON object");
  return parseJson(line, { ...limits, what: "the line" });
}

/**
 * Trimmed lines. One that is too long gives undefined as soon as it passes the limit, and the rest of it is dropped.
 * Node's readline has no limit, and also breaks at U+2028.
 */
async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string | undefined> {
  // Only the pages that a line fills take up memory.
  const line = Buffer.allocUnsafe(LIMITS.lineBytes);
  let length = 0;
  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, from);
      const to = newline < 0 ? chunk.length : newline;
      if (length <= line.length) {
        chunk.copy(line, length, from, to);
        length += to - from;
        if (length > line.length) yield undefined;
        else if (newline >= 0) yield line.toString("utf8", 0, length).trim();
      }
      if (newline >= 0) length = 0;
      from = to + 1;
    }
  }
  if (length <= line.length) yield line.toString("utf8", 0, length).trim();
}
