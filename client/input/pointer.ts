// Turns a mouse, a pen or fingers on the canvas into gestures.
import type { Point } from "../../shared/world/grid.ts";
import { type Area, clamp } from "../board/camera.ts";
import { box, cursor, selection, tool } from "../state/view.ts";
import { cellAt, panBy, paneAt, panes, positionIn, zoomBy } from "../state/viewport.ts";
import { Brush } from "./brush.ts";
import { order } from "./commands.ts";
import { select, selectableUnits, unitNear, unitsIn } from "./selection.ts";
import { DRAG_THRESHOLD } from "./tuning.ts";

/** What one press does, from down to up. Points are on the canvas. */
interface Gesture {
  drag(to: Point, from: Point): void;
  end(wasDragged: boolean, event: PointerEvent): void;
  cancel?(): void;
}

/** Listens on the canvas for as long as it is on the page. */
export function listenToPointers(canvas: HTMLCanvasElement): void {
  const pressed = new Map<number, Point>();
  let press: { gesture: Gesture; start: Point; isDrag: boolean } | undefined;
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };

  canvas.onpointerdown = (event) => {
    const point = pointOf(event);
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, point);
    press?.gesture.cancel?.();
    press = pressed.size === 1 ? { gesture: begin(event, point), start: point, isDrag: false } : undefined;
  };

  canvas.onpointermove = (event) => {
    const point = pointOf(event);
    const last = pressed.get(event.pointerId);
    if (event.pointerType !== "touch") hover(cellAt(positionIn(paneAt(point), point)));
    if (!last) return;
    const other = pressed.entries().find(([id]) => id !== event.pointerId)?.[1];
    pressed.set(event.pointerId, point);
    if (other) pinch(other, last, point);
    if (!press) return;
    press.isDrag ||= distance(press.start, point) > DRAG_THRESHOLD[event.pointerType === "mouse" ? "mouse" : "touch"];
    if (press.isDrag) press.gesture.drag(point, last);
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    pressed.delete(event.pointerId);
    if (event.type === "pointerup") press?.gesture.end(press.isDrag, event);
    else press?.gesture.cancel?.();
    press = undefined;
  };

  canvas.onpointerleave = () => hover(undefined);
  canvas.oncontextmenu = (event) => event.preventDefault();

  canvas.ondblclick = (event) => {
    const point = pointOf(event);
    const pane = paneAt(point);
    const isOnUnit = unitNear(positionIn(pane, point), panes.value.indexOf(pane)) !== undefined;
    if (tool.value === "select" && isOnUnit && !event.shiftKey) select(selectableUnits());
  };

  canvas.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A trackpad's pinch arrives as a wheel with Ctrl held, in smaller steps.
    zoomBy(2 ** (-clamp(pixels * (event.ctrlKey ? 6 : 1), -200, 200) / 400), pointOf(event));
  };
}

function begin(event: PointerEvent, start: Point): Gesture {
  const pane = paneAt(start);
  const lane = panes.value.indexOf(pane);
  const position = positionIn(pane, start);
  const cell = cellAt(position);
  const isFinger = event.pointerType !== "mouse";
  // Ctrl and a click is the right-click of a Mac with one button.
  const isRight = event.button === 2 || event.ctrlKey;

  if (isRight || event.button === 1 || tool.value === "pan") {
    return {
      drag: (to, from) => panBy([to[0] - from[0], to[1] - from[1]]),
      end(wasDragged, { shiftKey }) {
        if (isRight && !wasDragged && cell) order(cell, shiftKey);
      },
    };
  }

  if (tool.value !== "select") {
    const brush = new Brush(tool.value, position);
    // A finger may be the first of a pinch, so it paints nothing until it moves or lifts.
    if (!isFinger) brush.lineTo(position);
    return {
      drag: (to) => brush.lineTo(positionIn(pane, to)),
      end(wasDragged) {
        if (!wasDragged) brush.lineTo(position);
        brush.finish();
      },
      cancel: () => brush.cancel(),
    };
  }

  const unit = unitNear(position, lane);
  const clearBox = (): void => {
    box.value = undefined;
  };
  return {
    drag(to) {
      box.value = spanning(position, positionIn(pane, to));
    },
    end(_, { shiftKey }) {
      if (box.value) select(unitsIn(box.value, lane), shiftKey);
      else if (unit !== undefined) select([unit], shiftKey || isFinger);
      else if (isFinger && cell && selection.value.size > 0) order(cell, false);
      else select([], shiftKey);
      clearBox();
    },
    cancel: clearBox,
  };
}

function hover(cell: Point | undefined): void {
  const shown = cursor.value;
  const isSame = cell?.[0] === shown?.cell[0] && cell?.[1] === shown?.cell[1];
  if (!isSame) cursor.value = cell && { cell, isBold: false };
}

/** One finger of two has moved: the map follows their middle, and their spread. */
function pinch(still: Point, from: Point, to: Point): void {
  panBy([(to[0] - from[0]) / 2, (to[1] - from[1]) / 2]);
  const spread = Math.max(distance(still, to), 1) / Math.max(distance(still, from), 1);
  zoomBy(spread, [(still[0] + to[0]) / 2, (still[1] + to[1]) / 2]);
}

function distance([fromX, fromY]: Point, [toX, toY]: Point): number {
  return Math.hypot(toX - fromX, toY - fromY);
}

/** The area between two positions, grown by `grow` cells to the right and down. */
export function spanning([oneX, oneY]: Point, [otherX, otherY]: Point, grow = 0): Area {
  return {
    left: Math.min(oneX, otherX),
    top: Math.min(oneY, otherY),
    right: Math.max(oneX, otherX) + grow,
    bottom: Math.max(oneY, otherY) + grow,
  };
}
