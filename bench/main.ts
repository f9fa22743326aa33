// `npm run bench -- [names]` runs the `*.bench.ts` files of this folder, and prints their tables as Markdown.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { Command } from "commander";
import { runProgram } from "../server/cli/exit.ts";
import { wholeNumber } from "../server/cli/options.ts";
import { formatTable } from "../server/cli/table.ts";
import { InputError } from "../shared/world/input-error.ts";
import { oneOf, read } from "../shared/world/schema.ts";
import type { Bench, BenchModule } from "./bench.ts";
import { generatedMaps, movingAiMaps } from "./maps.ts";

const SUFFIX = ".bench.ts";
const NAMES = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

const program = new Command("npm run bench --")
  .argument("[names...]", `which benches to run: ${NAMES.join(", ")} (default: all)`)
  .option("--maps <folder>", "use the Moving AI .map and .scen files under a folder, in place of generated maps")
  .option("--only <text>", "use only the maps with this in their name", "")
  .option("--seed <n>", "seed for the generated maps and cases", wholeNumber(0), 0)
  .option("--quick", "run for a few seconds, to see that a bench works", false);

program.action(async (names, { maps: folder, only, seed, quick }) => {
  for (const name of names) read(oneOf(NAMES), name, "the benchmark");
  const maps = (folder ? movingAiMaps(folder) : generatedMaps(seed)).filter(({ name }) => name.includes(only));
  if (maps.length === 0) throw new InputError(`no map has "${only}" in its name`);
  const report: Bench["report"] = (title, rows) => console.log(`\n### ${title}\n\n${formatTable(rows)}`);
  console.log(`${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, Node ${process.versions.node}`);
  for (const name of names.length > 0 ? names : NAMES) {
    const { about, run }: BenchModule = await import(`./${name}${SUFFIX}`);
    console.log(`\n## ${name}: ${about}`);
    await run({ quick, seed, maps, report });
  }
});

await runProgram(program);
