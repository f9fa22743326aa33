// The small parts that every panel is made of.
import { useSignal } from "@preact/signals";
import type { IconNode } from "lucide";
import { type ComponentChildren, h, type VNode } from "preact";
import { useId } from "preact/hooks";
import { pathOf } from "../board/lane-styles.ts";
import { laneStyleOf } from "../state/viewport.ts";

export function Icon({ of, size }: { of: IconNode; size: number }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" width={size} height={size} aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

interface ButtonProps {
  label: string;
  icon?: IconNode;
  /** `bare` shows the icon alone, and `tab` hides its label on a narrow screen. */
  look?: "plain" | "primary" | "bare" | "tab";
  /** The key that does the same. */
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick(): unknown;
}

export function Button({ label, icon, look = "plain", shortcut, pressed, disabled, onClick }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : look === "bare" || look === "tab" ? label : undefined}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {icon && <Icon of={icon} size={look === "bare" ? 18 : 16} />}
      {look !== "bare" && <span>{label}</span>}
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: readonly (readonly [value: NoInfer<Value>, label: string])[];
  disabled?: boolean;
  onChange(value: Value): unknown;
}

/** One of a few values, side by side. */
export function Choice<const Value>({ label, value, options, disabled, onChange }: ChoiceProps<Value>): VNode {
  const name = useId();
  return (
    <fieldset class="choice" aria-label={label} disabled={disabled}>
      {options.map(([option, text]) => (
        <label key={text}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </fieldset>
  );
}

interface RowProps {
  title: ComponentChildren;
  note?: ComponentChildren;
  children?: ComponentChildren;
}

/** A setting: its name and a note on the left, and its control on the right. */
export function Row({ title, note, children }: RowProps): VNode {
  return (
    <div class="row">
      <RowText title={title} note={note} />
      {children}
    </div>
  );
}

function RowText({ title, note }: RowProps): VNode {
  return (
    <span class="row-text">
      <span>{title}</span>
      {note && <small>{note}</small>}
    </span>
  );
}

interface SwitchProps extends RowProps {
  on: boolean;
  disabled?: boolean;
  onChange(on: boolean): unknown;
}

/** It shows `on` until that changes, so a refused switch stays as it was. */
export function Switch({ title, note, on, disabled, onChange }: SwitchProps): VNode {
  return (
    <button type="button" class="row" role="switch" aria-checked={on} disabled={disabled} onClick={() => onChange(!on)}>
      <RowText title={title} note={note} />
      <span class="switch" />
    </button>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <section class="section">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function LaneMark({ lane }: { lane: string }): VNode {
  const look = laneStyleOf.value(lane);
  return (
    <svg class="lane-mark" viewBox="-1.2 -1.2 2.4 2.4" aria-hidden="true">
      <path d={pathOf(look)} fill={`var(--${look.hue})`} />
    </svg>
  );
}

export function LaneName({ lane }: { lane: string }): VNode {
  return (
    <span class="lane-name">
      <LaneMark lane={lane} />
      <bdi>{lane}</bdi>
    </span>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  maxLength: number;
  onCommit(text: string): unknown;
}

/** What is being typed survives updates from the room, and is sent on Enter or on leaving the field. */
export function TextField({ label, value, maxLength, onCommit }: TextFieldProps): VNode {
  const typed = useSignal<string | undefined>(undefined);
  return (
    <input
      class="field"
      aria-label={label}
      autocomplete="off"
      maxLength={maxLength}
      value={typed.value ?? value}
      onInput={(event) => (typed.value = event.currentTarget.value)}
      onChange={async (event) => {
        await onCommit(event.currentTarget.value);
        typed.value = undefined;
      }}
    />
  );
}

export function Menu<const Value>({ label, value, options, disabled, onChange }: ChoiceProps<Value>): VNode {
  return (
    <select
      class="field"
      aria-label={label}
      disabled={disabled}
      value={options.findIndex(([option]) => option === value)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex][0])}
    >
      {options.map(([, text], index) => (
        <option key={text} value={index}>
          {text}
        </option>
      ))}
    </select>
  );
}
