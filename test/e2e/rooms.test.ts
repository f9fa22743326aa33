import { expect, test } from "vitest";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import { describeInBrowser } from "./support/browser.ts";
import { openRelay } from "./support/relay.ts";
import { PATIENCE } from "./support/visitor.ts";

const EMPTY = { map: ["......", "......", "......"], lanes: ["live"] };

describeInBrowser("rooms", ({ site, visit, bot }) => {
  test("a first visit lands in the welcome scene, with its link, and shows what the wall cost", async () => {
    const visitor = await visit();
    expect(await visitor.page.getByLabel("Link to this room").inputValue()).toBe(visitor.page.url());
    await visitor.sees(".top-bar", "HOST=0.0.0.0");
    await visitor.sees(".verdict-line", /^repaired, \d+; optimum from here/);
    await visitor.sees('.lane-card[data-lane="live"]', /\+\d+ from walls/);
    expect(await visitor.page.locator(".drawer, dialog").count()).toBe(0);
  });

  test("a browser whose socket stalls, and one whose socket drops, ends with the server's board", async () => {
    const map = generateMap("open", { width: 48, height: 32 });
    const units = scatterUnits(map, 150).map(({ start }) => ({ start }));
    const room = await bot({
      create: { map, units, deliveries: true, lanes: ["live", "local"], turnMs: 20, paused: true },
    });
    const relay = await openRelay(site().port);
    const slow = await visit(`${relay.url}/?room=${room.roomId}`);

    const playOn = async (row: number) => {
      const until = room.turn + 15;
      await room.pause(false);
      await room.editWalls({ add: Array.from({ length: 20 }, (_, x) => [x + 10, row]) });
      await expect.poll(() => room.turn, PATIENCE).toBeGreaterThan(until);
      await room.pause();
    };
    // A late joiner has only the server's word for the board.
    const matchesLateJoiner = async () => {
      const late = await visit(`?room=${room.roomId}`);
      await expect.poll(async () => (await slow.board()) === (await late.board()), PATIENCE).toBe(true);
      expect(await slow.text(".lane-cards, .turn")).toBe(await late.text(".lane-cards, .turn"));
      await late.page.close();
    };

    relay.stall();
    await playOn(10);
    expect(await slow.text(".turn")).toBe("Turn 0paused");
    relay.mend();
    await matchesLateJoiner();

    relay.cut();
    await slow.sees(".notices", "Reconnecting");
    await playOn(20);
    relay.mend();
    await slow.sees(".notices", /^$/);
    await matchesLateJoiner();
  });

  test("a reload keeps the seat, its units and the host's role, and others cannot take those units", async () => {
    const host = await visit("?scene=two-by-two");
    await host.drop({ "small.map": "height 3\nwidth 6\nmap\n......\n......\n......\n" });
    await host.sees(".room-title", "small");
    await host.click("Units");
    await host.drag([0, 2], [1, 2], 6);
    const room = await bot({ roomId: host.roomId, spectator: true });
    await expect.poll(() => room.owners, PATIENCE).toEqual([room.host, room.host]);

    await host.page.reload();
    await host.click("People");
    await host.sees(".players", "Player 1you, host");
    expect(room.players).toHaveLength(2);
    await host.press("a");
    await host.rightClick([5, 0], 6);
    await expect.poll(() => room.positions, PATIENCE).toContainEqual([5, 0]);

    const guest = await visit(`?room=${host.roomId}`);
    await guest.drag([0, 2], [5, 0], 6);
    await guest.sees(".notice.refusal", "Only Player 1 can command");
    await host.click("Remove Player 3");
    await guest.sees(".gate", "no longer in this room");
  });

  test("hostile names stay text in the list, on cursors, in the score, the title and the lobby", async () => {
    const name = "<img src=x onerror=alert(1)>";
    const listed = await bot({ name, create: { ...EMPTY, title: `${name}2`, public: true } });
    const room = await bot({ name, create: { ...EMPTY, title: name } });
    const visitor = await visit(`?room=${room.roomId}&watch`);
    await room.spawn({ cells: [[1, 1]] });
    room.point({ cursor: [2.5, 1.5] });
    await visitor.click("People");
    for (const place of [".players", ".cursor", ".verdict", ".room-title", ".card"]) await visitor.sees(place, name);
    expect(await visitor.page.title()).toBe(`${name} · Muster`);
    expect(await visitor.page.locator("img").count()).toBe(0);
    await visitor.sees(".players", "you, watching");

    await visitor.page.locator("a.card").click();
    await expect.poll(() => listed.players.length, PATIENCE).toBe(2);
  });

  test("the spectators' link shows no way to play, and no other link, after a reload too", async () => {
    const host = await visit("?scene=two-by-two");
    await host.click("People");
    const spectator = await visit(await host.page.getByLabel("Link for spectators").inputValue());
    await spectator.page.reload();
    await spectator.click("People");
    await spectator.sees(".players", "Player 2you, watching");
    expect(await spectator.page.getByRole("switch", { name: "Only watch" }).isDisabled()).toBe(true);
    const links = await spectator.page.locator(".share input").evaluateAll((all) => all.map(({ value }) => value));
    expect(new Set(links)).toEqual(new Set([spectator.page.url()]));
    expect(spectator.page.url() + (await spectator.page.content())).not.toContain(host.roomId);
    await host.sees(".players", "Player 2watching");
    expect(await host.page.getByRole("button", { name: "Make Player 2 the host" }).count()).toBe(0);
  });

  test("a link to no room says so, and offers a new one", async () => {
    const visitor = await visit("?room=nowhere");
    await visitor.sees(".gate", "could not be opened");
    await visitor.click("Open a new room");
    await visitor.sees(".hint", /\w/);
    expect(visitor.roomId).not.toBe("nowhere");
  });
});
