// What every reader shares: walking a file's lines, and refusals that name the file, the line and the cause.
import * as v from "valibot";
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { quoted } from "../world/quoted.ts";
import { fields, read } from "../world/schema.ts";

export interface ReadOptions {
  /** The name that refusals give the file. */
  file?: string;
}

export const FILE_KEYS = { file: v.nullish(v.string("a file's name")) };
const readOptions = fields(FILE_KEYS);

/** Checks the options of a reader that has no others, and gives the file's name. */
export function fileNameIn(options: ReadOptions, fallback: string): string {
  return read(readOptions, options, "the options argument").file ?? fallback;
}

/**
 * Hands `take` each line that is not blank, until it returns false, and adds the file and line to whatever it refuses.
 * Lines come without white space or a byte-order mark at either end. Returns the number of the last line read.
 */
export function readLines(text: string, file: string, take: (line: string, number: number) => unknown): number {
  if (typeof text !== "string") throw new InputError(`${file}: expected the file's text, as a string`);
  if (text.length > LIMITS.fileLength) throw fileTooLong(file);
  let number = 1;
  let lastRead = 1;
  let at = 0;
  for (const { 0: content, index } of text.matchAll(/\S[^\r\n]*/g)) {
    for (; at < index; at++) if (text[at] === "\r" || (text[at] === "\n" && text[at - 1] !== "\r")) number++;
    at += content.length;
    lastRead = number;
    try {
      if (take(content.trimEnd(), number) === false) break;
    } catch (error) {
      throw error instanceof InputError ? refusal(file, number, error.message) : error;
    }
  }
  return lastRead;
}

export function refusal(file: string, line: number, cause: string): InputError {
  return new InputError(`${file}:${line}: ${cause}`);
}

export function fileTooLong(file: string, limit: number = LIMITS.fileLength): InputError {
  return new InputError(`${file}: the file is too long; the limit is ${limit / 2 ** 20} MB`);
}

export function wholeNumber(word: string, what: string): number {
  if (!/^\d{1,9}(\.0+)?$/.test(word)) throw new InputError(`${what} is ${quoted(word)}; expected a whole number`);
  return Number(word);
}
