import { mkdtempDisposable, readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { buildPage } from "./support/site.ts";

/** How each kind of file names those that load with it. A script's `import()` is not among them. */
const LINKS = {
  html: /(?:src|href)="([^"]+)"/g,
  css: /url\(["']?([^"')]+)/g,
  js: /\b(?:import|from)\s*["'](\.[^"']+)["']/g,
};

test("the first screen is at most 110 KB gzipped, and holds none of the parts that load when used", async () => {
  await using folder = await mkdtempDisposable(join(tmpdir(), "muster-page-"));
  await buildPage(folder.path);
  const files = new Set(["index.html"]);
  let bytes = 0;
  for (const file of files) {
    const text = await readFile(join(folder.path, file), "utf8");
    bytes += gzipSync(text).length;
    const pattern = LINKS[file.split(".").at(-1)];
    if (pattern) for (const [, link] of text.matchAll(pattern)) files.add(join(dirname(file), link));
  }
  const first = [...files].join();
  for (const part of [/check-browser\.js/, /index-[\w-]+\.js/, /\.css/, /\.svg/]) expect(first).toMatch(part);
  expect(bytes).toBeLessThanOrEqual(110_000);

  const built = (await readdir(folder.path, { recursive: true })).join();
  for (const lazy of ["inspector", "worker", "open", "save", "replay-player", "new-board"]) {
    expect(built).toContain(`/${lazy}-`);
    expect(first).not.toContain(`/${lazy}-`);
  }
});
