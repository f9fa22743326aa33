// How a refusal shows what it was given: briefly, and with no character that a terminal would obey.

const QUOTED_LENGTH = 40;

/** Any value, however large, deep or cyclic. Only a short list of plain values is spelled out. */
export function quoted(value: unknown): string {
  if (typeof value === "string") return printable(JSON.stringify(shortened(value)));
  if (typeof value === "bigint") return `the BigInt ${shortened(String(value))}`;
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (!isObject(value)) return String(value);
  if (!Array.isArray(value)) return "an object";
  return value.length <= 4 && !value.some(isObject) ? `[${value.map(quoted).join(",")}]` : "a list";
}

export function printable(text: string): string {
  return text.replace(/\p{C}/gu, "\ufffd");
}

function shortened(text: string): string {
  return text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}…` : text;
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
