// Everything that a host can set, with its variable and its default.
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import * as v from "valibot";
import { InputError } from "../shared/world/input-error.ts";
import { LIMITS } from "../shared/world/limits.ts";
import { oneOf, read, wholeNumber } from "../shared/world/schema.ts";

export const MB = 2 ** 20;
const MOST_RECORDING_MB = LIMITS.recordingLength / MB;

/** A variable's text counts as the number that it spells. Other text is kept, so that a refusal can show it. */
const numeric = (schema: v.GenericSchema<number>): v.GenericSchema<unknown, number> =>
  v.pipe(
    v.unknown(),
    v.transform((value) => (Number.isNaN(Number(value)) ? (value as number) : Number(value))),
    schema,
  );
const whole = (least: number, most: number, usual: number) => v.optional(numeric(wholeNumber(least, most)), usual);

function positive(usual: number, most = Number.MAX_VALUE) {
  const expected = `a number above 0${most < Number.MAX_VALUE ? ` and at most ${most}` : ""}`;
  return v.optional(numeric(v.pipe(v.number(expected), v.gtValue(0, expected), v.maxValue(most, expected))), usual);
}

const anyText = v.string("text");
const textThat = (isValid: (text: string) => boolean, expected: string): v.GenericSchema<string> =>
  v.custom<string>((value) => typeof value === "string" && isValid(value), expected);
const isOrigin = (url: string): boolean => url === "*" || (/^https?:/.test(url) && URL.canParse(url));
const splitList = (list: unknown): string[] =>
  String(list)
    .split(/[\s,]+/)
    .filter(Boolean);
const origins = v.pipe(
  v.custom<string | string[]>((list) => splitList(list).every(isOrigin), "origins such as https://a.example, or *"),
  v.transform((list) => splitList(list).map((url) => URL.parse(url)?.origin ?? url)),
);
const REDIS_URL = "a URL such as redis://localhost:6379";

const SETTINGS = {
  port: whole(0, 65_535, 2567),
  host: v.optional(anyText, "127.0.0.1"),
  data: v.optional(anyText, ".muster"),
  redisUrl: v.optional(textThat((url) => /^rediss?:$/.test(URL.parse(url)?.protocol ?? ""), REDIS_URL)),
  /** In a cluster, where clients reach this very process: `host:port` or `host/path`. */
  publicAddress: v.optional(
    textThat((address) => /^[^/]+(\/[^/]+)*$/.test(address), "host:port or host/path, without a scheme"),
  ),
  origins: v.optional(origins, []),
  /** How many proxies stand in front, and so how many entries of `X-Forwarded-For` to believe. */
  proxies: whole(0, 16, 0),
  threads: whole(1, 256, Math.min(Math.max(availableParallelism() - 1, 1), 8)),
  maxRooms: whole(1, 1e6, 250),
  maxPlayers: whole(1, 1000, 100),
  /** The seats that a room remembers, absent players' included. */
  maxSeats: whole(1, 10_000, 1000),
  roomsPerMinute: whole(1, 1e6, 240),
  messagesPerSecond: whole(1, 1e6, 200),
  messageMb: positive(32),
  /** The largest recording that the server takes, and so the largest that it hands out. */
  recordingMb: positive(MOST_RECORDING_MB, MOST_RECORDING_MB),
  /** What may wait for a slow client before it is dropped. */
  backlogMb: positive(32),
  hostGraceSeconds: positive(5),
  idleSeconds: positive(30),
  keepDays: positive(30),
  logLevel: v.optional(oneOf(["debug", "info", "warn", "error", "silent"]), "info"),
  /** The folder of the built page. */
  page: v.optional(anyText, () => fileURLToPath(new URL(".", import.meta.resolve("#page/index.html")))),
};

export type ServerSettings = v.InferOutput<v.ObjectSchema<typeof SETTINGS, undefined>>;

const PLAIN_NAMES: Record<string, string> = { port: "PORT", host: "HOST", redisUrl: "REDIS_URL" };

/** `maxRooms` is `MUSTER_MAX_ROOMS`. */
function variableOf(setting: string): string {
  return PLAIN_NAMES[setting] ?? `MUSTER_${setting.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

/** Options go before the environment, in which an empty variable counts as unset. */
export function readSettings(options: Partial<ServerSettings>, environment = process.env): ServerSettings {
  const settings = Object.entries(SETTINGS).map(([name, schema]) => {
    const variable = variableOf(name);
    const given = options[name as keyof ServerSettings] ?? (environment[variable]?.trim() || undefined);
    // `read` would show the value, and a Redis URL may hold a password.
    if (name === "redisUrl" && !v.is(schema, given))
      throw new InputError(`${variable} is not valid; expected ${REDIS_URL}`);
    return [name, read(schema, given, variable)];
  });
  return Object.fromEntries(settings);
}
