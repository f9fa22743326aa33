// The scoreboard as a flat map of paths to JSON values, such as "score.lanes.0.cost" to "212".
import type { RoundScore, Total } from "../compare/state.ts";
import type { RoomSettings } from "./commands.ts";

export interface Figures {
  score: RoundScore;
  /** The sums of the rounds that are too old to be listed. */
  earlier: readonly Total[];
  settings: RoomSettings;
}

/** Lists of numbers stay whole, so the set of paths is small and fixed. Times are cut to two decimals. */
export function flatten(tree: object, flat = new Map<string, string>(), prefix = ""): Map<string, string> {
  for (const [key, value] of Object.entries(tree)) {
    if (value === undefined) continue;
    const branches = typeof value === "object" && value !== null && !isWhole(value);
    if (branches) flatten(value, flat, `${prefix}${key}.`);
    else flat.set(prefix + key, JSON.stringify(typeof value === "number" ? Math.round(value * 100) / 100 : value));
  }
  return flat;
}

const isWhole = (value: object): boolean => Array.isArray(value) && typeof value[0] !== "object";

/** An empty value stands for one that is absent. */
export function unflatten(flat: Iterable<[string, string]>): Figures {
  type Tree = { [key: string]: Tree };
  const tree: Tree = {};
  for (const [path, value] of flat) {
    if (value === "") continue;
    const keys = path.split(".");
    let branch = tree;
    for (let depth = 1; depth < keys.length; depth++) {
      branch[keys[depth - 1]] ??= (/^\d/.test(keys[depth]) ? [] : {}) as Tree;
      branch = branch[keys[depth - 1]];
    }
    branch[keys[keys.length - 1]] = JSON.parse(value);
  }
  return tree as unknown as Figures;
}
