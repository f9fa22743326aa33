import type { Page } from "playwright-core";
import { connect, type NewRoom } from "../client/connect.ts";
import { generateMap } from "../shared/scenes/maps.ts";
import { scatterUnits } from "../shared/scenes/placement.ts";
import { openSite, type Site } from "../test/e2e/support/site.ts";
import { type Bench, percentile } from "./bench.ts";

export const about = "the page's script time a frame with 2,000 moving units, by a Chromium trace";

const UNITS = 2000;
const VIEWPORT = { width: 1440, height: 900 };
/** The trace's events during which script runs. They nest, and cover messages and input as well as drawing. */
const SCRIPT = new Set(["FunctionCall", "FireAnimationFrame", "TimerFire", "EventDispatch", "RunMicrotasks"]);

interface Case {
  name: string;
  side: number;
  lanes: Extract<NewRoom, { map: unknown }>["lanes"];
  /** Keys that the viewer presses first. */
  keys?: string[];
  pans?: boolean;
}

const CASES: Case[] = [
  { name: "one lane", side: 256, lanes: ["live"] },
  { name: "one lane, all selected", side: 64, lanes: ["live"], keys: ["a"] },
  { name: "all selected, zoomed in, panning", side: 256, lanes: ["live"], keys: ["a", "+", "+", "+", "+"], pans: true },
  { name: "two lanes as ghosts, scoreboard open", side: 256, lanes: ["live", "local"], keys: ["b"] },
  { name: "one lane, panning", side: 2048, lanes: ["live"], pans: true },
];

/** Times are in microseconds. `tdur` is the thread's CPU time. */
interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  ts: number;
  dur?: number;
  tdur?: number;
}

export async function run({ quick, seed, report }: Bench): Promise<void> {
  await using site = await openSite();
  const rows = [];
  for (const item of quick ? CASES.slice(0, 1) : CASES) {
    const frames = scriptByFrame(await trace(site, item, quick ? 2 : 5, seed));
    const wall = frames.map((frame) => frame.wall);
    const cpu = frames.map((frame) => frame.cpu);
    rows.push({
      case: item.name,
      map: `${item.side}×${item.side}`,
      frames: frames.length,
      "median, ms": percentile(wall, 0.5),
      "p99, ms": percentile(wall, 0.99),
      "median CPU, ms": percentile(cpu, 0.5),
      "p99 CPU, ms": percentile(cpu, 0.99),
    });
  }
  report("Script a frame: 2,000 units, 10 turns and one edit a second, without a GPU. The target is 8 ms", rows);
}

async function trace(site: Site, item: Case, seconds: number, seed: number): Promise<TraceEvent[]> {
  const { side, lanes, keys = [], pans } = item;
  const map = generateMap("random", { width: side, height: side, seed });
  // The units keep to one corner, so that a large map tries the page and not the planner.
  const corner = map.slice(0, 256).map((row) => row.slice(0, 256));
  const units = scatterUnits(corner, UNITS, { seed });
  const room = await connect(site.url, { create: { map, units, lanes, turnMs: 100, paused: true } });
  const page = await site.browser.newPage({ viewport: VIEWPORT });
  await page.goto(`${site.url}/?room=${room.roomId}`);
  await page.locator(".verdict:not([data-state=planning])").waitFor({ timeout: 120_000 });
  for (const key of keys) await page.keyboard.press(key);
  await room.pause(false);
  await page.waitForTimeout(1000);

  await site.browser.startTracing(page, { categories: ["devtools.timeline", "v8.execute"] });
  for (let second = 0; second < seconds; second++) {
    const edit = room.editWalls({ add: [[20 + second, 30]] });
    await Promise.all([edit, pans ? pan(page) : page.waitForTimeout(1000)]);
  }
  const events = JSON.parse((await site.browser.stopTracing()).toString()).traceEvents;
  await page.close();
  await room.leave();
  return events;
}

/** Drags the map round a circle in a second. */
async function pan({ mouse }: Page): Promise<void> {
  const began = performance.now();
  await mouse.move(800, 400);
  await mouse.down({ button: "middle" });
  for (let angle = 0; angle < 2 * Math.PI; angle = (2 * Math.PI * (performance.now() - began)) / 1000) {
    await mouse.move(700 + 100 * Math.cos(angle), 400 + 100 * Math.sin(angle));
  }
  await mouse.up({ button: "middle" });
}

/** All the script on the page's thread from the end of one frame's drawing to the end of the next, in milliseconds. */
function scriptByFrame(events: readonly TraceEvent[]): { wall: number; cpu: number }[] {
  const drawing = events.find(({ name }) => name === "FireAnimationFrame");
  const scripts = events
    .filter(({ name, pid, tid, dur }) => SCRIPT.has(name) && pid === drawing?.pid && tid === drawing.tid && dur)
    .sort((a, b) => a.ts - b.ts || (b.dur ?? 0) - (a.dur ?? 0));
  const frames = [{ wall: 0, cpu: 0 }];
  let end = 0;
  for (const { name, ts, dur = 0, tdur = dur } of scripts) {
    if (ts < end) continue;
    end = ts + dur;
    frames[frames.length - 1].wall += dur / 1000;
    frames[frames.length - 1].cpu += tdur / 1000;
    if (name === "FireAnimationFrame") frames.push({ wall: 0, cpu: 0 });
  }
  return frames.slice(0, -1);
}
