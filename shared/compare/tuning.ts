// What keeping score may cost.

export const SCORING = {
  /** A round whose edits flip more cells than this has no hindsight optimum. */
  mostEditedCells: 8192,
  /** Past this many units times cells, a search on a board of its own is too dear to run again after every edit. */
  largeRound: 2 ** 25,
  /** Lanes whose distance left is being measured. Under a flood of orders, further ones keep their own projections. */
  mostMeasures: 32,
  /** A chart that outgrows this many points keeps every second one. */
  chartPoints: 256,
} as const;
