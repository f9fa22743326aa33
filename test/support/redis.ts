import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { eventually, tempFolder } from "./servers.ts";

export const noRedis = spawnSync("redis-server", ["--version"]).status !== 0 && !process.env.CI;
if (noRedis)
  console.warn("Skipping the cluster's tests. To run them, install redis-server (apt install redis-server).");

export async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address() as { port: number };
  await once(probe.close(), "close");
  return port;
}

/** A Redis for one test, which writes to disk only when it is told to. */
export async function startRedis(port: number, folder = tempFolder()) {
  const child = spawn("redis-server", ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--dir", folder]);
  const exited = once(child, "exit");
  const stop = async () => void (await Promise.all([child.kill("SIGKILL"), exited]));
  onTestFinished(stop);
  let out = "";
  child.stdout.on("data", (text) => (out += text));
  await eventually(() => expect(out).toMatch("Ready to accept"));
  return { child, stop };
}

export function redisCli(port: number, ...command: string[]) {
  return execFileSync("redis-cli", ["-h", "127.0.0.1", "-p", `${port}`, ...command], { encoding: "utf8" });
}
