// The controls that step through a trace.
import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide";
import type { VNode } from "preact";
import { Button, Menu } from "../panels/controls.tsx";
import type { Inspection } from "./inspection.ts";
import { narrateStep, titleOf } from "./notation.ts";
import type { Session } from "./session.ts";

export function Playback({ session, trace }: { session: Session; trace: Inspection["trace"] }): VNode {
  const step = session.step.value;
  const last = session.lastStep.value;
  const playing = session.playing.value;
  const play = step === last ? "Replay" : "Play";
  return (
    <>
      <div class="inspector-transport">
        <Button label="First step" icon={ChevronFirst} look="bare" onClick={() => session.jump(0)} />
        <Button label="Step back" icon={ChevronLeft} look="bare" onClick={() => session.jump(step - 1)} />
        <Button label={playing ? "Pause" : play} look="primary" onClick={() => session.togglePlay()} />
        <Button label="Step forward" icon={ChevronRight} look="bare" onClick={() => session.jump(step + 1)} />
        <Button label="Last step" icon={ChevronLast} look="bare" onClick={() => session.jump(last)} />
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={last}
          value={step}
          onInput={({ currentTarget }) => session.jump(currentTarget.valueAsNumber)}
        />
        <small class="inspector-count">
          {step} / {last}
        </small>
      </div>
      {trace.searches.length > 1 && (
        <Menu
          label="Search"
          value={trace.nodes[trace.steps[step].node].search}
          options={trace.searches.map((search, index) => [index, `Search ${index + 1}: ${titleOf(search)}`] as const)}
          onChange={(index) =>
            session.jump(trace.steps.findLastIndex(({ node }) => trace.nodes[node].search === index))
          }
        />
      )}
      <p class="inspector-narration" aria-live={playing ? "off" : "polite"}>
        {narrateStep(trace, step)}
      </p>
    </>
  );
}
