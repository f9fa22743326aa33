import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { NO_WEIGHTS, readWeights } from "../../../shared/strategies/learned/weights.ts";
import { jsonLines, muster, scratch } from "./muster.ts";

test("train writes weights that load, and a curve", async () => {
  const curve = scratch("curve.csv");
  const { out, code } = await muster(`train --generations 1 --out - --curve ${curve}`);
  expect(code).toBe(0);
  expect(readWeights(JSON.parse(out))).not.toEqual(NO_WEIGHTS);
  expect(readFileSync(curve, "utf8")).toMatch(/^stage,generation,episodes,deliveries,ratio\s+saboteur,0,0,\d+,1\s/);
});

test("train refuses a file that it cannot write before it starts", async () => {
  const { error, code } = await muster(`train --out ${scratch("missing")}/weights.json`);
  expect([code, error]).toEqual([2, expect.stringContaining("no such file or directory")]);
});

test("env answers each line, and a bad one leaves the episode as it was", async () => {
  const lines = [
    { call: "step", actions: {} },
    { call: "reset", setup: { map: ["..."], units: [{ start: [0, 0], goal: [1, 0] }] } },
    { call: "reset", setup: { map: ["?"] } },
    { call: "step", actions: { unit_0: 4 } },
    { call: "reset" },
  ];
  const { out } = await muster("env", lines.map((line) => JSON.stringify(line)).join("\n"));
  expect(jsonLines(out)).toMatchObject([
    { status: "invalid" },
    { agents: ["unit_0"], observations: { unit_0: { hint: 4 } } },
    { status: "invalid" },
    { agents: [], rewards: { unit_0: 1 }, terminated: { unit_0: true } },
    { agents: ["unit_0"] },
  ]);
});
