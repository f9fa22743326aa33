// The search inspector: the real solver's search for a few units, as a tree to step through.

import { X } from "lucide";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import type { Problem } from "../../shared/world/problem.ts";
import { Button } from "../panels/controls.tsx";
import type { Stats } from "./inspection.ts";
import { Legend } from "./marker.tsx";
import { explainNode, labelOf, viewOf } from "./notation.ts";
import { Playback } from "./playback.tsx";
import { Runs } from "./runs.tsx";
import { Session } from "./session.ts";
import { Switches } from "./switches.tsx";
import { Tree } from "./tree.tsx";
import type { InspectorView } from "./view.ts";
import "./inspector.css";
import "./tree.css";

export { MAX_INSPECTED_UNITS } from "./view.ts";

export interface InspectorProps {
  /** A different object starts a new inspection. */
  problem: Problem;
  /** Called with the chosen node, and with undefined when there is none to show. */
  onShow(view: InspectorView | undefined): void;
  onClose(): void;
}

export function Inspector({ problem, onShow, onClose }: InspectorProps): VNode {
  const session = useMemo(() => new Session(problem), [problem]);
  const panel = useRef<HTMLElement>(null);
  const node = session.node.value;
  const view = useMemo(() => node && viewOf(problem, node), [problem, node]);

  useEffect(() => {
    session.run();
    panel.current?.focus();
    return () => session.close();
  }, [session]);

  useEffect(() => {
    onShow(view);
    return () => onShow(undefined);
  }, [view]);

  function onKeyDown(event: KeyboardEvent): void {
    // Keys pressed in here are not commands for the room.
    event.stopPropagation();
    if (event.key === "Escape") onClose();
  }

  const inspection = session.inspection.value;
  const isGoal = session.rows.value.some((row) => row.node === node && row.isGoal);
  const searching = session.searching.value;
  return (
    <section ref={panel} class="inspector" aria-label="Search inspector" tabIndex={-1} onKeyDown={onKeyDown}>
      <header class="inspector-header">
        <h2>Search inspector</h2>
        <p class="note" role="status">
          {searching ? "Searching…" : inspection && summarise(inspection.stats)}
        </p>
        <Button label="Close the inspector" icon={X} look="bare" shortcut="Esc" onClick={onClose} />
      </header>
      <div class="inspector-body">
        <div class="inspector-search" aria-busy={searching}>
          {session.error.value && (
            <p class="inspector-notice" role="alert">
              {session.error.value}
            </p>
          )}
          {inspection && !node && <p class="inspector-notice">This needed no search, so there is no tree.</p>}
          {inspection && node && (
            <>
              <Playback session={session} trace={inspection.trace} />
              <Tree session={session} />
              <p class="inspector-node">
                <b>{labelOf(problem, node).join("")}</b> {explainNode(node, isGoal)}
              </p>
              {inspection.trace.cut && (
                <p class="inspector-notice">
                  The trace is cut after {inspection.trace.nodes.length.toLocaleString("en")} nodes. The search went on,
                  and the figures count all of it.
                </p>
              )}
              <Legend raises={session.settings.value.heuristic === "pairs"} />
            </>
          )}
        </div>
        <div class="inspector-side">
          <Switches session={session} />
          <Runs session={session} />
        </div>
      </div>
    </section>
  );
}

function summarise({ status, cost, lowerBound, reason }: Stats): string {
  return {
    optimal: `Optimal, cost ${cost}`,
    feasible: `Cost ${cost}; optimum\u00a0≥\u00a0${lowerBound}`,
    timeout: `Gave up; optimum\u00a0≥\u00a0${lowerBound}`,
    unsolvable: `No plan: ${reason}`,
  }[status];
}
