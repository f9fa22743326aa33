// How much the board draws, and for how long. More detail costs frame time, and clutters a crowded board.

/** How long new walls and repaired routes are highlighted. The board is redrawn every frame meanwhile. */
export const HIGHLIGHT_MS = 2200;
/** How long an order's target is marked, likewise. */
export const ORDER_MARKER_MS = 550;
/** The longest that a step is animated. At slower speeds units then rest, and so does the drawing. */
export const LONGEST_TWEEN_MS = 500;
/** How long a step is animated in a replay. Longer is smoother, and lags behind the timeline. */
export const REPLAY_TWEEN_MS = 200;
/** The latest edits that are highlighted, and the most walls that such an edit may add. */
export const MOST_HIGHLIGHTS = 24;
/** With more routes than this, only those of a selection of up to this many units are drawn. */
export const MOST_ROUTES = 150;
/** The steps drawn over all routes. With fewer, long routes show only how they begin. */
export const MOST_ROUTE_STEPS = 5000;
/** With more units than this, routes are not sent until a few are selected. Higher costs bandwidth too. */
export const CROWD_UNITS = 600;
/** The queued goals that are drawn for each unit. */
export const SHOWN_GOALS = 8;
/** On small cells, more selection rings than this become dots, which are quicker to draw and do not blur. */
export const MOST_SMALL_RINGS = 200;
/** The fog's resolution, as a share of its pane's. Lower is quicker, and softens its edge. */
export const FOG_DETAIL = 1 / 4;
