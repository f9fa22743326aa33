import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import { openRedis } from "../../../server/redis.ts";
import { RedisStore } from "../../../server/store/redis-store.ts";
import { freePort, noRedis, redisCli, startRedis } from "../../support/redis.ts";
import { eventually, tempFolder } from "../../support/servers.ts";

const saveOf = (text: string) => ({ whole: true, put: { head: new TextEncoder().encode(text) }, drop: [] });

function open(port: number, processId: string) {
  const store = new RedisStore(openRedis(`redis://127.0.0.1:${port}`), { processId }, 60_000);
  onTestFinished(() => store.close());
  return store;
}

it.skipIf(noRedis)(
  "a claim that waited in a stalled Redis does not take a room whose lease ran out meanwhile",
  async () => {
    const port = await freePort();
    const { child } = await startRedis(port);
    const [holder, other] = [open(port, "holder"), open(port, "other")];
    await eventually(async () => expect(await other.claim("room")).toEqual({ outcome: "missing" }));
    await holder.write("room", saveOf("first"));
    child.kill("SIGSTOP");
    const claim = other.claim("room").catch(() => ({ outcome: "held" }));
    await sleep(4200);
    child.kill("SIGCONT");
    expect([(await claim).outcome, await holder.write("room", saveOf("second"))]).toEqual(["held", "saved"]);
  },
);

it.skipIf(noRedis)("a snapshot from before a room was claimed does not take it from its process", async () => {
  const [port, folder] = [await freePort(), tempFolder()];
  const { stop } = await startRedis(port, folder);
  const [earlier, present] = [open(port, "earlier"), open(port, "present")];
  await earlier.write("room", saveOf("old"));
  await earlier.release("room");
  redisCli(port, "save");
  await eventually(async () => expect(await present.claim("room")).toMatchObject({ parts: saveOf("old").put }));
  expect(await earlier.write("room", saveOf("stale"))).toBe("taken");
  await stop();
  await startRedis(port, folder);
  await eventually(async () => expect(await present.renew(["room"])).toEqual(new Map([["room", "missing"]])));
  expect(await present.write("room", { ...saveOf("new"), whole: false })).toBe("missing");
  expect([await present.write("room", saveOf("new")), await earlier.write("room", saveOf("stale"))]).toEqual([
    "saved",
    "taken",
  ]);
});
