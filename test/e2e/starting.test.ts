import { expect, test } from "vitest";
import { describeInBrowser } from "./support/browser.ts";
import { Visitor } from "./support/visitor.ts";

const SCRIPT = "**/assets/index-*.js";
const script = (body) => (page) =>
  page.route(SCRIPT, (route) => route.fulfill({ contentType: "text/javascript", body }));

describeInBrowser("starting", ({ site, visit }) => {
  /** Unlike `visit`, it lets the page throw. */
  async function open(prepare, path = "") {
    const page = await site().browser.newPage({ reducedMotion: "reduce" });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await prepare(page);
    await page.goto(new URL(path, site().url).href);
    return { visitor: new Visitor(page), requests };
  }

  test("a browser that lacks something is told so, under a sub-path too, and makes no room", async () => {
    const { visitor, requests } = await open(async (page) => {
      await page.addInitScript("delete Map.groupBy; delete Set.prototype.union");
      await page.route("**/games/**", async (route) =>
        route.fulfill({ response: await route.fetch({ url: route.request().url().replace("/games", "") }) }),
      );
    }, "/games/");
    await visitor.sees("[role=alert]", /needs a newer browser.*Update.*lacks Map.groupBy, Set.prototype.union\.$/);
    expect(requests.filter((url) => !url.includes("/games/") || url.includes("matchmake"))).toEqual([]);
  });

  test.each([
    ["does not load", (page) => page.route(SCRIPT, (route) => route.abort()), "did not load"],
    ["does not parse", script("let let"), "SyntaxError"],
    ["throws at once", script("throw new Error('broken')"), "broken"],
    ["throws on its first room", (page) => page.addInitScript("Map.groupBy = () => null.broken"), "broken"],
  ])("a page whose script %s says so", async (_, prepare, cause) => {
    const { visitor } = await open(prepare);
    await visitor.sees("[role=alert]", new RegExp(`could not start.*Reload.*${RegExp.escape(cause)}`));
  });

  test("an error from elsewhere, or after the start, leaves the page in place", async () => {
    const { visitor } = await open((page) =>
      page.addInitScript(() => {
        addEventListener("DOMContentLoaded", () =>
          dispatchEvent(new ErrorEvent("error", { filename: "extension.js" })),
        );
        window.started = new Promise((resolve) => addEventListener("muster:started", resolve));
      }),
    );
    await visitor.page.evaluate(async () => {
      await window.started;
      dispatchEvent(new ErrorEvent("error", { filename: location.href }));
    });
    expect(await visitor.page.locator(".board").count()).toBe(1);
  });

  test("the other parts of the page load when they are used", async () => {
    const visitor = await visit("?scene=two-by-two");
    const loaded = () =>
      visitor.page.evaluate(() =>
        performance
          .getEntriesByType("resource")
          .map(({ name }) => name)
          .join(),
      );
    await visitor.sees('.lane-card[data-lane="live"]', /arrived/i);
    expect(await loaded()).not.toMatch(/\/(inspector|worker|open|save|replay-player|new-board)-/);
    await visitor.press("i");
    await visitor.sees(".inspector-header", "Optimal");
    expect(await loaded()).toContain("/inspector-");
    expect(await loaded()).not.toMatch(/\/(open|save|new-board)-/);
  });
});
