// Browser tests. A file calls `describeInBrowser` once, since a process runs one server at a time.
import type { BrowserContextOptions } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect } from "vitest";
import { type Connection, type ConnectOptions, connect } from "../../../client/connect.ts";
import { CHROMIUM, NO_CHROMIUM, openSite, type Site } from "./site.ts";
import { PATIENCE, Visitor } from "./visitor.ts";

export interface Harness {
  site(): Site;
  /** Opens an address, whole or such as `?scene=door`, in a browser of its own. Errors in the page fail the test. */
  visit(address?: string, options?: BrowserContextOptions): Promise<Visitor>;
  /** A client without a browser, to set a room up or to see the server's side of it. */
  bot(options: ConnectOptions): Promise<Connection>;
}

/** Without Chromium, it says how to get it and skips; with `CI` set, it fails instead. */
export function describeInBrowser(name: string, tests: (harness: Harness) => void): void {
  const skips = !CHROMIUM && !process.env.CI;
  if (skips) process.stderr.write(`Skipping the browser tests of ${name}. ${NO_CHROMIUM}\n`);
  describe.skipIf(skips)(name, () => {
    let site: Site;
    const errors: string[] = [];
    const bots: Connection[] = [];

    beforeAll(async () => {
      site = await openSite();
    });
    afterAll(() => site?.[Symbol.asyncDispose]());
    afterEach(async () => {
      await Promise.all(site.browser.contexts().map((context) => context.close()));
      await Promise.all(bots.splice(0).map((bot) => bot.leave()));
      expect(errors.splice(0)).toEqual([]);
    });

    tests({
      site: () => site,
      async visit(address = "", options = {}) {
        // Without animation, a frame is drawn only on a change, which spares a machine that has no graphics card.
        const page = await site.browser.newPage({
          viewport: { width: 1100, height: 700 },
          reducedMotion: "reduce",
          ...options,
        });
        page.setDefaultTimeout(PATIENCE.timeout);
        page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
        page.on("console", (message) => /Content Security Policy/i.test(message.text()) && errors.push(message.text()));
        await page.goto(new URL(address, site.url).href);
        await page.locator(".board, .gate h1").waitFor();
        return new Visitor(page);
      },
      async bot(options) {
        bots.push(await connect(site.url, options));
        return bots[bots.length - 1];
      },
    });
  });
}
