import { afterEach, expect, it, vi } from "vitest";
import { requireMemory } from "../../server/memory.ts";

const MB = 2 ** 20;

function inContainer(spareMb: number) {
  vi.spyOn(process, "constrainedMemory").mockReturnValue(process.memoryUsage.rss() + spareMb * MB);
  // The page cache has taken all the rest.
  vi.spyOn(process, "availableMemory").mockReturnValue(MB);
}

afterEach(() => void vi.restoreAllMocks());

it("a container's page cache does not count as used", () => {
  inContainer(300);
  expect(() => requireMemory()).not.toThrow();
});

it("a container's limit does count", () => {
  inContainer(300);
  expect(() => requireMemory(250 * MB)).toThrow("short of memory");
  inContainer(50);
  expect(() => requireMemory()).toThrow("short of memory");
});
