// What can be tuned in the choice of an order's goals.
import { perSlice } from "../../search/settings.ts";

/** The most units that are matched exactly, in cubic time and with a distance field each. More get a greedy match. */
export const EXACT_UNITS = 128;
/** Distance fields that a greedy match may use. More serve fewer goals each, which matches better but searches more. */
export const MOST_PATCHES = 128;
/** Costs that the Hungarian method looks at in a slice of time. */
export const COSTS_PER_SLICE = perSlice(60_000);
