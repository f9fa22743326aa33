// How the pointer and the keys feel.

/** How often painted walls are sent during a stroke. Shorter shows them sooner, and causes more repairs. */
export const BRUSH_BATCH_MS = 100;
/** The pixels that a press may move and still be a click. More forgives a shaky hand, and misses short drags. */
export const DRAG_THRESHOLD = { mouse: 5, touch: 10 };
/** How near a click must be to a unit, however small the cells. More is easier to hit, and harder to deselect. */
export const CLICK_REACH_PIXELS = 10;
/** How near a box must come to a unit's middle. More also takes units that it barely touches. */
export const BOX_REACH_CELLS = 0.3;
/** How far an arrow key pans. More is quicker, and less exact. */
export const PAN_PIXELS = 60;
/** How far the cursor moves with Ctrl or Alt, likewise. */
export const LEAP_CELLS = 8;
