// The engine's settings.

export const SCHEDULER = {
  /** A job keeps the thread this long before the choice is made again. Longer makes an order wait behind it. */
  quantumMs: 1,
  /**
   * The margin that `think({ ms })` leaves for a slice that runs over: at first, at most, and what is left of it after
   * each call. More keeps the budget better while code is cold, and plans less in each frame.
   */
  firstMarginMs: 4,
  mostMarginShare: 1 / 3,
  marginDecay: 0.95,
  /** Better plans are sent no more often than this, as taking them costs the simulation time too. */
  updateMs: 20,
  /** After this long, a job stops going ahead of other simulations' jobs of the next priority, and so on, fourfold. */
  patienceMs: 50,
  /** A planner in a worker lets messages in this often. Browsers rest 4 ms after each stretch. */
  workerStretchMs: 10,
} as const;

export const SESSION = {
  /** How long an order waits to learn that it is impossible. After that it is taken, and planned for like any other. */
  orderLimitMs: 250,
  /** How long an order's proof goes ahead of the other lanes. Most end in this time, and more holds those lanes up. */
  proofHeadStartMs: 15,
  /** What one search may hold, however small or large its simulation's share of the memory is. */
  leastSearchBytes: 32 * 2 ** 20,
  mostSearchBytes: 256 * 2 ** 20,
} as const;

export const CONTROL = {
  /** The furthest ahead that a search starts, in turns. Further gives it longer, and its plan comes into force later. */
  longestLead: 32,
  /** In real time, a search that finds no plan is tried this often, with twice the time at each try. */
  tries: 4,
  /** The time that a round's plan may take to improve as the units walk, in time limits. */
  refineLimits: 4,
  /** Every refinement counts as this share of a time limit, so that ones which end at once cannot go on for ever. */
  leastRefineShare: 1 / 16,
  /** How often units may stand in the same places before a lane is stuck. Enough for any lane's patience to run out. */
  repeats: 12,
} as const;
