// The shapes of what clients send. The match checks cells, units and settings itself.
import { z } from "zod";
import { parseJson } from "../shared/formats/json.ts";
import { NAME_LENGTH, PLAYER_COLORS, TURN_MS } from "../shared/protocol/commands.ts";
import { InputError } from "../shared/world/input-error.ts";
import { LIMITS } from "../shared/world/limits.ts";

const whole = (least: number, most: number): z.ZodInt =>
  z.int(`a whole number from ${least} to ${most}`).min(least).max(most);

export const flag = z.boolean("true or false");
export const turnMs = whole(TURN_MS.least, TURN_MS.most);
export const playerId = z.string("a player's id").max(64);

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800\ufffc\u{1d159}]/gu;

/** What a name looks like, so that two which would pass for each other are the same. Empty if nothing of it shows. */
export function appearanceOf(name: string): string {
  const shown = name.normalize("NFKC").replace(INVISIBLE, "").replace(/\s+/g, " ").trim().toLowerCase();
  return /[^\p{M}\s]/u.test(shown) ? shown : "";
}

/** Any text, without the characters that would let it rearrange the text around it. Empty if nothing of it shows. */
const label = (length: number): z.ZodType<string> =>
  z
    .string(`text of at most ${length} characters`)
    .max(length)
    .transform((text) =>
      text
        .toWellFormed()
        .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ")
        .trim(),
    )
    .transform((text) => (appearanceOf(text) === "" ? "" : text));

const OBJECT = "an object";
const title = label(2 * NAME_LENGTH).optional();
const lanes = z.array(z.string().max(32), "a list of lanes").max(16).optional();
const coordinate = z
  .number()
  .min(-LIMITS.side)
  .max(2 * LIMITS.side);

const anything = z.looseObject({}, OBJECT);
export const profile = z.object(
  { name: label(NAME_LENGTH).optional(), color: whole(0, PLAYER_COLORS - 1).optional(), spectator: flag.optional() },
  OBJECT,
);
export const joinRequest = profile.extend({ seat: z.string("a secret of 16 to 128 characters").min(16).max(128) });
export const roomChanges = z.object({ title, public: flag.optional() }, OBJECT);
export const source = z.looseObject({ title, paused: flag.optional() }, OBJECT);
export const newRoom = source.extend({ turnMs: turnMs.optional(), public: flag.optional() });
export const watch = z.object({ routes: lanes, overlays: lanes }, OBJECT);
export const pointer = z.object({
  cursor: z.tuple([coordinate, coordinate]).nullish(),
  selection: z
    .array(whole(0, LIMITS.units - 1))
    .max(LIMITS.units)
    .optional(),
});

/** Payloads travel as JSON text. Colyseus's own format can carry cycles and big integers, which no save could hold. */
export function parse(text: string): Record<string, unknown> {
  // The limit on its size bounds the rest, and a room takes more queued goals than a line of JSON Lines may hold.
  return read(anything, parseJson(text, { what: "the request" }));
}

/** Throws an `InputError` that names the first field that is wrong. */
export function read<Value>(shape: z.ZodType<Value>, value: unknown, name = "the request"): Value {
  const { data, error } = shape.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  const what = path.length > 0 ? `"${path.join(".")}"` : name;
  throw new InputError(/^[A-Z]/.test(message) ? `${what}: ${message}` : `${what} must be ${message}`);
}
