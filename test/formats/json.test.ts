import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../shared/formats/json.ts";
import { InputError, LIMITS, readRecording } from "../../shared/index.ts";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

test("JSON parses as it would unmeasured, with or without a byte-order mark", async () => {
  await fc.assert(
    fc.property(fc.json({ maxDepth: 5 }), fc.constantFrom("", "\ufeff"), (text, mark) => {
      expect(parseJson(mark + text)).toEqual(JSON.parse(text));
    }),
  );
});

test("nesting is taken up to the limit", () => {
  expect(parseJson(nested(LIMITS.jsonDepth))).toHaveLength(1);
  expect(() => parseJson(nested(LIMITS.jsonDepth + 1))).toThrow("it is nested too deeply; the limit is 64 levels");
});

test("what is inside a string does not count", () => {
  const value = ["\\", `"${"[{,:".repeat(100)}`];
  expect(parseJson(JSON.stringify(value), { values: 3, keys: 0 })).toEqual(value);
});

test.each([
  ['{"a":[1,2],"b":3}', { values: 5, keys: 2 }],
  ['{"34":0,"\\u0035":0}', { values: 3, keys: 4 }],
])("%s is taken at its counts, and refused below them", (text, { values, keys }) => {
  expect(parseJson(text, { values, keys })).toEqual(JSON.parse(text));
  expect(() => parseJson(text, { values: values - 1 })).toThrow(`has too many values; the limit is ${values - 1}`);
  expect(() => parseJson(text, { keys: keys - 1 })).toThrow(`has too many keys; the limit is ${keys - 1}`);
});

test.each(["", '{"a', '"\\', "\u001b[2J", `${"1".repeat(100_000)}x`])(
  "broken JSON gets a short, printable refusal: %#",
  (text) => {
    const parse = () => parseJson(text, { what: "the line" });
    expect(parse).toThrow(InputError);
    expect(parse).toThrow(/^the line is not JSON \(\P{C}{10,150}\)$/u);
  },
);

test("a recording is refused by name if it is too deep or too long", () => {
  expect(() => readRecording(nested(100_000), { file: "f" })).toThrow("f: it is nested too deeply");
  expect(() => readRecording(" ".repeat(LIMITS.recordingLength + 1))).toThrow("the limit for a recording is 256 MB");
});
