import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { type Bench, percentile } from "./bench.ts";

export const about = "a game's frames, with think({ ms: 4 }) in each, from the first frame of a new process";

const UNITS = 60;

export function run({ maps, seed, quick, report }: Bench): void {
  const runs = quick ? 1 : 3;
  const rows = maps.flatMap(({ name, scattered }) =>
    ["squad", "scattered"].map((kind) => {
      const results: { frames: number[]; firstMove: number }[] = Array.from({ length: runs }, (_, run) => {
        const input = JSON.stringify({ ...scattered(UNITS, seed + run), kind, seed: seed + run, quick });
        return JSON.parse(
          execFileSync(process.execPath, [join(import.meta.dirname, "game.ts")], { input, encoding: "utf8" }),
        );
      });
      const worst = (figure: (frames: number[]) => number): number =>
        Math.max(...results.map(({ frames }) => figure(frames)));
      return {
        map: name,
        units: kind,
        "p99 ms": worst((frames) => percentile(frames, 0.99)),
        "p99 of the first 100": worst((frames) => percentile(frames.slice(0, 100), 0.99)),
        "longest ms": worst((frames) => Math.max(...frames)),
        "frames to a first plan": Math.max(...results.map(({ firstMove }) => firstMove)),
      };
    }),
  );
  report(`${UNITS} units, an order every 200 frames and a wall every 50; the worst of ${runs} runs`, rows);
}
