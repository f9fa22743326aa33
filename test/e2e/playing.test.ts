import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readMap, readScenario, writeMap } from "../../shared/formats/moving-ai.ts";
import { checkPlan, readPlan } from "../../shared/formats/plans.ts";
import { NO_WEIGHTS } from "../../shared/strategies/learned/weights.ts";
import { describeInBrowser } from "./support/browser.ts";
import { ROOT } from "./support/site.ts";
import { PATIENCE } from "./support/visitor.ts";

const example = (name: string) => readFileSync(join(ROOT, "examples", name), "utf8");
const KEEP = { "keep.map": example("keep.map"), "keep.scen": example("keep.scen") };
const YARD = ["........", "........", "...@....", "........", "........", "........"];
const IN_THE_YARD = { map: YARD, units: [{ start: [0, 0] }, { start: [0, 1] }], lanes: ["live"], turnMs: 20 };

describeInBrowser("playing", ({ visit, bot }) => {
  test("one browser loads a scenario, the other orders a squad and walls it off, and both see the repair", async () => {
    const host = await visit();
    await host.drop(KEEP);
    await host.page.getByLabel("Rows to load").fill("8");
    await host.click("Load");
    await host.sees(".verdict-line", /^optimal( from turn \d+)?, cost \d+, [\d.]+ m?s$/);
    const guest = await visit(await host.page.getByLabel("Link to this room").inputValue());
    const room = await bot({ roomId: host.roomId, spectator: true });
    await host.press("]", "]");
    await guest.sees('.lane-card[data-lane="live"]', "arrived");
    const goals = readScenario(KEEP["keep.scen"], readMap(KEEP["keep.map"]), { units: 8 }).map(({ goal }) => goal);
    expect(room.positions).toEqual(goals);

    await host.click("Pause");
    await guest.sees(".turn", "paused");
    await guest.drag([0, 0], [19, 23], 40);
    const squad = goals.filter(([x]) => x <= 19).length;
    await guest.sees(".selection-bar", `${squad} units`);
    await guest.rightClick([38, 12], 40);
    await host.sees(".verdict", /^optimal, cost \d+.*assignment of cells.*order of \d units by Player 2/);
    const ordered = room.score.verdict.cost;

    await guest.click("Wall");
    await guest.drag([33, 12], [33, 13], 40);
    for (const player of [host, guest]) await player.sees(".verdict-line", /^repaired, \d+; optimum from here \d+$/);
    expect(room.score.verdict.cost).toBeGreaterThan(ordered);
    await host.click("Play");
    await expect.poll(() => room.score.lanes[0].state, PATIENCE).toBe("arrived");
    const { cost } = room.score.lanes[0];
    for (const player of [host, guest]) await player.sees('.lane-card[data-lane="live"]', `arrived${cost}`);
    expect(room.positions.filter((point) => point && point[0] > 33).length).toBeGreaterThanOrEqual(squad);
  });

  test("in the corridor scene on-conflict is stuck while live arrives, and one viewer can look back", async () => {
    const visitor = await visit();
    await visitor.click("Scenes");
    await visitor.page.getByRole("button", { name: "One passing bay" }).click();
    await visitor.sees(".hint", "ducks into the bay");
    await visitor.press("]", "]");
    await visitor.sees('.caption[data-lane="on-conflict"]', "stuck: deadlock");
    await visitor.sees('.caption[data-lane="live"]', "arrived");
    await visitor.sees('.lane-card[data-lane="on-conflict"]', /units 0 at \(\d+, \d\) and 1 at .* block each other/);

    const room = await bot({ roomId: visitor.roomId, spectator: true });
    await visitor.page.getByLabel("Timeline").fill(String(room.score.startTurn + 2));
    await visitor.sees('.caption[data-lane="on-conflict"]', "moving");
    const { turn } = room;
    await expect.poll(() => room.turn, PATIENCE).toBeGreaterThan(turn + 2);
    expect(await visitor.text(".turn")).toBe("Turn 2");
    await visitor.click("Back to the room");
    await visitor.sees('.caption[data-lane="on-conflict"]', "stuck");
  });

  test("the inspector steps through the smallest example, shows a node on the board, and compares a switch", async () => {
    const visitor = await visit("?scene=two-by-two");
    const { page } = visitor;
    await visitor.sees('.lane-card[data-lane="live"]', /arrived/i);
    await visitor.press("i");
    await visitor.sees(".inspector-header", "Optimal, cost 3");

    const rootBoard = await visitor.board();
    await page.getByRole("treeitem", { name: "[A↓]<B↑>{}, g 1, h 3, f 4. Held back" }).click();
    await visitor.sees(".inspector-node", "[A↓]<B↑>{}");
    await expect.poll(async () => (await visitor.board()) === rootBoard, PATIENCE).toBe(false);
    await visitor.press("ArrowUp");
    await visitor.sees(".inspector-node", "the moves of A and B collide");

    await visitor.press("Home", "ArrowRight");
    await visitor.sees(".inspector-count", "1 / 4");
    expect(await page.getByRole("treeitem").count()).toBe(3);
    await visitor.press(" ");
    await visitor.sees(".inspector-narration", "Found a plan for A and B, of cost 3.");

    await page.getByRole("group", { name: "Partial expansion" }).getByLabel("Off").click();
    await visitor.sees('.inspector-runs [aria-current="true"]', /^full expansion.*3 optimal$/);
    expect(await visitor.text("[role=treeitem]")).not.toContain("<B↑>");

    await visitor.press("Escape");
    await page.locator(".inspector").waitFor({ state: "detached" });
  });

  test("the keyboard alone selects, orders, queues, paints, spawns, removes and opens the help", async () => {
    const room = await bot({ create: IN_THE_YARD });
    const player = await visit(`?room=${room.roomId}`);
    await player.press("n", "Shift+ArrowDown", "Enter");
    await player.sees(".selection-bar", "2 units");
    await player.press("Escape", "n", "Control+ArrowRight", "g");
    await expect.poll(() => room.positions[0], PATIENCE).toEqual([7, 0]);

    await room.pause();
    await player.press("Control+ArrowDown", "g", "ArrowLeft", "Shift+G");
    await expect.poll(() => room.lanes[0].goals[0], PATIENCE).toEqual([47, 46]);
    await player.press("s", "2", "ArrowLeft", "Shift+ArrowUp", "Enter");
    await expect.poll(() => room.grid.toRows().slice(4), PATIENCE).toEqual([".....@..", ".....@.."]);
    expect(room.lanes[0].goals[0]).toEqual([]);

    await player.press("Escape", "Escape", "4", "ArrowLeft", "Enter", "1");
    await player.sees(".selection-bar", "1 unit");
    await expect.poll(() => room.positions[2], PATIENCE).toEqual([4, 4]);
    await player.press("a");
    await player.sees(".selection-bar", "3 units");
    await player.press("Delete");
    await expect.poll(() => room.positions, PATIENCE).toEqual([null, null, null]);
    await player.press("?");
    await player.sees("dialog", "Go to the cursor");
    await player.press("Escape", "b");
    await player.sees(".drawer", "removal of 3 units");
  });

  test("on a phone, taps select and order, a refusal gives its reason, and two fingers zoom", async () => {
    const room = await bot({ create: IN_THE_YARD });
    const phone = await visit(`?room=${room.roomId}`, {
      viewport: { width: 360, height: 700 },
      hasTouch: true,
      isMobile: true,
    });
    const tap = async (x: number, y: number) => phone.page.touchscreen.tap(...(await phone.place([x, y], 8)));
    await tap(0, 1);
    await tap(3, 2);
    await phone.sees(".notice.refusal", "the target (3, 2) is inside a wall");
    await tap(6, 5);
    await expect.poll(() => room.positions[1], PATIENCE).toEqual([6, 5]);
    expect(await phone.page.evaluate(() => document.querySelector(".top-bar")?.scrollWidth)).toBe(360);

    const width = async () => (await phone.page.locator(".map").boundingBox())?.width as number;
    const [fitted, [x, y]] = [await width(), await phone.place([4, 3], 8)];
    const touch = await phone.page.context().newCDPSession(phone.page);
    const fingers = (spread: number) => [-1, 1].map((side, id) => ({ id, x: x + side * spread, y }));
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(40) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(80) });
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await expect.poll(width, PATIENCE).toBeCloseTo(2 * fitted, -1);
  });

  test("saved files are valid, a saved plan plays as a lane, and a recording carries on from any turn", async () => {
    const visitor = await visit("?scene=door");
    await visitor.press("]", "]", "f");
    await visitor.sees('.lane-card[data-lane="live"]', "arrived");
    const files = {
      "door.map": await visitor.download("Save the map"),
      "door.scen": await visitor.download("Save the scenario"),
      "door.txt": await visitor.download("Save the plan"),
    };
    const recording = await visitor.download("Save the recording");
    await visitor.click("Scores");
    const [{ cost }] = JSON.parse(await visitor.download("JSON")).rounds[0].lanes;
    expect(await visitor.download("CSV")).toContain(`,live,arrived,${cost},`);
    const map = readMap(files["door.map"]);
    const problem = { map, units: readScenario(files["door.scen"], map) };
    expect(checkPlan(problem, readPlan(files["door.txt"], problem))).toMatchObject({ valid: true, cost });

    await visitor.drop(files);
    await visitor.sees('.lane-card[data-lane="imported"]', `arrived${cost}`);

    const first = visitor.roomId;
    const withWeights = JSON.parse(recording);
    withWeights.state.settings.weights = NO_WEIGHTS;
    await visitor.drop({ "door.json": JSON.stringify(withWeights) });
    await visitor.sees(".verdict", "door.json");
    await visitor.page.getByLabel("Timeline").fill("5");
    await visitor.click("Carry on from here");
    await visitor.sees(".verdict", "carried on from turn 5");
    expect(visitor.roomId).not.toBe(first);
  });

  test("a broken file is refused with its line and cause, and the largest map draws", async () => {
    const visitor = await visit("?scene=two-by-two");
    await visitor.drop({ "bad.map": "type octile\nheight 2\nwidth 2\nmap\n..\n.\n" });
    await visitor.sees(".notice.refusal", "bad.map:6: the row has 1 cells");
    await visitor.drop({ "keep.scen": KEEP["keep.scen"] });
    await visitor.sees(".notice.refusal", "keep.scen:2: the row is for a 40×24 map");
    await visitor.drop({ "new.json": '{"format": "muster-recording", "version": 99}' });
    await visitor.sees(".notice.refusal", "version 99");
    await visitor.drop({ "deep.json": `{"format": "muster-weights", "toll": ${"[".repeat(100)}` });
    await visitor.sees(".notice.refusal", "deep.json: it is nested too deeply");
    for (const [name, megabytes] of [
      ["long.map", 128],
      ["long.json", 256],
    ]) {
      await visitor.page.evaluate(
        ([name, megabytes]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(Array(megabytes + 1).fill(new Blob([" ".repeat(2 ** 20)])), name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        },
        [name, megabytes],
      );
      await visitor.sees(".notice.refusal", `${name}: the file is too long; the limit is ${megabytes} MB`);
    }

    await visitor.drop({ "half.map": writeMap(Array(2048).fill("@".repeat(1024) + ".".repeat(1024))) });
    await visitor.sees(".room-title", "half");
    const redAt = (side: number) =>
      visitor.page
        .locator(".board canvas")
        .first()
        .evaluate((canvas: HTMLCanvasElement, offset) => {
          return canvas.getContext("2d")?.getImageData(canvas.width / 2 + offset, canvas.height / 2, 1, 1).data[0];
        }, side);
    await expect.poll(async () => [await redAt(-50), await redAt(50)], PATIENCE).toEqual([0x46, 0xff]);
  });
});
