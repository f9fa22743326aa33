import { expect, test } from "vitest";
import { assignStyles, pathOf } from "../../client/board/lane-styles.ts";
import { LANE_NAMES } from "../../shared/strategies/built-in.ts";

const custom = (count) => Array.from({ length: count }, (_, at) => `lane-${at}`);

test("the built-in lanes and eight more each have a hue and a shape of their own", () => {
  const lanes = [...LANE_NAMES, "imported", ...custom(8)];
  const styles = lanes.map(assignStyles(lanes));
  expect(new Set(styles.map(({ hue }) => hue)).size).toBe(lanes.length);
  expect(new Set(styles.map(pathOf)).size).toBe(lanes.length);
});

test("with a recording's lanes on top, no two look the same", () => {
  const lanes = custom(24);
  expect(new Set(lanes.map(assignStyles(lanes)).map((style) => style.hue + pathOf(style))).size).toBe(24);
});
