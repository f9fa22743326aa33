// The canvas, with the lanes' captions and the other players' cursors over it.
import { computed, effect } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { costText, formatNumber, stateText } from "../format.ts";
import { listenToPointers } from "../input/pointer.ts";
import { LaneName } from "../panels/controls.tsx";
import { repairHighlight, wallHighlights } from "../state/live-snapshot.ts";
import { isDark, reducedMotion } from "../state/preferences.ts";
import { replay, shownLanes, shownScores } from "../state/replay.ts";
import { connection, hues, others, room } from "../state/room.ts";
import * as view from "../state/view.ts";
import { camera, canvasSize, laneNames, laneStyleOf, mapSize, panes, snapshot } from "../state/viewport.ts";
import { clamp, originOf } from "./camera.ts";
import { readPalette } from "./canvas.ts";
import { CAPTION_HEIGHT } from "./panes.ts";
import { type Frame, Renderer } from "./renderer.ts";

/** The width that a caption needs, even over a narrow map. */
const CAPTION_WIDTH = 220;

const palette = computed(() => ({ isDark: isDark.value, ...readPalette() }));

const frame = computed((): Frame | undefined => {
  if (!snapshot.value) return undefined;
  const isLive = !replay.value;
  return {
    snapshot: snapshot.value,
    size: canvasSize.value,
    panes: panes.value,
    camera: camera.value,
    palette: palette.value,
    ghosts: view.layout.value === "ghosts",
    reducedMotion: reducedMotion.value,
    hues: hues.value,
    styleOf: laneStyleOf.value,
    selection: view.selection.value,
    othersSelections: isLive ? others.value.map(({ hue, selection }) => ({ hue, units: selection })) : [],
    repairHighlight: isLive ? repairHighlight.value : undefined,
    wallHighlights: isLive ? wallHighlights.value : [],
    orderMarker: view.orderMarker.value,
    pendingCells: view.pendingCells.value,
    box: view.box.value,
    cursor: view.cursor.value,
    inspected: view.inspected.value,
  };
});

/** Redraws at most once a frame, and not at all while nothing changes. Returns the function that stops it. */
function startRenderLoop(terrainCanvas: HTMLCanvasElement, canvas: HTMLCanvasElement): () => void {
  const renderer = new Renderer(terrainCanvas, canvas);
  let request = 0;
  const paint = (): void => {
    const isMoving = frame.value && renderer.draw(frame.value, performance.now());
    request = isMoving ? requestAnimationFrame(paint) : 0;
  };
  const observer = new ResizeObserver(([{ contentRect }]) => {
    canvasSize.value = { width: contentRect.width, height: contentRect.height };
  });
  observer.observe(canvas);
  const stops = [
    effect(() => {
      if (frame.value) request ||= requestAnimationFrame(paint);
    }),
    effect(() => {
      const cell = replay.value ? undefined : view.cursor.value?.cell;
      connection.value?.point({ cursor: cell ? [cell[0] + 0.5, cell[1] + 0.5] : null });
    }),
    effect(() => connection.value?.point({ selection: [...view.selection.value] })),
  ];
  return () => {
    for (const stop of stops) stop();
    observer.disconnect();
    cancelAnimationFrame(request);
  };
}

export function Board(): VNode {
  const terrainCanvas = useRef<HTMLCanvasElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (!terrainCanvas.current || !canvas.current) return;
    listenToPointers(canvas.current);
    return startRenderLoop(terrainCanvas.current, canvas.current);
  }, []);
  return (
    <div class="board" data-tool={view.tool.value}>
      <canvas ref={terrainCanvas} />
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: the role lets arrow keys past a screen reader. */}
      <canvas ref={canvas} tabIndex={0} role="application" aria-label="The board. Press ? for its keys." />
      <MapFrames />
      <Captions />
    </div>
  );
}

/** An element where the map lies in each pane, which places the others' cursors by their cells. */
function MapFrames(): VNode[] {
  const { width, height } = mapSize.value;
  const { scale } = camera.value;
  return panes.value.map((pane, index) => {
    const [left, top] = originOf(camera.value, pane);
    return (
      <div key={index} class="pane" style={pixels(pane)} aria-hidden="true">
        <div class="map" style={pixels({ left, top, width: width * scale, height: height * scale })}>
          {index === 0 && <Cursors />}
        </div>
      </div>
    );
  });
}

function Cursors(): VNode[] {
  const { width, height } = mapSize.value;
  return (replay.value ? [] : others.value).flatMap(({ player, name, hue, cursor }) =>
    cursor ? (
      <span
        key={player}
        class="cursor"
        style={{
          left: `${(100 * cursor[0]) / width}%`,
          top: `${(100 * cursor[1]) / height}%`,
          "--hue": `var(--${hue})`,
        }}
      >
        <bdi>{name}</bdi>
      </span>
    ) : (
      []
    ),
  );
}

function Captions(): VNode[] {
  const { scale } = camera.value;
  const isEndless = shownScores.value?.round.endless;
  return (panes.value.length > 1 ? panes.value : []).map((pane, index) => {
    const name = laneNames.value[index];
    const score = shownLanes.value.find(({ lane }) => lane === name);
    const [x, y] = originOf(camera.value, pane);
    const width = Math.min(Math.max(mapSize.value.width * scale, CAPTION_WIDTH), pane.width);
    const left = pane.left + clamp(x + (mapSize.value.width * scale - width) / 2, 0, pane.width - width);
    const top = pane.top + Math.max(y, 0) - CAPTION_HEIGHT;
    return (
      <p key={name} class="caption" data-lane={name} style={pixels({ left, top, width, height: CAPTION_HEIGHT })}>
        <LaneName lane={name} />
        {score && <span class={`state ${score.state}`}>{stateText(score, { withKind: true })}</span>}
        {score && (
          <b>{isEndless ? `${formatNumber(score.deliveries)} delivered` : costText(score, room.value?.laneChoices)}</b>
        )}
      </p>
    );
  });
}

function pixels({ left, top, width, height }: Record<"left" | "top" | "width" | "height", number>): string {
  return `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
}
