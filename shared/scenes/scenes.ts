// The gallery's boards. In the drawings, `#` marks where a wall will drop.

import type { CompareRequest } from "../compare/compare.ts";
import { oneOf, read } from "../world/schema.ts";
import { drawn, marked } from "./drawing.ts";
import { GALLERY, type SceneId } from "./gallery.ts";
import { generateMap } from "./maps.ts";
import { scatterUnits } from "./placement.ts";

export interface Scene {
  id: SceneId;
  title: string;
  /** One sentence on what to watch. */
  watch: string;
  /** Built afresh each time that it is read. */
  readonly setup: CompareRequest;
}

const RIVER = [
  "@@@...........@@@@...........@@@",
  "@@.............@@@@...........@@",
  "@....@@.........@@@.....@@@....@",
  ".....@@.................@@@.....",
  "................@@@.............",
  "...............@@@@.............",
  "..........@...@@@@..............",
  "....aaa...@...@@@....@@.........",
  "....aaa...@...@@@....@@.........",
  "...............##...............",
  "..............@@@...............",
  "..........@...@@@@.....AAA......",
  "....BB....@....@@@@...@AAA......",
  "....BB..........@@@...@.........",
  "....BB..........@@@...@@@.......",
  "......@@@......@@@..............",
  "......@@@..................bb...",
  "@.............@@@..........bb..@",
  "@@...........@@@@..........bb.@@",
  "@@@@........@@@@@@..........@@@@",
];

// biome-ignore format: a drawing
const CORRIDOR = [
  "@@@@@@@@@@@@@@@",
  "@@@@.@@@@@@@@@@",
  "@Ba.........bA@",
  "@@@@@@@@@@@@@@@",
];

// biome-ignore format: a drawing
const DOOR = [
  "........@........",
  ".BBB....@....AAA.",
  "........@........",
  "........@........",
  ".................",
  "........@........",
  "........@........",
  "..aaa...@...bbb..",
  "........@........",
];

const CROSSROADS = [
  "@@@@@@@D.@@@@@@@",
  "@@@@@@@D.@@@@@@@",
  "@@@@@@@c.@@@@@@@",
  "@@@@@@@c.@@@@@@@",
  "@@@@@@@..@@@@@@@",
  "@@@@@@@..@@@@@@@",
  "@@@@@@....@@@@@@",
  "BBaa........bbAA",
  "................",
  "@@@@@@....@@@@@@",
  "@@@@@@@..@@@@@@@",
  "@@@@@@@..@@@@@@@",
  "@@@@@@@d.@@@@@@@",
  "@@@@@@@d.@@@@@@@",
  "@@@@@@@C.@@@@@@@",
  "@@@@@@@C.@@@@@@@",
];

const BRIDGE = [
  "...........@@@..........",
  "........................",
  "...........@@@..........",
  "..........@@@@..........",
  "..........@@@...........",
  "..........@@@...........",
  "..........@@@@..........",
  "...........@@@..........",
  ".aaa.......@@@......AAA.",
  ".aaa........#.......AAA.",
  "...........@@@..........",
  "..........@@@@..........",
];

const SPEEDS = [
  "@@@@@@@@@@@@@@@@@@@@@@",
  "......@@@@@@@@@@....A.",
  "a....b@@@@@@@@@@B...A.",
  "a.....................",
  "a....b@@@@@@@@@@B...A.",
  "......@@@@@@@@@@......",
  "@@@@@@@@@@@@@@@@@@@@@@",
];

const FOG = [
  "........................",
  "........................",
  "....@@@@@@@@@@@@@@@@....",
  "....@@@@@@@@@@@@@@@@....",
  "aa.................#..AA",
  "aa.................#..AA",
  "....@@@@@@@@@@@@@@@@....",
  "....@@@@@@@@@@@@@@@@....",
  "....@@@@@@@@@@@@@@@@....",
  "........................",
  "........................",
];

const SIMPLE_LANES: CompareRequest["lanes"] = ["live", "on-conflict", "periodic"];

function withWallAt(turn: number, rows: string[]): CompareRequest {
  return { ...drawn(rows), events: [{ turn, add: marked(rows, "#"), remove: [] }] };
}

const SETUPS: Record<SceneId, () => CompareRequest> = {
  welcome: () => ({ ...withWallAt(8, RIVER), lanes: SIMPLE_LANES }),
  "two-by-two": () => ({
    map: ["..", ".."],
    units: [
      { start: [1, 0], goal: [1, 1] },
      { start: [0, 1], goal: [1, 1] },
    ],
    arrival: "vanish",
    lanes: ["live"],
  }),
  corridor: () => ({ ...drawn(CORRIDOR), lanes: ["live", "on-conflict"] }),
  door: () => ({ ...drawn(DOOR), lanes: SIMPLE_LANES }),
  crossroads: () => ({ ...drawn(CROSSROADS), lanes: SIMPLE_LANES }),
  bridge: () => ({ ...withWallAt(7, BRIDGE), lanes: ["live", "resolve", "on-conflict", "periodic"] }),
  speeds: () => ({ ...drawn(SPEEDS, { b: 3 }), lanes: SIMPLE_LANES }),
  warehouse() {
    const map = generateMap("warehouse", { width: 33, height: 16, seed: 2 });
    return { map, units: scatterUnits(map, 24, { seed: 1 }), lanes: SIMPLE_LANES };
  },
  crowd() {
    const map = generateMap("caves", { width: 96, height: 60, seed: 1 });
    return { map, units: scatterUnits(map, 500), lanes: ["live"] };
  },
  deliveries() {
    const map = generateMap("warehouse", { width: 33, height: 19, seed: 2 });
    const units = scatterUnits(map, 90).map(({ start }) => ({ start }));
    return { map, units, deliveries: true, lanes: ["live", "local", "learned"] };
  },
  fog: () => ({ ...withWallAt(2, FOG), sight: 3, lanes: ["live", "local"] }),
  saboteur() {
    const map = generateMap("rooms", { width: 29, height: 17, span: 5, seed: 1 });
    return { map, units: scatterUnits(map, 12), saboteur: { budget: 8 }, lanes: SIMPLE_LANES };
  },
};

export const SCENES: readonly Scene[] = GALLERY.map((caption) => ({
  ...caption,
  get setup() {
    return SETUPS[caption.id]();
  },
}));

export function sceneById(id: string): Scene {
  const ids = SCENES.map((scene) => scene.id);
  return SCENES[ids.indexOf(read(oneOf(ids), id, '"scene"'))];
}
