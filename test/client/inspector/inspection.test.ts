import { expect, test } from "vitest";
import { inspect } from "../../../client/inspector/inspection.ts";
import { layOut } from "../../../client/inspector/layout.ts";
import { explainNode, labelOf, narrateStep, titleOf, viewOf } from "../../../client/inspector/notation.ts";
import { FIRST_SETTINGS, switched } from "../../../client/inspector/session.ts";

const ONE_EXIT = {
  map: ["..", ".."],
  units: [
    { start: [1, 0], goal: [1, 1] },
    { start: [0, 1], goal: [1, 1] },
  ],
  arrival: "vanish",
};
const PASSING_BAY = {
  map: [".....", "@@.@@"],
  units: [
    { start: [0, 0], goal: [4, 0] },
    { start: [4, 0], goal: [0, 0] },
  ],
};

const drawn = (problem, trace, step) =>
  layOut(trace, step).map(
    ({ node, column }) => `${"  ".repeat(column)}${labelOf(problem, node).join("")} ${node.kind} f=${node.f}`,
  );

test("the smallest example reads as a tree, and stepping back takes its later nodes away", () => {
  const { trace, stats } = inspect(ONE_EXIT, FIRST_SETTINGS);
  const tree = [
    "[]<>{A B} root f=2",
    "  []<A· A←>{B} held f=3",
    "[A↓]<>{B} partial f=2",
    "  [A↓ B→]<>{} pruned f=2",
    "  [A↓]<B↑>{} held f=4",
    "[A↓ B·]<>{} turn f=3",
    "  []<B· B↑>{} held f=4",
    "[B→]<>{} turn f=3",
  ];
  expect(drawn(ONE_EXIT, trace, trace.steps.length - 1)).toEqual(tree);
  expect(drawn(ONE_EXIT, trace, 1)).toEqual(tree.slice(0, 3));
  expect(stats).toMatchObject({ status: "optimal", cost: 3, expansions: 3 });
});

test("a node's view has its chosen, colliding and held-back moves", () => {
  const { nodes } = inspect(ONE_EXIT, FIRST_SETTINGS).trace;
  const unitsIn = (label) =>
    viewOf(
      ONE_EXIT,
      nodes.find((node) => labelOf(ONE_EXIT, node).join("") === label),
    ).units;
  expect(unitsIn("[A↓]<B↑>{}")).toMatchObject([
    { name: "A", at: [1, 0], chosen: [1, 1], held: [] },
    { name: "B", at: [0, 1], held: [[0, 0]] },
  ]);
  expect(unitsIn("[A↓ B→]<>{}").map(({ pruned }) => pruned)).toEqual([true, true]);
  expect(unitsIn("[B→]<>{}").map(({ name }) => name)).toEqual(["B"]);
});

test("switching to whole joint moves gives the root a child for every mix of moves", () => {
  const { trace } = inspect(ONE_EXIT, switched(FIRST_SETTINGS, { jointMoves: true }));
  expect(trace.nodes.filter(({ parent }) => parent === 0)).toHaveLength(3 * 3);
});

test("independence detection shows each of its searches, and every step and node has its sentence", () => {
  const { trace } = inspect(PASSING_BAY, { ...FIRST_SETTINGS, independenceDetection: true, heuristic: "pairs" });
  expect(trace.searches.map(titleOf)).toEqual([
    "A alone",
    "B alone",
    "A again, avoiding B",
    "B again, avoiding A",
    "A and B together",
  ]);
  trace.steps.forEach(({ node }, step) => {
    expect(layOut(trace, step).map((row) => row.node.id)).toContain(node);
    expect(narrateStep(trace, step)).not.toMatch(/undefined|NaN/);
  });
  for (const node of trace.nodes) expect(explainNode(node, false)).not.toMatch(/undefined|NaN/);
  expect(narrateStep(trace, trace.steps.length - 1)).toBe("Found a plan for A and B, of cost 11.");
});
