// The page's frame: the top bar, the stage with its dock, a drawer beside it, and whatever floats over them.
import { computed } from "@preact/signals";
import { FileUp, X } from "lucide";
import type { VNode } from "preact";
import { Board } from "../board/board.tsx";
import { capitalised } from "../format.ts";
import { isDraggingFiles } from "../input/files.ts";
import { announcement, dismiss, notices } from "../state/notices.ts";
import { connection, room, status } from "../state/room.ts";
import { failure, followAddress, startAfresh } from "../state/session.ts";
import { helpIsOpen, scenarioQuestion } from "../state/view.ts";
import { Button, Icon } from "./controls.tsx";
import { Dock } from "./dock.tsx";
import { Drawer } from "./drawer.tsx";
import { Help } from "./help.tsx";
import { Hint } from "./hint.tsx";
import { ScenarioDialog } from "./scenario-dialog.tsx";
import { SelectionBar, Toolbar, ViewControls } from "./toolbars.tsx";
import { TopBar } from "./top-bar.tsx";

const isOutside = computed(() => failure.value !== undefined || !connection.value || status.value === "closed");

export function Page(): VNode {
  return (
    <>
      {isOutside.value ? (
        <Connecting />
      ) : (
        <div class="page">
          <TopBar />
          <main class="stage">
            <Hint />
            <Toolbar />
            <Board />
            <ViewControls />
            <SelectionBar />
            <Dock />
          </main>
          <Drawer />
        </div>
      )}
      {helpIsOpen.value && <Help />}
      {scenarioQuestion.value && <ScenarioDialog question={scenarioQuestion.value} />}
      {isDraggingFiles.value && (
        <div class="drop-veil">
          <Icon of={FileUp} size={36} />
          <b>Drop to open</b>A map, a scenario, edits, a plan, a recording or weights
        </div>
      )}
      <Notices />
      <p class="unseen" aria-live="polite">
        {announcement}
      </p>
    </>
  );
}

/** In place of a room: the wait for one, or why there is none. */
function Connecting(): VNode {
  const reason = failure.value ?? connection.value?.closeReason;
  if (!failure.value && !connection.value) {
    return (
      <main class="gate" aria-busy="true">
        <span class="spinner" />
        Opening the room…
      </main>
    );
  }
  return (
    <main class="gate">
      <span class="logo" />
      <h1>{failure.value ? "This room could not be opened" : "You are no longer in this room"}</h1>
      {reason && <p role="alert">{capitalised(reason)}.</p>}
      <div class="buttons">
        <Button label="Open a new room" look="primary" onClick={startAfresh} />
        <Button label="Try again" onClick={followAddress} />
      </div>
    </main>
  );
}

function Notices(): VNode {
  const saveFault = room.value?.saveFault;
  return (
    <div class="notices" aria-live="polite">
      {status.value === "reconnecting" && (
        <p class="notice lasting">
          <span class="spinner" />
          Reconnecting… Your seat and units are kept.
        </p>
      )}
      {saveFault && <p class="notice lasting">Play goes on, but {saveFault}.</p>}
      {notices.value.map((notice) => (
        <p key={notice.id} class={notice.isRefusal ? "notice refusal" : "notice"}>
          <span>{notice.text}</span>
          <Button label="Dismiss" icon={X} look="bare" onClick={() => dismiss(notice)} />
        </p>
      ))}
    </div>
  );
}
