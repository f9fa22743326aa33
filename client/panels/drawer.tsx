// The panel beside the board, or under it on a phone.
import { useSignal } from "@preact/signals";
import { ChartLine, FolderOpen, type IconNode, LayoutGrid, SlidersHorizontal, Users, X } from "lucide";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Problem } from "../../shared/world/problem.ts";
import { tryOrNotify } from "../state/notices.ts";
import { inspected, inspection, type PanelName, panel } from "../state/view.ts";
import { Button } from "./controls.tsx";
import { Files } from "./files.tsx";
import { People } from "./people.tsx";
import { Scenes } from "./scenes.tsx";
import { Scoreboard } from "./scoreboard.tsx";
import { Setup } from "./setup.tsx";

interface Panel {
  title: string;
  icon: IconNode;
  Body(): VNode | null;
}

export const PANELS: Record<PanelName, Panel> = {
  scenes: { title: "Scenes", icon: LayoutGrid, Body: Scenes },
  scores: { title: "Scores", icon: ChartLine, Body: Scoreboard },
  people: { title: "People", icon: Users, Body: People },
  setup: { title: "Setup", icon: SlidersHorizontal, Body: Setup },
  files: { title: "Files", icon: FolderOpen, Body: Files },
};

export function Drawer(): VNode | null {
  if (inspection.value) return <InspectorDrawer problem={inspection.value} />;
  return panel.value ? <PanelDrawer key={panel.value} {...PANELS[panel.value]} /> : null;
}

/** Takes the focus, so that Tab goes on inside, and gives it back on closing. */
function PanelDrawer({ title, Body }: Panel): VNode {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const element = body.current;
    element?.focus();
    return () => {
      if (element?.parentElement?.contains(document.activeElement)) opener?.focus();
    };
  }, []);
  return (
    <aside class="drawer" aria-label={title}>
      <header class="heading">
        <h2>{title}</h2>
        <Button label="Close" icon={X} look="bare" shortcut="Esc" onClick={() => (panel.value = undefined)} />
      </header>
      <div ref={body} class="drawer-body" tabIndex={-1}>
        <Body />
      </div>
    </aside>
  );
}

function InspectorDrawer({ problem }: { problem: Problem }): VNode {
  const loaded = useSignal<typeof import("../inspector/inspector.tsx") | undefined>(undefined);
  const close = (): void => {
    inspection.value = undefined;
  };
  useEffect(() => {
    void tryOrNotify("load the inspector", () => import("../inspector/inspector.tsx")).then((module) => {
      loaded.value = module;
      if (!module) close();
    });
  }, []);
  const Inspector = loaded.value?.Inspector;
  return (
    <aside class="drawer wide">
      {Inspector && <Inspector problem={problem} onShow={(view) => (inspected.value = view)} onClose={close} />}
    </aside>
  );
}
