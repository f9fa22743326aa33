import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { muster, ROOT, scratch, serve, start } from "./muster.ts";

test("muster serve prints a link that answers, refuses a port in use, and ends cleanly on two quick Ctrl-Cs", async () => {
  const { server, link } = await serve();
  expect((await fetch(new URL("/healthz", link))).ok).toBe(true);

  const second = await muster(`serve --host 127.0.0.1 --port ${link.port} --data ${scratch("data")}`);
  expect(second).toMatchObject({ code: 2, error: expect.stringContaining(`port ${link.port} is in use`) });

  server.kill("SIGINT");
  server.kill("SIGINT");
  expect(await once(server, "exit")).toEqual([0, null]);
});

test("SIGTERM to npm start ends the server", async ({ onTestFinished }) => {
  const env = { ...process.env, PORT: "0", HOST: "127.0.0.1", MUSTER_DATA: scratch("data"), REDIS_URL: "" };
  const npm = spawn("npm", ["start", "--silent"], { cwd: ROOT, env });
  onTestFinished(() => void npm.kill());
  const [line] = await once(createInterface({ input: npm.stdout }), "line");
  npm.kill("SIGTERM");
  expect(await once(npm, "exit")).toEqual([0, null]);
  await expect(fetch(line.match(/http:\S+/)[0])).rejects.toThrow("fetch failed");
});

test("on an older Node, muster says in one line what it needs", async () => {
  const older = scratch("older.cjs", 'Object.defineProperty(process.versions, "node", { value: "24.1.0" })');
  const child = start("--help", { NODE_OPTIONS: `--require ${older}` });
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, "close")]);
  expect([said, code]).toEqual(["error: Muster needs Node 26 or later, and this is Node 24.1.0\n", 4]);
});
