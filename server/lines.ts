import { LIMITS } from "../shared/world/limits.ts";

const NEWLINE = 0x0a;

/**
 * Trimmed lines. One that is too long gives undefined as soon as it passes the limit, and the rest of it is dropped.
 * Node's readline has no limit, and also breaks at U+2028.
 */
export async function* linesOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string | undefined> {
  // Only the pages that a line fills take up memory.
  const line = Buffer.allocUnsafe(LIMITS.lineBytes);
  let length = 0;
  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length;) {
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
