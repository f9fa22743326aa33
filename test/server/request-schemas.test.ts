import { expect, it } from "vitest";
import * as requests from "../../server/requests.ts";
import { read } from "../../shared/world/schema.ts";

it.each([
  [requests.profile, { colour: 1 }, "color"],
  [requests.roomChanges, { titel: "a" }, "title"],
  [requests.watch, { route: [] }, "routes"],
  [requests.sceneSource, { scene: "door", pause: true }, "paused"],
  [requests.recordingSource, { recording: "", turns: 1 }, "turn"],
])("an unknown key is refused with the nearest known one: %#", (shape, payload, nearest) => {
  expect(() => read(shape, payload)).toThrow(`the nearest known key is "${nearest}"`);
});

it("a source keeps every key that the room does not know, for the engine to judge", () => {
  const source = read(requests.source, requests.parse('{"title":" a ","constructor":1,"__proto__":2}'));
  expect(Object.entries(source).flat()).toEqual(["title", "a", "constructor", 1, "__proto__", 2]);
});

it("a list is not taken for an object", () => {
  expect(() => requests.parse("[]")).toThrow("expected an object");
  expect(() => read(requests.newRoom, [], '"create"')).toThrow('"create" is []; expected an object');
});
