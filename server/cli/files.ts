// Files in and out, with refusals that name the file.
import { accessSync, closeSync, constants, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { getSystemErrorMessage } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parseJson, REQUEST_LIMITS } from "../../shared/formats/json.ts";
import { fileTooLong } from "../../shared/formats/lines.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { LIMITS } from "../../shared/world/limits.ts";

type FilesByOption = Record<string, string | undefined>;

/** Reads UTF-8, or the UTF-16 that a byte-order mark names. */
export function readText(file: string, limit: number = LIMITS.fileLength): string {
  return naming(file, () => {
    if (statSync(file).size > limit) throw fileTooLong(file, limit);
    return legacyHookDecode(readFileSync(file));
  });
}

export function readJson(file: string): unknown {
  return parseJson(readText(file), { ...REQUEST_LIMITS, what: `${file}: it` });
}

/** Writes to standard output if the file is `-`. */
export function writeText(file: string, text: string): void {
  if (file === "-") process.stdout.write(text);
  else naming(file, () => writeFileSync(file, text));
}

/** Writes each file that was asked for. One that is refused does not stop the others, and is reported after them. */
export function writeFiles(...outputs: [file: string | undefined, text: () => string][]): void {
  const refusals: string[] = [];
  for (const [file, text] of outputs) {
    if (!file) continue;
    try {
      writeText(file, text());
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(`${file} was not written: ${error.message}`);
    }
  }
  if (refusals.length > 0) throw new InputError(refusals.join("; "));
}

/**
 * Refuses, before a command's work begins, an output that cannot be written or that would overwrite another of the
 * command's files. Both sets of files are keyed by their options.
 */
export function checkOutputs(outputs: FilesByOption, inputs: FilesByOption = {}): void {
  const options = new Map<string, string>();
  for (const [option, file] of Object.entries(inputs)) if (file) options.set(identityOf(file), option);
  for (const [option, file] of Object.entries(outputs)) {
    if (!file || file === "-") continue;
    // A device or a pipe loses nothing, and opening a pipe would wait for its reader.
    const stats = naming(file, () => statSync(file, { throwIfNoEntry: false }));
    if (stats && !stats.isFile() && !stats.isDirectory()) continue;
    const rival = options.get(identityOf(file));
    if (rival) throw new InputError(`${option} would overwrite ${file}, which is also given as ${rival}`);
    options.set(identityOf(file), option);
    naming(file, () => (stats ? closeSync(openSync(file, "a")) : accessSync(dirname(file), constants.W_OK)));
  }
}

/** The same for every name of a file: through links, and on a disk that ignores case. */
function identityOf(file: string): string {
  const stats = naming(file, () => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return stats ? `${stats.dev}:${stats.ino}` : resolve(file);
}

function naming<Result>(file: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { errno } = error as NodeJS.ErrnoException;
    throw errno ? new InputError(`${file}: ${getSystemErrorMessage(errno)}`) : error;
  }
}
