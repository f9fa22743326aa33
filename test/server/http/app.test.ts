import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { serverInfo } from "../../../client/connect.ts";
import { refuseOrigin } from "../../../server/http/origins.ts";
import { readSettings } from "../../../server/settings.ts";
import { startServer } from "../../../server/start.ts";
import { drawnRoom, enter, eventually, metric, serverForFile } from "../../support/servers.ts";

const server = serverForFile({ origins: ["https://friend.example"], roomsPerMinute: 4, messageMb: 0.1 });

it("serves the page under a strict policy, its health, and how the network could reach it", async () => {
  writeFileSync(join(server.services.settings.page, "index.html"), "<title>Muster</title>");
  const page = await fetch(`${server.url}/?room=abc`);
  expect(await page.text()).toBe("<title>Muster</title>");
  expect(page.headers.get("content-security-policy")).toMatch(/^default-src 'self';(?!.*unsafe)/);
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  expect(await serverInfo(server.url)).toMatchObject({ loopback: true, networkUrls: server.networkUrls });
});

it("reports each of its counters before it has counted anything", async () => {
  const faults = ["planner_thread", "planning", "room", "save", "unreadable_save", "slow_client"];
  const series = [
    ...faults.map((kind) => `faults_total{kind="${kind}"}`),
    ...["done", "refused", "failed"].map((outcome) => `commands_total{outcome="${outcome}"}`),
    "sent_bytes_total",
  ];
  for (const name of series) expect(await metric(server, name), name).toBe(0);
});

it("reports its rooms, clients, clock and planning to Prometheus", async () => {
  await drawnRoom(server, ["a..A"], { paused: false });
  expect([await metric(server, "rooms"), await metric(server, "clients")]).toEqual([1, 1]);
  for (const name of ["tick_lateness_seconds_count", "planning_seconds_count", "save_seconds_count"])
    await eventually(async () => expect(await metric(server, name)).toBeGreaterThan(0));
});

it("refuses a page of a foreign origin, on HTTP and on the socket", async () => {
  const ask = (origin: string) => fetch(`${server.url}/api/rooms`, { headers: { origin } });
  expect((await ask(server.url)).status).toBe(200);
  expect((await ask("https://friend.example")).headers.get("access-control-allow-origin")).toBe(
    "https://friend.example",
  );
  const headers = { origin: "https://foreign.example", connection: "Upgrade", upgrade: "websocket" };
  expect((await ask(headers.origin)).status).toBe(403);
  const [upgrade] = await once(request(`${server.url}/process/room`, { headers }).end(), "response");
  expect(upgrade.statusCode).toBe(403);
});

it.each([
  ["http://192.168.1.5:2567", "192.168.1.5:2567", { host: "0.0.0.0" }, true],
  ["https://muster.example", "muster.example", { host: "0.0.0.0" }, true],
  ["http://localhost:3000", "localhost:2567", {}, false],
  ["http://localhost:2568", "127.0.0.1:2567", { redisUrl: "redis://localhost" }, true],
  ["http://rebound.example:2567", "rebound.example:2567", {}, false],
  ["null", "localhost:2567", {}, false],
])("a page from %s may use %s under %j: %s", (origin, host, options, allowed) => {
  expect(refuseOrigin(origin, host, readSettings({ page: ".", ...options }, {})) === undefined).toBe(allowed);
});

describe("limits", () => {
  it("turn down a message that is too large with its reason, and keep the seat", async () => {
    const map = Array(400).fill(".".repeat(400));
    await expect(enter(server, { create: { map } })).rejects.toThrow("too large");
    const host = await drawnRoom(server, ["a"]);
    await expect(host.load({ map })).rejects.toThrow("too large");
    await eventually(() => host.step());
  });

  it("slow down an address that makes rooms too fast", async () => {
    await drawnRoom(server, ["a"]);
    await expect(drawnRoom(server, ["a"])).rejects.toMatchObject({
      code: 429,
      message: expect.stringContaining("too many new rooms"),
    });
  });
});

describe("settings", () => {
  it("come from the options, then the environment, then the defaults", () => {
    const environment = { PORT: "80", HOST: "", MUSTER_MAX_ROOMS: "7", MUSTER_ORIGINS: "https://a.example/, *" };
    const expected = { port: 81, host: "127.0.0.1", maxRooms: 7, origins: ["https://a.example", "*"] };
    expect(readSettings({ port: 81, page: "." }, environment)).toMatchObject(expected);
  });

  it("are refused by name", async () => {
    const read = (environment) => () => readSettings({ page: "." }, environment);
    expect(read({ PORT: "eighty" })).toThrow('PORT is "eighty"; expected a whole number from 0 to 65535');
    expect(read({ MUSTER_ORIGINS: "a.example" })).toThrow('MUSTER_ORIGINS is "a.example"; expected origins such as');
    expect(read({ MUSTER_KEEP_DAYS: "0" })).toThrow("MUSTER_KEEP_DAYS is 0; expected a number above 0");
    expect(read({ REDIS_URL: "http://:secret@a" })).toThrow(/^REDIS_URL is not valid; expected a URL such as \S+$/);
    await expect(startServer({ port: server.port, page: "." })).rejects.toThrow(`port ${server.port} is in use`);
  });
});
