// What a simulation can run. The engine itself names only the live lane, so a game that wants no other bundles no other.
import * as v from "valibot";
import type { Saboteur } from "../bots/saboteur.ts";
import { live } from "../strategies/live.ts";
import { DRIVEN, IMPORTED, laneName } from "../strategies/names.ts";
import type { Strategy } from "../strategies/strategy.ts";
import { asLane, type UserStrategies } from "../strategies/user-strategy.ts";
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { read } from "../world/schema.ts";
import type { PlaybackController } from "./control/playback-controller.ts";
import type { readImportedPlan } from "./imported-plan.ts";
import type { Searches } from "./planner/searches.ts";
import type { Settings } from "./state.ts";

export interface Catalog {
  /** By name, in the order of the scoreboard. */
  lanes: Readonly<Record<string, Strategy>>;
  /** Those of extras.ts. */
  extras?: {
    Saboteur: typeof Saboteur;
    PlaybackController: typeof PlaybackController;
    readImportedPlan: typeof readImportedPlan;
    searches: Pick<Searches, "sabotage" | "optimum">;
    checkWeights(file: unknown): unknown;
  };
}

/** Outside browsers, where size is no matter, the package's entry replaces this with the extras. */
export const defaults: { catalog: Catalog } = { catalog: { lanes: { live } } };

export const NEEDS_EXTRAS =
  "in a browser, the other built-in lanes, an imported plan, weights and the saboteur need the option { extras }";

export const userStrategies = v.nullish(
  v.custom<UserStrategies>(
    (given) => typeof given === "object" && Object.values(Object(given)).every((each) => typeof each === "function"),
    "an object of functions, by their lanes' names",
  ),
  {},
);

/** A catalog with a user's strategies too. Throws an `InputError` for a name that will not do. */
export function withStrategies(catalog: Catalog, strategies: UserStrategies): Catalog {
  const lanes = Object.entries(strategies).map(([name, strategy]) => {
    if (read(laneName, name, "a strategy's name") in catalog.lanes || name === IMPORTED || name === DRIVEN) {
      throw new InputError(`a strategy cannot be named "${name}", as a built-in lane is`);
    }
    return [name, asLane("A strategy of the user's own", strategy)];
  });
  if (lanes.length > LIMITS.strategies) {
    throw new InputError(`${lanes.length} strategies are too many; the limit is ${LIMITS.strategies}`);
  }
  return { ...catalog, lanes: { ...catalog.lanes, ...Object.fromEntries(lanes) } };
}

/** Throws an `InputError` for bad weights, and for settings that the catalog cannot run. */
export function checkSettings({ extras }: Catalog, settings: Settings): Settings {
  if (!extras && (settings.saboteur || settings.weights)) throw new InputError(NEEDS_EXTRAS);
  return { ...settings, weights: extras?.checkWeights(settings.weights) };
}
