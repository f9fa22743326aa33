// A server with a freshly built page, and a Chromium to visit it. The page's bench uses it too.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { type Browser, chromium } from "playwright-core";
import { startServer } from "../../../server/start.ts";

export const ROOT = join(import.meta.dirname, "../../..");

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export const CHROMIUM = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .concat("/Applications/Chromium.app/Contents/MacOS/Chromium")
  .find((path) => existsSync(path));

export const NO_CHROMIUM =
  "Chromium is not on the PATH. Get it with `apt-get install chromium` or `brew install --cask chromium`.";

export interface Site extends AsyncDisposable {
  url: string;
  port: number;
  /** The folder of the built page. */
  page: string;
  browser: Browser;
}

export async function buildPage(outDir: string): Promise<void> {
  // In a process of its own, since under Vitest's NODE_ENV Vite would build the page for development.
  const options = { cwd: ROOT, env: { ...process.env, NODE_ENV: "production" } };
  await promisify(execFile)(process.execPath, ["node_modules/vite/bin/vite.js", "build", "--outDir", outDir], options);
}

export async function openSite(): Promise<Site> {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  const folder = await mkdtempDisposable(join(tmpdir(), "muster-site-"));
  const [page, data] = [join(folder.path, "page"), join(folder.path, "data")];
  await buildPage(page);
  const server = await startServer({ port: 0, host: "127.0.0.1", threads: 1, page, data, logLevel: "silent" });
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: FLAGS });
  return {
    url: server.url,
    port: server.port,
    page,
    browser,
    async [Symbol.asyncDispose]() {
      await browser.close();
      await server.close();
      await folder.remove();
    },
  };
}
