import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Bench, percentile } from "./bench.ts";

export const about = "the command line from start to exit, on inputs too small to matter";

const ROOT = join(import.meta.dirname, "..");
const FILES = "--map examples/keep.map --scen examples/keep.scen";
const LINE = '{"map": [".."], "units": [{"start": [0, 0], "goal": [1, 0]}]}\n';
const COMMANDS = {
  "--help": "--help",
  "solve --jsonl, one line": "solve --jsonl",
  "solve, 10 units": `solve ${FILES} --units 10`,
  check: `check examples/keep.plan ${FILES}`,
  "compare, 10 units": `compare ${FILES} --units 10`,
};

export function run({ quick, report }: Bench): void {
  const runs = quick ? 1 : 11;
  const time = (args: string[]): number => {
    const times = Array.from({ length: runs }, () => {
      const began = performance.now();
      execFileSync(process.execPath, args, { cwd: ROOT, input: args.includes("--jsonl") ? LINE : "" });
      return performance.now() - began;
    });
    return percentile(times, 0.5);
  };
  const built = "dist/server/cli/bin.js";
  const rows = Object.entries(COMMANDS).map(([command, args]) => ({
    command,
    "as packaged, ms": existsSync(join(ROOT, built)) ? time([built, ...args.split(" ")]) : undefined,
    "from source, ms": time(["server/cli/bin.js", ...args.split(" ")]),
  }));
  report(`Median of ${runs}; Node alone takes ${time(["--eval", "0"]).toFixed(0)} ms`, rows);
}
