// The shape of all input from outside is checked here: a Valibot schema, and `read` to word its first complaint.
// A schema's message says what it expects. What needs the board, such as whether a cell is floor, is checked after.
import { closestMatch } from "leven";
import * as v from "valibot";
import { InputError } from "./input-error.ts";
import { quoted } from "./quoted.ts";

type Schema<Value> = v.GenericSchema<Value>;
type Fields<Entries extends v.ObjectEntries> = v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>>;

/** No key of ours is longer, and the search for the nearest one is quadratic. */
const LONGEST_KEY = 40;

/** Gives the checked value, or throws an `InputError` that names the first thing wrong. `name` stands for the whole. */
export function read<Shape extends v.GenericSchema>(
  schema: Shape,
  value: unknown,
  name = "the request",
): v.InferOutput<Shape> {
  const { output, issues } = v.safeParse(schema, value, { abortEarly: true });
  if (!issues) return output as v.InferOutput<Shape>;
  const [{ path = [], input, message }] = issues;
  const nameOf = (items: readonly v.IssuePathItem[]): string =>
    items.length > 0 ? quoted(items.map(({ key }) => key).join(".")) : name;
  if (path.at(-1)?.origin === "key") throw new InputError(`${nameOf(path.slice(0, -1))} ${message}`);
  throw new InputError(`${nameOf(path)} is ${quoted(input)}; expected ${message}`);
}

/** An object with these keys and no others, so that a mistyped option is never taken for its default. */
export function fields<const Entries extends v.ObjectEntries>(entries: Entries): Fields<Entries> {
  return v.strictObject(entries, (issue) => {
    const given = issue.path?.[0].input ?? {};
    const stray = Object.keys(given).find((key) => !Object.hasOwn(entries, key));
    if (stray === undefined || Array.isArray(given)) return objectComplaint(issue);
    const nearest = closestMatch(stray.slice(0, LONGEST_KEY), Object.keys(entries));
    return `has the unknown key ${quoted(stray)}; the nearest known key is "${nearest}"`;
  });
}

/** An object with these keys, whose others are dropped: for stored files, and for a part of a larger request. */
export function someFields<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.ObjectSchema<Entries, v.ErrorMessage<v.ObjectIssue>> {
  return v.object(entries, objectComplaint);
}

function objectComplaint({ path, expected }: v.BaseIssue<unknown>): string {
  if (!path) return "an object";
  return Array.isArray(path[0].input) ? "is a list; expected an object" : `lacks ${expected}`;
}

/** The length is checked first, so a list past the limit is refused quickly. */
export function listOf<Item extends v.GenericSchema>(
  item: Item,
  what: string,
  most = Infinity,
): v.GenericSchema<v.InferInput<Item>[], v.InferOutput<Item>[]> {
  return v.pipe(rawList<v.InferInput<Item>>(what, most), v.array(item));
}

/** A list whose items are checked later, or by `isItem`, which is many times quicker than a schema for each. */
export function rawList<Item>(what: string, most = Infinity, isItem?: (item: Item) => boolean): Schema<Item[]> {
  return v.custom<Item[]>(
    (list) => Array.isArray(list) && list.length <= most && (!isItem || list.every(isItem)),
    `a list of ${most < Infinity ? `at most ${most} ` : ""}${what}`,
  );
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): Schema<number> {
  const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`;
  return v.custom<number>(
    (value) => Number.isInteger(value) && isWithin(value, least, most),
    `a whole number ${range}`,
  );
}

/** `most` may be `Infinity`, which is then allowed too. */
export function number(least: number, most = Number.MAX_VALUE): Schema<number> {
  const range = most < Number.MAX_VALUE ? `from ${least} to ${most}` : `of at least ${least}`;
  const kind = most === Number.MAX_VALUE ? "a finite number" : "a number";
  return v.custom<number>((value) => isWithin(value, least, most), `${kind} ${range}`);
}

const isWithin = (value: unknown, least: number, most: number): boolean =>
  typeof value === "number" && value >= least && value <= most;

export function text(longest: number): Schema<string> {
  return v.custom<string>(
    (value) => typeof value === "string" && value.length <= longest,
    `text of at most ${longest} characters`,
  );
}

export function oneOf<const Choices extends v.PicklistOptions>(choices: Choices): Schema<Choices[number]> {
  return v.picklist(choices, () => choices.map(quoted).join(" or "));
}

/** For the generators of maps, units and edits. */
export const anySeed = v.nullish(v.number("a number"), 0);

export const flag: Schema<boolean> = v.boolean("true or false");

/** A value that is checked where it is used, as a map is by `Grid.fromRows` and a cell by `grid.cellAt`. */
export function checkedLater<Value>(): Schema<Value> {
  return v.any();
}

/** The key for a user's own data, in any object of a request. */
export const id = v.optional(v.unknown());
