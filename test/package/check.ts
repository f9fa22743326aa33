// Installs the package outside the checkout, as a user would, and uses it.
// `npm run check-package` takes the tarball; with `-- --git` it takes the last commit from a git URL instead.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const root = join(import.meta.dirname, "../..");
using folder = mkdtempDisposableSync(join(tmpdir(), "muster-package-"));
const home = folder.path;
const muster = join(home, "node_modules/.bin/muster");
using cleanUp = new DisposableStack();

// Without what `npm run` adds: the checkout's programs and its npm settings.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_")));
env.PATH = env.PATH.split(delimiter)
  .filter((folder) => !folder.includes("node_modules"))
  .join(delimiter);
const run = (program, args, cwd = home) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", timeout: 180_000 });

async function serve() {
  const settings = { PORT: "0", HOST: "127.0.0.1", MUSTER_DATA: join(home, "data"), REDIS_URL: undefined };
  const server = spawn(muster, ["serve"], {
    cwd: home,
    env: { ...env, ...settings },
    stdio: ["ignore", "pipe", "inherit"],
  });
  cleanUp.defer(() => server.kill("SIGKILL"));
  for await (const line of createInterface({ input: server.stdout })) {
    const link = /http:\/\/[\w.]+:\d+/.exec(line);
    if (link) return { server, link: link[0] };
  }
  assert.fail("muster serve printed no link");
}

function install() {
  const pack = () => run("npm", ["pack", "--silent", "--pack-destination", home], root).trim().split("\n").at(-1);
  const source = process.argv.includes("--git") ? `git+${pathToFileURL(root)}` : join(home, pack());
  writeFileSync(join(home, "package.json"), JSON.stringify({ type: "module" }));
  run("npm", ["install", "--prefer-offline", "--loglevel=error", source]);
  const megabytes = Number.parseInt(run("du", ["-sm", "node_modules"]), 10);
  console.log(`installed ${source} on Node ${run("node", ["--version"]).trim()}, in ${megabytes} MB`);
  assert.ok(megabytes < 60, "an install must take under 60 MB");
}

function checkCommand() {
  const examples = join(home, "node_modules/muster/examples");
  assert.match(
    run(muster, ["solve", "--map", "keep.map", "--scen", "keep.scen", "--units", "5"], examples),
    /^optimal/,
  );
  assert.match(
    run(muster, ["compare", "--scene", "crossroads", "--strategy", "flow=flow-field.js"], examples),
    /flow +\| arrived/,
  );
  assert.equal(spawnSync(muster, ["solve", "--map", "missing.map"], { env }).status, 2);
}

async function checkLibraryAndServer() {
  copyFileSync(join(import.meta.dirname, "user.ts"), join(home, "user.ts"));
  const strictly = ["--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022"];
  run(join(root, "node_modules/.bin/tsc"), [...strictly, "user.ts"]);
  const { server, link } = await serve();
  const page = await (await fetch(link)).text();
  const scripts = page.matchAll(/<script[^>]* src="([^"]+)"/g).toArray();
  assert.equal(scripts.length, 2, "the page has the browser check and its own script");
  for (const [, address] of scripts) {
    assert.match((await fetch(new URL(address, link))).headers.get("content-type"), /javascript/);
  }
  writeFileSync(join(home, "main.js"), 'await (await import("./user.js")).use(process.argv[2]);');
  assert.equal(
    run("node", ["main.js", link.replace("http", "ws")]),
    "solve 3\ncompare 3\nsimulation 3\narrived at 1,1\n",
  );
  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [0, null]);
}

install();
checkCommand();
await checkLibraryAndServer();
console.log("the command, the library, its types, the page and a match all work");
