import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const ROOT = join(import.meta.dirname, "../../..");
export const KEEP = "--map examples/keep.map --scen examples/keep.scen";

/** Starts the command line in the checkout's root. */
export function start(args: string | string[], env = {}) {
  const words = typeof args === "string" ? args.split(" ").filter(Boolean) : args;
  const child = spawn(process.execPath, ["server/cli/bin.js", ...words], {
    cwd: ROOT,
    env: { ...process.env, ...env },
  });
  child.stdin.on("error", () => {});
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

/** Runs the command line to its end. */
export async function muster(args: string | string[], input = "", env = {}) {
  const child = start(args, env);
  child.stdin.end(input);
  const [out, error, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { out, error, code };
}

/** Starts a server on a free loopback port, for one test. */
export async function serve(options: string[] = []) {
  const server = start(["serve", ...options], {
    PORT: "0",
    HOST: "127.0.0.1",
    MUSTER_DATA: scratch("data"),
    REDIS_URL: "",
  });
  const [line] = await once(createInterface({ input: server.stdout }), "line");
  const link = new URL(line.match(/http:\S+/)[0]);
  return { server, link };
}

export const jsonLines = (out: string) =>
  out
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A path in a folder that lasts for one test. The file exists if it is given contents. */
export function scratch(name: string, contents?: string | Uint8Array) {
  const { path: folder, remove } = mkdtempDisposableSync(join(tmpdir(), "muster-cli-"));
  onTestFinished(remove);
  if (contents !== undefined) writeFileSync(join(folder, name), contents);
  return join(folder, name);
}
