// The options that bring a user's own strategies into the race.
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InvalidArgumentError, Option } from "commander";
import { InputError } from "../../shared/world/input-error.ts";
import type { ProgramCommands } from "../programs/program.ts";

type Named = [name: string, value: string];

export interface StrategyOptions {
  strategy?: Named[];
  program?: Named[];
}

export function strategyOption(): Option {
  const about = "a lane of your own: a JavaScript module whose default export is a strategy; may be repeated";
  return new Option("--strategy <name=file>", about).argParser(named("flow=./flow.js"));
}

export function programOption(): Option {
  const about = "a lane of your own: any program that speaks JSON Lines; may be repeated";
  return new Option("--program <name=command>", about).argParser(named('flow="python3 flow.py"'));
}

function named(example: string): (text: string, earlier?: Named[]) => Named[] {
  return (text, earlier = []) => {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (!name) throw new InvalidArgumentError(`Expected a lane's name first, as in ${example}.`);
    return [...earlier, [name, value]];
  };
}

/** Throws an `InputError` for a bad name or a missing file. */
export async function readPrograms({ strategy = [], program = [] }: StrategyOptions): Promise<ProgramCommands> {
  const { catalogWith } = await import("../game/catalog.ts");
  const { threadFile } = await import("../threads.ts");
  const { readText } = await import("./files.ts");
  const names = [...strategy, ...program].map(([name]) => name);
  catalogWith(names);
  const twice = names.find((name, at) => names.indexOf(name) < at);
  if (twice) throw new InputError(`two strategies are named "${twice}"`);
  const runner = fileURLToPath(threadFile("programs/run-module"));
  for (const [, file] of strategy) readText(file);
  const modules = strategy.map(([name, file]) => [name, [process.execPath, runner, resolve(file)]]);
  return Object.fromEntries([...modules, ...program]);
}
