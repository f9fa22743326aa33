import { pino } from "pino";
import { expect, it, onTestFinished, vi } from "vitest";
import { Metrics } from "../../../server/metrics.ts";
import { PlannerPool } from "../../../server/planner/pool.ts";
import { Match } from "../../../shared/compare/match.ts";
import { extras } from "../../../shared/engine/extras.ts";
import { plannerAt } from "../../../shared/engine/planner/port.ts";
import { generateMap } from "../../../shared/scenes/maps.ts";
import { scatterUnits } from "../../../shared/scenes/placement.ts";
import { stateOf } from "../../support/matches.ts";
import { eventually } from "../../support/servers.ts";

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
  const hopeless = stateOf({ map, units: scatterUnits(map, 120), timeLimitMs: 60_000 });
  new Match(hopeless, { catalog: extras, planner: plannerAt(pool.connect(tenant)) });
  await eventually(() => {
    vi.advanceTimersByTime(40_000);
    expect(tenant.onLost).toHaveBeenCalledOnce();
  });
  expect(pool.workers).not.toContain(idle);
});
