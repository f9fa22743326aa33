import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { LIMITS } from "../../../shared/world/limits.ts";
import { jsonLines, muster, start } from "./muster.ts";

const SMALL_HEAP = { NODE_OPTIONS: "--max-old-space-size=512" };
const PROBLEM = '"map":[".."],"units":[{"start":[0,0],"goal":[1,0]}]';
const times = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const refused = (cause) => ({ status: "invalid", reason: expect.stringContaining(cause) });

/** What takes the most memory within a share of the limits: objects with a number for a key, and lists of one item. */
function costliest(share) {
  const objects = Math.floor((share * LIMITS.jsonKeys) / 100) - 1;
  const lists = Math.floor((share * LIMITS.jsonValues) / 51) - objects - 1;
  const object = `${'{"34":'.repeat(50)}0${"}".repeat(50)}`;
  const list = `${"[".repeat(50)}0${"]".repeat(50)}`;
  return `"id":[${times(objects, () => object)},${times(lists, () => list)}]`;
}

test.each([
  ["solve --jsonl", { cost: 1 }],
  ["compare --jsonl", { lanes: { live: { cost: 1 } } }],
  ["env", { agents: ["unit_0"] }],
])("%s refuses a line that is too deep or holds too much, and goes on", async (command, answer) => {
  const lines = [
    `{${PROBLEM},"moves":${"[".repeat(100_000)}${"]".repeat(100_000)}}`,
    `{"map":[${"[],".repeat(10_000_000)}0]}`,
    `{${'"a":0,'.repeat(LIMITS.jsonKeys)}"a":0}`,
    command === "env" ? `{"call":"reset","setup":{${PROBLEM}}}` : `{${PROBLEM}}`,
  ];
  const { out, code } = await muster(
    `${command}${command === "env" ? "" : " --no-warm-up"}`,
    lines.join("\n"),
    SMALL_HEAP,
  );
  expect(jsonLines(out)).toMatchObject([refused("too deeply"), refused("many values"), refused("many keys"), answer]);
  expect(code).toBe(0);
});

test("a line is refused as it passes the limit in bytes, once, and the next is answered", async () => {
  const child = start("solve --jsonl --no-warm-up", SMALL_HEAP);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await answers.next()).value);
  child.stdin.write(`${`{${PROBLEM}}`.padEnd(LIMITS.lineBytes)}\n`);
  expect(await next()).toMatchObject({ cost: 1 });
  child.stdin.write(`{${"é".repeat(LIMITS.lineBytes / 2)}`);
  expect(await next()).toEqual(refused("the line is too long; the limit is 32 MB"));
  child.stdin.write(`${"x".repeat(2 * LIMITS.lineBytes)}\n{${PROBLEM}}\n`);
  expect(await next()).toMatchObject({ cost: 1 });
});

test("the costliest lines within the limits fit a heap of 512 MB, one after another", async () => {
  const solved = await muster("solve --jsonl --no-warm-up", `{${PROBLEM},${costliest(1)}}\n`.repeat(2), SMALL_HEAP);
  expect(jsonLines(solved.out)).toMatchObject([{ cost: 1 }, { cost: 1 }]);
  const reset = await muster("env", `{"call":"reset","setup":{${PROBLEM},${costliest(0.5)}}}\n`.repeat(2), SMALL_HEAP);
  expect(jsonLines(reset.out)).toMatchObject([{ agents: ["unit_0"] }, { agents: ["unit_0"] }]);
});

test("the largest map, the most units and the most edits fit in one line", async () => {
  const { side } = LIMITS;
  const cell = (index) => [index % side, Math.floor(index / side)];
  const request = {
    map: Array(side).fill(".".repeat(side)),
    units: times(LIMITS.units, (unit) => ({ start: cell(unit), goal: cell(unit) })),
    events: times(LIMITS.editedCells / 2, (event) => ({ turn: LIMITS.turns, add: [cell(side ** 2 - 1 - event)] })),
  };
  const line = JSON.stringify(request);
  const { out } = await muster("compare --jsonl --no-warm-up --lanes live --time-limit 0", line, SMALL_HEAP);
  expect(jsonLines(out)[0].lanes.live.paths).toHaveLength(LIMITS.units);
});

test("env scatters the most goals within that heap", async () => {
  const setup = { map: { kind: "open", width: 200, height: 200 }, units: 10_000, furtherGoals: 1000, radius: 1 };
  const { out } = await muster("env", JSON.stringify({ call: "reset", setup }), SMALL_HEAP);
  expect(jsonLines(out)[0].agents).toHaveLength(10_000);
});
