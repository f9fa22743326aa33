import { expect, test } from "vitest";
import { costText, lossText, stateText, verdictLine } from "../../client/format.ts";

const scoreOf = (verdict, fromHere?) => ({
  verdict: { cost: 219, lowerBound: 212, ms: 14.2, fromTurn: 0, blocked: 0, ...verdict },
  fromHere,
});

test.each([
  ["optimal, cost 212, 14 ms", { state: "optimal", cost: 212 }],
  ["optimal from turn 6, cost 219, 14 ms", { state: "optimal", fromTurn: 6 }],
  ["unproven, cost 219; bound 212, gap 3.2%", { state: "feasible" }],
  ["unproven, cost 100,000; bound 99,999, gap 0.1%", { state: "feasible", cost: 100_000, lowerBound: 99_999 }],
  ["repaired, 219; 2 units blocked", { state: "repaired", blocked: 2 }],
])("a verdict reads %j", (line, verdict) => {
  expect(verdictLine(scoreOf(verdict))).toBe(line);
});

test("the optimum from here is stated only once it is proven", () => {
  const line = (status) => verdictLine(scoreOf({ state: "repaired" }, { status, cost: 218, lowerBound: 217 }));
  expect(line("optimal")).toBe("repaired, 219; optimum from here 217");
  expect(line("feasible")).toBe("repaired, 219; optimum from here at least 217");
});

test("a figure that is only a bound is marked as one", () => {
  const choices = [{ name: "periodic", stepwise: true }];
  expect(costText({ lane: "periodic", state: "moving", projected: 40 }, choices)).toBe("≥ 40");
  expect(costText({ lane: "periodic", state: "arrived", projected: 40 }, choices)).toBe("40");
  expect(costText({ lane: "live", state: "moving", projected: 40 }, choices)).toBe("40");
  expect(lossText({ turns: 7, bound: "at most" })).toBe("≤ +7");
});

test("a lane that the server does not offer counts as stepwise, unless it plays an imported plan", () => {
  const cost = (lane) => costText({ lane, state: "moving", projected: 40 }, []);
  expect([cost("flow"), cost("imported")]).toEqual(["≥ 40", "40"]);
});

test("a lane whose strategy broke has failed, and any other is stuck", () => {
  const text = (kind) => stateText({ state: "stuck", stuck: { kind } }, { withKind: true });
  expect([text("failed"), text("deadlock")]).toEqual(["failed", "stuck: deadlock"]);
});
