// The package's root outside browsers, where a `Simulation` has the extras without being given them.
import { defaults } from "./engine/catalog.ts";
import { extras } from "./engine/extras.ts";

export * from "./browser.ts";

defaults.catalog = extras;
