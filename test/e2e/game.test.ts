// The example game, built as a user's bundler would build it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { expect, test } from "vitest";
import { describeInBrowser } from "./support/browser.ts";
import { ROOT } from "./support/site.ts";

const GAME = join(ROOT, "examples/game");

async function bundle() {
  const resolve = { alias: { muster: join(ROOT, "shared/browser.ts") } };
  const options = { write: false, modulePreload: false };
  const { output } = await build({ root: GAME, configFile: false, logLevel: "silent", resolve, build: options });
  return output.find(({ isEntry }) => isEntry);
}

test("a game on Simulation alone is at most 60 KB gzipped, with no scoring and no learning", async () => {
  const { code, modules } = await bundle();
  expect(gzipSync(code).length).toBeLessThanOrEqual(60_000);
  const used = Object.keys(modules).filter((file) => modules[file].renderedLength > 0);
  expect(used.join()).toContain("shared/engine/simulation.ts");
  expect(used.filter((file) => /shared\/(compare|learning|strategies\/learned)\//.test(file))).toEqual([]);
});

describeInBrowser("the example game", ({ site }) => {
  test("marches its squad to a click, and goes round a new wall", async () => {
    const page = await site().browser.newPage();
    await page.setContent(readFileSync(join(GAME, "index.html"), "utf8").replace(/<script.*<\/script>/, ""));
    await page.addScriptTag({ type: "module", content: (await bundle()).code });
    const click = (x, y, button = "left") =>
      page.click("canvas", { button, position: { x: 32 * x + 16, y: 32 * y + 16 } });
    const says = (text) => page.getByRole("status").getByText(text).waitFor({ timeout: 40_000 });
    await click(10, 0);
    await says("inside a wall");
    await click(13, 2);
    await click(10, 3, "right");
    await says("12 of 12 have arrived");
  });
});
