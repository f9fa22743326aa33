// JSON from outside. It is measured before it is parsed, since running out of memory in `JSON.parse` ends the process.
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { printable } from "../world/quoted.ts";

export interface JsonOptions {
  /** The subject of a refusal, such as "the line". Default "it". */
  what?: string;
  /** The most numbers, strings, lists and so on that the text may hold, at any depth. Default: no limit. */
  values?: number;
  /** The most keys that its objects may hold in all. Default: no limit. */
  keys?: number;
}

/** For JSON other than a recording, which may hold more. */
export const REQUEST_LIMITS: Required<Pick<JsonOptions, "values" | "keys">> = {
  values: LIMITS.jsonValues,
  keys: LIMITS.jsonKeys,
};

const QUOTE = 0x22;
const COMMA = 0x2c;
const ZERO = 0x30;
const NINE = 0x39;
const COLON = 0x3a;
const OPEN_LIST = 0x5b;
const BACKSLASH = 0x5c;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Throws an `InputError` for text that is not JSON, is nested too deeply or holds too much. Skips a byte-order mark. */
export function parseJson(text: string, options: JsonOptions = {}): unknown {
  const { what = "it" } = options;
  if (typeof text !== "string") throw new InputError(`${what} must be JSON, as a string`);
  const excess = findExcess(text, options);
  if (excess) throw new InputError(`${what} ${excess}`);
  try {
    return JSON.parse(text.trimStart());
  } catch (error) {
    throw error instanceof SyntaxError ? new InputError(`${what} is not JSON (${printable(error.message)})`) : error;
  }
}

/** The first limit that the text passes. An empty list or object counts as if it held one value. */
function findExcess(text: string, { values = Infinity, keys = Infinity }: JsonOptions): string | undefined {
  let depth = 0;
  let valuesSeen = 1;
  let keysSeen = 0;
  let lastString = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    // Most of a long recording is digits.
    if (code >= ZERO && code <= NINE) continue;
    if (code === COMMA) valuesSeen++;
    else if (code === QUOTE) {
      lastString = at;
      at = endOfString(text, at);
    } else if (code === CLOSE_LIST || code === CLOSE_OBJECT) depth--;
    else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++depth > LIMITS.jsonDepth) return `is nested too deeply; the limit is ${LIMITS.jsonDepth} levels`;
      valuesSeen++;
    } else if (code === COLON) {
      keysSeen += weightOfKey(text.charCodeAt(lastString + 1));
      if (keysSeen > keys) return `has too many keys; the limit is ${keys}`;
    }
    if (valuesSeen > values) return `has too many values; the limit is ${values}`;
  }
  return undefined;
}

/** A key that may be a number counts double, since V8 gives an object such as `{"34":0}` a list of 35 places. */
function weightOfKey(firstCode: number): number {
  return (firstCode >= ZERO && firstCode <= NINE) || firstCode === BACKSLASH ? 2 : 1;
}

function endOfString(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text.charCodeAt(at) !== QUOTE) at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at;
}
