import { type Catalog, withStrategies } from "../../shared/engine/catalog.ts";
import { extras } from "../../shared/engine/extras.ts";

/** All the built-in lanes, and the strategies of these names, which only a planner thread runs. */
export function catalogWith(names: readonly string[]): Catalog {
  const elsewhere = (): never => {
    throw new Error("this strategy runs on a planner thread");
  };
  return withStrategies(extras, Object.fromEntries(names.map((name) => [name, elsewhere])));
}
