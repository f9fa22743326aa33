// What can be tuned in lane `learned`, apart from its weights. The shipped weights were trained with these values, so a
// change to any but the size of a slice calls for `muster train`.
import { perSlice } from "../../search/settings.ts";

// Finding routes.
/**
 * The cells that a turn may search: so many for each unit, and a share of the map up to a limit. More keep routes
 * fresher, and take longer each turn.
 */
export const ALLOWANCE_PER_UNIT = 40;
export const ALLOWANCE_SHARE = 1 / 8;
export const MOST_MAP_ALLOWANCE = 50_000;
/**
 * Turns' worth of allowance that may be saved up, all of which a round begins with. More routes more units at once, in
 * a longer turn.
 */
export const SAVED_TURNS = 32;
/** What clearing a route's table takes from the allowance. Less allows fewer routes on a large map. */
export const CELLS_CLEARED_PER_EXPANSION = 64;
/** How far a search goes on past the unit. More keeps the route of a unit that is pushed further, and searches more. */
export const MARGIN_STEPS = 8;
/** A route's flow is shared over this many steps more than it has. More makes short routes weigh less in the tolls. */
export const PADDING = 8;

// Learning the traffic.
/** The step size of TD(0). More follows a jam sooner, and also chance. */
export const LEARNING_RATE = 0.1;
/** How much of a step's expected delay is still ahead after a lost turn. More makes lasting jams dearer. */
export const DISCOUNT = 0.8;
/**
 * Each cell's estimates fade once in so many turns, to this share, but only so many cells a turn. Faster fading tries a
 * slow step again sooner, and forgets a lasting jam.
 */
export const FADE_TURNS = 4;
export const FADED = 0.95;
export const MOST_FADED_CELLS = 8192;
/** A flow that counts as light traffic. Flows are measured against it, so that every useful weight is near 1. */
export const LIGHT = 0.1;

// The policy.
/** The scores before any weights, against 0 for following the route. Lower ones need more evidence to do otherwise. */
export const YIELD_SCORE = -2;
export const REROUTE_SCORE = -1;
/** The turns under way that one point of learned priority is worth. More lets the policy overrule seniority further. */
export const PRIORITY_TURNS = 300;
/** The weight of the last turn in a unit's momentum. More forgets earlier progress sooner. */
export const MOMENTUM_RATE = 0.3;
/** A unit that has stalled this often in a row never yields. More allows longer waits, also of two for each other. */
export const LONGEST_YIELD = 3;
/**
 * A unit that gets no nearer for so many turns goes first. Fewer end starvation sooner, and overrule the policy more.
 */
export const UNIT_PATIENCE = 96;
/** The size of a slice of time. */
export const EXPANSIONS_PER_SLICE = perSlice(15_000);
