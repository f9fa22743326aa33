// A user's strategies on the command line and under the server, and the examples of them.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../../client/connect.ts";
import { drawnSetup } from "../../support/matches.ts";
import { eventually } from "../../support/servers.ts";
import { jsonLines, KEEP, muster, scratch, serve, start } from "./muster.ts";

const EAST =
  "export default () => (view) => view.units.map(({ cell: [x, y], goal }) => [x + Math.sign(goal[0] - x), y]);";
const ROW = drawnSetup(["a..A"]);
const strategy = (name, code) => ["--strategy", `${name}=${scratch("strategy.mjs", code)}`];

/** A strategy that notes its process's id in a file, and then never answers. */
function hanging() {
  const file = scratch("pid", "");
  const code = `import { writeFileSync } from "node:fs";
    export default () => () => { writeFileSync(${JSON.stringify(file)}, String(process.pid)); for (;;); };`;
  const pid = () => Number(readFileSync(file, "utf8"));
  // One that has been killed may be left for a moment for its parent to collect.
  const isRunning = () => {
    try {
      return !/\) Z/.test(readFileSync(`/proc/${pid()}/stat`, "utf8"));
    } catch {
      return false;
    }
  };
  return { option: strategy("hangs", code), pid, isRunning };
}

test("the examples in JavaScript and Python bring every unit home, as doors close", async () => {
  const own = ["--strategy", "flow=examples/flow-field.js", "--program", "coop=python3 examples/cooperative.py"];
  const race = `compare ${KEEP} --units 12 --edits examples/keep.edits --lanes flow,coop --json`.split(" ");
  const { out, error } = await muster([...race, ...own]);
  const [{ lanes, hindsight }] = jsonLines(out);
  expect(error).not.toContain("Error");
  for (const { cost } of [lanes.flow, lanes.coop]) {
    expect(cost).toBeGreaterThanOrEqual(hindsight.cost);
    expect(cost).toBeLessThan(1.25 * hindsight.cost);
  }
});

test("a strategy joins a scene's lanes, and its recording replays without it", async () => {
  const record = scratch("match.json");
  const { out } = await muster(["compare", "--scene", "crossroads", "--record", record, ...strategy("east", EAST)]);
  expect(out).toMatch(/\| live .*\| east /s);
  expect((await muster(`replay ${record}`)).out).toMatch(/\| east /);
});

test("each that hangs, crashes or talks nonsense fails its own lane with the cause, and is ended", async () => {
  const hangs = hanging();
  const { out, error, code } = await muster(
    [
      ...["compare", "--jsonl", "--no-warm-up", ...hangs.option],
      ...strategy("logs", `console.log("hello"); ${EAST}`),
      ...strategy("throws", 'export default () => () => { throw new TypeError("no way"); };'),
      ...strategy("exits", "export default () => () => process.exit(3);"),
      ...strategy("empty", "export const east = 1;"),
      ...strategy("garbled", "export default ("),
      ...["--program", "talks=echo ready; cat", "--program", "missing=./no-such-program"],
    ],
    JSON.stringify({ ...ROW, id: 7 }),
  );
  const [{ lanes, id }] = jsonLines(out);
  expect(Object.entries(lanes).map(([name, { cost, error }]) => `${name}: ${error ?? cost}`)).toEqual([
    ...["live: 3", "resolve: 3", "on-conflict: 3", "periodic: 3"],
    "hangs: the strategy gave no answer within 5 s",
    "logs: 3",
    "throws: the strategy threw TypeError: no way",
    "exits: the strategy ended with exit code 3 and no answer",
    "empty: the strategy has no function as its module's default export",
    expect.stringMatching(/^garbled: the strategy threw SyntaxError/),
    'talks: the strategy printed "ready"; expected JSON, and all else on standard error',
    "missing: the strategy ended with exit code 127 and no answer",
  ]);
  expect([id, code, error]).toEqual([7, 0, expect.stringContaining("hello")]);
  await eventually(() => expect(hangs.isRunning()).toBe(false));
});

test("a program that has printed a stray line starts afresh for the next request", async () => {
  const stray = 'import { writeSync } from "node:fs"; writeSync(1, "3\\n");';
  const request = `${JSON.stringify(ROW)}\n`;
  const { out } = await muster(
    ["compare", "--jsonl", "--no-warm-up", ...strategy("own", stray + EAST)],
    request.repeat(2),
  );
  expect(jsonLines(out).map(({ lanes }) => lanes.own.error)).toEqual(
    Array(2).fill("the strategy answered 3; expected a list of [x, y]"),
  );
});

test.each(["SIGINT", "SIGKILL"])(
  "a strategy that hangs does not outlive a command that is ended by %s",
  async (signal) => {
    const hangs = hanging();
    const command = start(["compare", "--scene", "corridor", ...hangs.option]);
    await eventually(() => expect(hangs.isRunning()).toBe(true));
    command.kill(signal);
    await eventually(() => expect(hangs.isRunning()).toBe(false));
  },
);

test.each([
  ["--strategy east.js", "Expected a lane's name first"],
  ["--strategy east=missing.js", "missing.js"],
  ["--program live=cat", 'cannot be named "live"'],
  ["--program a=cat --program a=cat", 'two strategies are named "a"'],
])("%s is refused", async (options, reason) => {
  const { error, code } = await muster(`compare --scene corridor ${options}`);
  expect([error, code]).toEqual([expect.stringContaining(reason), 2]);
});

test("under the server they race like any lane, and one that hangs holds nobody up or outlives it", async () => {
  const hangs = hanging();
  const { server, link } = await serve([...strategy("east", EAST), ...hangs.option]);
  const host = await connect(link.href, { create: { ...ROW, turnMs: 20, paused: true } });
  onTestFinished(() => host.disconnect());
  const lane = (name) => host.score.lanes.find(({ lane }) => lane === name);
  expect(host.laneChoices.slice(-2).map(({ name }) => name)).toEqual(["east", "hangs"]);
  await host.pause(false);
  await eventually(() => expect([lane("live").state, lane("east").state]).toEqual(["arrived", "arrived"]));
  await eventually(() =>
    expect(lane("hangs").stuck).toMatchObject({ kind: "failed", why: expect.stringContaining("no answer") }),
  );
  await expect(host.load({ ...ROW, strategies: { mine: "process.exit()" } })).rejects.toThrow(
    'unknown key "strategies"',
  );

  const first = hangs.pid();
  await host.order({ units: [0], target: [0, 0] });
  await eventually(() => expect([0, first]).not.toContain(hangs.pid()));
  server.kill("SIGTERM");
  await once(server, "exit");
  await eventually(() => expect(hangs.isRunning()).toBe(false));
});
