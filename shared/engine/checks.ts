import { InputError } from "../world/input-error.ts";
import { quoted } from "../world/quoted.ts";

/** An option that must be one of a few values. The first is its default. */
export function oneOf<const Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (value === undefined || value === null) return choices[0];
  if (choices.includes(value as Choice)) return value as Choice;
  const expected = choices.map(quoted).join(" or ");
  throw new InputError(`"${name}" is ${quoted(value)}; expected ${expected}`);
}

/** An option that must be a number of at least `least`. */
export function atLeast(name: string, value: unknown, least: number, fallback: number): number {
  if (value === undefined || value === null) return fallback;
  if (typeof value === "number" && value >= least) return value;
  throw new InputError(`"${name}" is ${quoted(value)}; expected a number of at least ${least}`);
}

/** A value that must be a whole number in a range. `what` names it if it is refused. */
export function wholeNumber(what: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw new InputError(`${what} is ${quoted(value)}; expected a whole number from ${least} to ${most}`);
}
