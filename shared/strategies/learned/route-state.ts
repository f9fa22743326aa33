import { NO_STEP, type Route } from "./route.ts";

/** One unit's route and recent progress, from which the policy's observations are made. */
export class RouteState {
  cell = -1;
  goal = -1;
  /** Steps to the goal with nobody in the way: now, and at their lowest, which they reached on turn `nearestAt`. */
  stepsLeft = 0;
  fewestSteps = 0;
  nearestAt = 0;
  route: Route | undefined = undefined;
  /** The step that its route wants this turn, or `NO_STEP` if it moves as in lane `local`. */
  direction = NO_STEP;
  /** The cost to the goal by that step, and how much more its next best move would cost. */
  cost = 0;
  regret = 0;
  /** A unit whose wanted step is onto this one's cell. */
  follower: RouteState | undefined = undefined;
  /** Whether its period bars a step this turn. */
  resting = false;
  /** Tries in a row on which it got no nearer. */
  stalled = 0;
  /** From 0 to 1: how often it has got nearer lately. */
  momentum = 0;
  yields = false;
  /** Above 0 if it wants a new route. The most urgent are served first. */
  rerouteScore = 0;
}
