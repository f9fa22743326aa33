import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Clock } from "../../../server/game/clock.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.restoreAllMocks().useRealTimers());

function timesOf(play: (clock: Clock) => void) {
  const times: number[] = [];
  const began = performance.now();
  play(new Clock(() => times.push(performance.now() - began)));
  return times;
}

it("keeps its beat when it is told the same period again", () => {
  const times = timesOf((clock) => {
    for (let call = 0; call < 20; call++) {
      clock.run(200);
      vi.advanceTimersByTime(30);
    }
  });
  expect(times).toEqual([200, 400, 600]);
});

it("returns to its own beat after a stall, without catching up", () => {
  const times = timesOf((clock) => {
    clock.run(200);
    const now = performance.now.bind(performance);
    vi.spyOn(performance, "now").mockImplementation(() => now() + 450);
    vi.advanceTimersByTime(550);
  });
  expect(times).toEqual([650, 800, 1000]);
});

it("counts a new period from the last tick, and stands still while it is stopped", () => {
  const times = timesOf((clock) => {
    for (const [period, ms] of [
      [200, 250],
      [100, 160],
      [undefined, 590],
      [100, 100],
    ]) {
      clock.run(period);
      vi.advanceTimersByTime(ms as number);
    }
  });
  expect(times).toEqual([200, 300, 400, 1100]);
});
