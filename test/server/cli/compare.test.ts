import { existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../../shared/world/limits.ts";
import { jsonLines, KEEP, muster, scratch } from "./muster.ts";

const costsOf = (out) => jsonLines(out).map(({ lanes }) => Object.values(lanes).map(({ cost }) => cost));

describe("muster compare", () => {
  test("prints a scoreboard that says which lane is stuck, and where", async () => {
    const { out, code } = await muster("compare --scene corridor --time-limit 50s");
    expect(out).toMatch(/\| live +\| arrived +\| +29 \| +0 \| +0 \|/);
    expect(out).toMatch(/\| on-conflict \| deadlock \| +– \|/);
    expect(out).toMatch(/hindsight optimum +29\n/);
    expect(out).toMatch(/on-conflict is stuck by turn \d+: units 0 at \(\d+, 2\)/);
    expect(code).toBe(0);
  });

  test("saves random edits that give the same run again", async () => {
    const edits = scratch("doors.txt");
    const run = (more) => muster(`compare ${KEEP} --units 3 --lanes periodic --time-limit 50s --json ${more}`);
    const first = await run(`--random-doors 4 --save-edits ${edits}`);
    const [again, without] = await Promise.all([run(`--edits ${edits}`), run("")]);
    expect(costsOf(again.out)).toEqual(costsOf(first.out));
    expect(costsOf(without.out)[0][0]).toBeLessThan(costsOf(first.out)[0][0]);
  });

  test("gives each of several runs a seed of its own, and a row for each lane", async () => {
    const { out, error } = await muster(
      "compare --map examples/keep.map --units 2 --lanes live,periodic --time-limit 50s --runs 2 --seed 7 --csv -",
    );
    const rows = out
      .trimEnd()
      .split("\r\n")
      .map((row) => row.split(","));
    const column = (name) => rows.slice(1).map((row) => row[rows[0].indexOf(name)]);
    expect(column("seed")).toEqual(["7", "7", "8", "8"]);
    expect(column("lane")).toEqual(["live", "periodic", "live", "periodic"]);
    expect(column("cost")[0]).not.toBe(column("cost")[2]);
    expect(error).toContain("Means of 2 runs");
  });

  test("plays another solver's plan as a lane", async () => {
    const { out } = await muster(`compare ${KEEP} --plan examples/keep.plan --lanes live --time-limit 50s --json`);
    expect(JSON.parse(out).lanes).toMatchObject({ live: { cost: 146 }, imported: { cost: 146 } });
  });

  test("keeps its other results when a file cannot be written", async () => {
    const [map, scen] = [scratch("a.map", "height 1\nwidth 1\nmap\n."), scratch("a.scen", "0 a.map 1 1 0 0 0 0 0")];
    const [record, csv] = [scratch("a.json"), scratch("a.csv")];
    const { out, error, code } = await muster(`compare --map ${map} --scen ${scen} --record ${record} --csv ${csv}`);
    expect(out).toMatch(/\| live +\| arrived/);
    expect(error).toMatch("a.json was not written: no turn was played");
    expect([code, ...[record, csv].map(existsSync)]).toEqual([2, false, true]);
  });

  test("answers lines of JSON, and goes on after a bad one", async () => {
    const request = {
      map: ["...", "..."],
      units: [{ start: [0, 0], goal: [2, 0] }],
      events: [{ turn: 0, add: [[1, 0]] }],
    };
    const input = [{ ...request, lanes: ["best"] }, request].map((line) => JSON.stringify(line)).join("\n");
    const [refused, played] = jsonLines((await muster("compare --jsonl --time-limit 50s", input)).out);
    expect(refused).toEqual({ status: "invalid", reason: expect.stringContaining('"lanes" has "best"') });
    expect(played).toMatchObject({ lanes: { live: { cost: 4 } }, hindsight: { status: "optimal", cost: 4 } });
  });
});

describe("muster replay", () => {
  async function recorded(change = (recording) => recording) {
    const file = scratch("corridor.json");
    await muster(`compare --scene corridor --time-limit 50s --record ${file}`);
    const recording = JSON.parse(readFileSync(file, "utf8"));
    change(recording);
    writeFileSync(file, JSON.stringify(recording));
    return muster(`replay ${file}`);
  }

  test("checks a recording and prints its scoreboard, with its text kept from the terminal", async () => {
    const { out, code } = await recorded(({ state }) => Object.assign(state.round, { cause: "\u001b[2J" }));
    expect(out).toMatch(/^valid, turns 0 to \d+.*\| live +\| arrived +\| +29 \|/s);
    expect(out).not.toContain("\u001b");
    expect(code).toBe(0);
  });

  test("exits with 1 if a move was changed", async () => {
    const result = await recorded(({ segments }) => segments[0].frames[0].moves.fill("33"));
    expect(result).toMatchObject({
      code: 1,
      out: expect.stringMatching(/^invalid: in lane live, unit 0 breaks a rule/),
    });
  });

  test("takes a recording that is longer than other files may be, up to its own limit", async () => {
    const file = scratch("long.json", Buffer.alloc(LIMITS.fileLength, " "));
    writeFileSync(file, readFileSync(new URL("../../fixtures/recording-v1.json", import.meta.url)), { flag: "a" });
    expect(await muster(`replay ${file}`)).toMatchObject({ code: 0, out: expect.stringMatching(/^valid/) });
    truncateSync(file, LIMITS.recordingLength + 1);
    expect(await muster(`replay ${file}`)).toMatchObject({
      code: 2,
      error: expect.stringContaining("limit is 256 MB"),
    });
  });

  test("refuses a newer version by name", async () => {
    const result = await recorded((recording) => Object.assign(recording, { version: 99 }));
    expect(result).toMatchObject({ code: 2, error: expect.stringContaining("version 99") });
  });
});
