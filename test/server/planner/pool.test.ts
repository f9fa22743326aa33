import { pino } from "pino";
import { expect, it, onTestFinished, vi } from "vitest";
import { Metrics } from "../../../server/metrics.ts";
import { packMessage, packReply, unpackMessage, unpackReply } from "../../../server/planner/cargo.ts";
import { plannerAt } from "../../../server/planner/line.ts";
import { PlannerPool } from "../../../server/planner/pool.ts";
import { Match } from "../../../shared/compare/match.ts";
import { Planner } from "../../../shared/engine/planner/planner.ts";
import { firstState } from "../../../shared/engine/setup.ts";
import { generateMap } from "../../../shared/scenes/maps.ts";
import { scatterUnits } from "../../../shared/scenes/placement.ts";
import { drawnSetup } from "../../support/matches.ts";
import { eventually } from "../../support/servers.ts";

it("every kind of job and answer crosses between threads unchanged", async () => {
  const planner = new Planner();
  const kinds = new Set();
  const open = (receive) => {
    const send = planner.open((reply) => {
      expect(unpackReply(structuredClone(packReply(reply)))).toEqual(reply);
      receive(reply);
    });
    return (message) => {
      kinds.add(message.job?.kind);
      expect(unpackMessage(structuredClone(packMessage(message)))).toEqual(message);
      send(message);
    };
  };
  const match = new Match(firstState(drawnSetup(["a....A", "b.....", "c...C."], { arrival: "vanish" })), {
    planner: open,
  });
  for (const command of [() => match.editWalls({ add: [[3, 0]] }), () => match.order([1], [5, 1]), () => {}]) {
    planner.drain();
    match.step();
    command();
  }
  expect([...kinds]).toEqual(expect.arrayContaining(["plan", "step", "order", "optimum", "measure"]));
});

it("a thread that has work and finishes no slice for 40 s is replaced, and an idle one is not", async () => {
  vi.useFakeTimers({ toFake: ["setInterval"] });
  const metrics = new Metrics();
  const pool = new PlannerPool(1, pino({ enabled: false }), metrics);
  onTestFinished(async () => {
    vi.useRealTimers();
    await pool.close();
  });
  await pool.ready();
  const [idle] = pool.workers;
  const terminate = vi.spyOn(idle, "terminate");
  vi.advanceTimersByTime(40_000);
  expect(terminate).not.toHaveBeenCalled();

  const tenant = { onLost: vi.fn(), onError: vi.fn() };
  const map = generateMap("maze", { width: 32, height: 32 });
  const hopeless = firstState({ map, units: scatterUnits(map, 120), timeLimitMs: 60_000 });
  new Match(hopeless, { planner: plannerAt(pool.connect(tenant), tenant.onError) });
  await eventually(() => {
    vi.advanceTimersByTime(40_000);
    expect(tenant.onLost).toHaveBeenCalledOnce();
  });
  expect(pool.workers).not.toContain(idle);
});
