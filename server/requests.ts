// The shapes of what clients send. The match checks cells, units and settings itself.
import * as v from "valibot";
import { parseJson } from "../shared/formats/json.ts";
import { NAME_LENGTH, PLAYER_COLORS, TURN_MS } from "../shared/protocol/commands.ts";
import type { SceneId } from "../shared/scenes/gallery.ts";
import { LIMITS } from "../shared/world/limits.ts";
import {
  checkedLater,
  fields,
  flag,
  id,
  listOf,
  number,
  read,
  someFields,
  text,
  wholeNumber,
} from "../shared/world/schema.ts";

const turnMs = wholeNumber(TURN_MS.least, TURN_MS.most);

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800\ufffc\u{1d159}]/gu;

/** What a name looks like, so that two which would pass for each other are the same. Empty if nothing of it shows. */
export function normalizedName(name: string): string {
  const shown = name.normalize("NFKC").replace(INVISIBLE, "").replace(/\s+/g, " ").trim().toLowerCase();
  return /[^\p{M}\s]/u.test(shown) ? shown : "";
}

/** Any text, without the characters that would let it rearrange the text around it. Empty if nothing of it shows. */
function label(length: number): v.GenericSchema<string> {
  const clean = (given: string): string => {
    const shown = given
      .toWellFormed()
      .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ")
      .trim();
    return normalizedName(shown) === "" ? "" : shown;
  };
  return v.pipe(text(length), v.transform(clean));
}

const title = v.optional(label(2 * NAME_LENGTH));
const lanes = v.optional(listOf(text(32), "lanes", 16));
const coordinate = number(-LIMITS.side, 2 * LIMITS.side);
const SEAT = "a secret of 16 to 128 characters";

const PROFILE_KEYS = {
  name: v.optional(label(NAME_LENGTH)),
  color: v.optional(wholeNumber(0, PLAYER_COLORS - 1)),
  spectator: v.optional(flag),
};
export const SOURCE_KEYS = { title, paused: v.optional(flag) };

/** Valibot's own objects would take a list too. */
const anyObject = v.custom<Record<string, unknown>>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  "an object",
);

/** Checks these keys, and hands on all others for a later check. Valibot's `looseObject` drops such as "constructor". */
function withOtherKeys<const Entries extends v.ObjectEntries>(entries: Entries) {
  const known = someFields(entries);
  return v.pipe(
    anyObject,
    v.transform((given) => Object.assign({ ...given }, read(known, given))),
  );
}

export const joinRequest = fields({
  ...PROFILE_KEYS,
  seat: v.pipe(v.string(SEAT), v.minLength(16, SEAT), v.maxLength(128, SEAT)),
});

// What a room loads is read in two steps: first the room's own keys, and then those of a scene, a recording or a setup.
// The second step lists the room's keys too, as the nearest to a mistyped one.
export const source = withOtherKeys(SOURCE_KEYS);
export const newRoom = withOtherKeys({ ...SOURCE_KEYS, turnMs: v.optional(turnMs), public: v.optional(flag) });
export const sceneSource = fields({ ...SOURCE_KEYS, scene: checkedLater<SceneId>(), id });
export const recordingSource = fields({
  ...SOURCE_KEYS,
  recording: v.string("the text of a recording"),
  turn: v.nullish(wholeNumber(0)),
  id,
});

// The payloads of the commands that the room carries out itself.
export const profile = fields(PROFILE_KEYS);
export const roomChanges = fields({ title, public: v.optional(flag) });
export const pause = fields({ paused: flag });
export const speed = fields({ turnMs });
export const chosenPlayer = fields({ player: text(64) });
export const watch = fields({ routes: lanes, overlays: lanes });
export const pointer = fields({
  cursor: v.nullish(v.strictTuple([coordinate, coordinate], "[x, y]")),
  selection: v.optional(listOf(wholeNumber(0, LIMITS.units - 1), "units", LIMITS.units)),
});

/** Payloads travel as JSON text. Colyseus's own format can carry cycles and big integers, which no save could hold. */
export function parse(json: string): Record<string, unknown> {
  // No limit on the number of values: the payload's size bounds it, and a room may be sent many queued goals.
  return read(anyObject, parseJson(json, { what: "the request" }));
}
