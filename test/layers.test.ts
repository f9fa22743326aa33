// Biome sees to it that no files import each other. This sees to the folders.
import { globSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";

const SHARED = join(import.meta.dirname, "../shared");

/** Each may import only itself and those before it. A file belongs to the longest entry that its path begins with. */
const LAYERS = [
  "world/",
  "formats/",
  "search/",
  ...["settings.ts", "attempt.ts", "solo-bound.ts"].map((file) => `solvers/${file}`),
  ...["od", "lazy-cbs", "lacam", "lns", "repair", "flow", "assignment"].map((folder) => `solvers/${folder}/`),
  "solvers/",
  "strategies/",
  "bots/",
  "engine/",
  "compare/",
  "scenes/",
  "learning/",
  "protocol/",
  "",
];

const layerOf = (file) =>
  LAYERS.indexOf(
    LAYERS.filter((start) => file.startsWith(start))
      .sort()
      .at(-1),
  );

test("in shared/, imports point one way, types' too", () => {
  const imports = globSync("**/*.ts", { cwd: SHARED }).flatMap((file) =>
    [...readFileSync(join(SHARED, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, target]) => [
      file,
      relative(SHARED, join(SHARED, dirname(file), target)),
    ]),
  );
  expect(imports.length).toBeGreaterThan(500);
  expect(imports.filter(([file, target]) => layerOf(target) > layerOf(file))).toEqual([]);
});
