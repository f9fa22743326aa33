import { once } from "node:events";
import { readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { LIMITS, writeMap, writeScenario } from "../../../shared/index.ts";
import { jsonLines, KEEP, muster, ROOT, scratch, start } from "./muster.ts";

const [TWO_BY_TWO, , NO_ROOM] = readFileSync(join(ROOT, "examples/problems.jsonl"), "utf8").split("\n");

describe("muster solve", () => {
  test.each(["visualizer", "cbs", "tracker"])(
    "writes a %s plan that muster check accepts at the same cost",
    async (format) => {
      const plan = scratch("plan.txt");
      const solved = await muster(`solve ${KEEP} --units 10 --time-limit 50s --plan ${plan} --plan-format ${format}`);
      expect(solved).toMatchObject({ code: 0, out: expect.stringMatching(/^optimal, cost 146\n.*10 units on 40×24/) });
      const checked = await muster(`check ${plan} ${KEEP} --json`);
      expect(JSON.parse(checked.out)).toMatchObject({ valid: true, cost: 146, units: 10 });
    },
  );

  test("solves each size in a list, and keeps a piped CSV clear of its table", async () => {
    const { out, error } = await muster(`solve ${KEEP} --units 1,10 --time-limit 50s --csv -`);
    expect(out).toMatch(/^map,scenario,solver,units,status,cost,.*\r\n.*,1,optimal,21,.*\r\n.*,10,optimal,146,.*\r\n$/);
    expect(error).toMatch(/\| +10 \| optimal \| +146 \|/);
  });

  test("writes the scenario for units that it placed at random", async () => {
    const [plan, scen] = [scratch("plan.txt"), scratch("plan.scen")];
    await muster(`solve --map examples/keep.map --units 3 --time-limit 50s --plan ${plan} --save-scen ${scen}`);
    expect((await muster(`check ${plan} --map examples/keep.map --scen ${scen}`)).out).toMatch(/^valid.*3 units/s);
  });

  test("refuses to write over its own scenario, under any name", async () => {
    const rows = readFileSync(join(ROOT, "examples/keep.scen"), "utf8");
    const [scen, link] = [scratch("keep.scen", rows), scratch("link.scen")];
    symlinkSync(scen, link);
    const refused = await muster(`solve --map examples/keep.map --scen ${scen} --units 1 --save-scen ${link}`);
    expect(refused).toMatchObject({ code: 2, out: "", error: expect.stringMatching(/--save-scen would.*--scen/) });
    expect(readFileSync(scen, "utf8")).toBe(rows);
  });

  test("passes the search switches on", async () => {
    const nodes = async (switches) => {
      const { out } = await muster(`solve ${KEEP} --units 2 --time-limit 50s --solver od --json ${switches}`);
      return JSON.parse(out).stats.expansions;
    };
    expect(await nodes("--no-independence-detection --heuristic-weight 0.5")).toBeGreaterThan(10 * (await nodes("")));
  });

  test("reads a map that was saved as UTF-16", async () => {
    const map = scratch("wide.map", Buffer.from(`\ufeff${writeMap(["..."])}`, "utf16le"));
    expect((await muster(`solve --map ${map} --units 1`)).out).toContain("1 unit on 3×1");
  });

  test("exits with 1 when no plan exists, and with 3 when time runs out first", async () => {
    const problem = JSON.parse(NO_ROOM);
    const files = `--map ${scratch("a.map", writeMap(problem.map))} --scen ${scratch("a.scen", writeScenario(problem))}`;
    expect(await muster(`solve ${files}`)).toMatchObject({ code: 1, out: expect.stringMatching(/^unsolvable: ./) });
    const hopeless = await muster(`solve ${KEEP} --solver joint --time-limit 0`);
    expect(hopeless).toMatchObject({ code: 3, out: expect.stringMatching(/^timeout/) });
  });

  test.each([
    ["solve --map missing.map --units 1", "error: missing.map: no such file or directory\n"],
    ["solve --map examples/keep.scen --units 1", "error: examples/keep.scen:1: expected"],
    [`solve ${KEEP} --units many`, "Expected a whole number of at least 1"],
    [`solve ${KEEP} --solver best`, '"solver" is "best"; expected "optimal" or'],
    [`solve ${KEEP} --heuristic manhattan`, "the search switches need --solver od or --solver joint"],
    [`solve ${KEEP} --json --plan -`, "--json and --plan cannot share standard output"],
    ["slove", "Did you mean solve?"],
  ])("exits with 2 and the cause for: %s", async (args, cause) => {
    expect(await muster(args)).toEqual({ code: 2, out: "", error: expect.stringContaining(cause) });
  });

  test("refuses a file past the limit without reading it", async () => {
    const map = scratch("huge.map", "");
    truncateSync(map, 64 * LIMITS.fileLength);
    expect((await muster(`solve --map ${map} --units 1`)).error).toContain("the file is too long");
  });
});

describe("muster solve --jsonl", () => {
  test("answers each line before the next is sent", async () => {
    const child = start("solve --jsonl");
    const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    for (const [line, status] of [
      [TWO_BY_TWO, "optimal"],
      [NO_ROOM, "unsolvable"],
    ]) {
      child.stdin.write(`${line}\n`);
      expect(JSON.parse((await answers.next()).value).status).toBe(status);
    }
  });

  test("answers a bad line with `invalid`, skips blank ones, and goes on", async () => {
    const withNote = TWO_BY_TWO.replace("{", '{"id": "a\u2028b", ');
    const { out, code } = await muster("solve --jsonl", `\ufeff${TWO_BY_TWO}\r\n\r\n{"map\nnull\n{}\n${withNote}`);
    expect(jsonLines(out).map(({ status }) => status)).toEqual(["optimal", "invalid", "invalid", "invalid", "optimal"]);
    expect(code).toBe(0);
  });

  test("takes its options as defaults, which a line overrides", async () => {
    const line = { map: ["..", ".."], units: [{ start: [0, 0], goal: [1, 1] }] };
    const input = [line, { ...line, moves: 4 }].map((each) => JSON.stringify(each)).join("\n");
    expect(jsonLines((await muster("solve --jsonl --moves 8", input)).out).map(({ cost }) => cost)).toEqual([1, 2]);
  });

  test("ends quietly when its reader goes away", async () => {
    const child = start("solve --jsonl");
    child.stdout.destroy();
    child.stdin.write(`${TWO_BY_TWO}\n`.repeat(10));
    const [error, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect({ error, code }).toEqual({ error: "", code: 0 });
  });
});

describe("muster check", () => {
  test("exits with 1 and the first broken rule", async () => {
    const { out, code } = await muster(`check ${scratch("plan.txt", "w\n")} ${KEEP}`);
    expect(out).toMatch(/^invalid: unit 0 ends at \(\d+, \d+\), not at its goal/);
    expect(code).toBe(1);
  });

  test("holds a plan to the number of units, if that is given", async () => {
    const { out } = await muster(`check examples/keep.plan ${KEEP} --units 11`);
    expect(out).toContain("invalid: the plan has 10 paths for 11 units");
  });
});
