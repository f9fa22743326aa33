// Everything that a host can set, with its variable and its default.
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { InputError } from "../shared/world/input-error.ts";
import { LIMITS } from "../shared/world/limits.ts";

export const MB = 2 ** 20;
const MOST_RECORDING_MB = LIMITS.recordingLength / MB;

const whole = (least: number, most: number): z.ZodType<number> =>
  z.coerce
    .number({ error: `expected a whole number from ${least} to ${most}` })
    .int()
    .min(least)
    .max(most);
const positive = z.coerce.number({ error: "expected a number above 0" }).positive();
const origin = z
  .string()
  .refine(
    (url) => url === "*" || (/^https?:/.test(url) && URL.canParse(url)),
    "expected origins such as https://a.example, or *",
  )
  .transform((url) => URL.parse(url)?.origin ?? url);
const origins = z.preprocess(
  (value) => (typeof value === "string" ? value.split(/[\s,]+/).filter(Boolean) : value),
  z.array(origin),
);

const schema = z.object({
  port: whole(0, 65_535).default(2567),
  host: z.string().default("127.0.0.1"),
  data: z.string().default(".muster"),
  redisUrl: z.url({ protocol: /^rediss?$/, error: "expected a URL such as redis://localhost:6379" }).optional(),
  /** In a cluster, where clients reach this very process: `host:port` or `host/path`. */
  publicAddress: z
    .string()
    .regex(/^[^/]+(\/[^/]+)*$/, "expected host:port or host/path, without a scheme")
    .optional(),
  origins: origins.default([]),
  /** How many proxies stand in front, and so how many entries of `X-Forwarded-For` to believe. */
  proxies: whole(0, 16).default(0),
  threads: whole(1, 256).default(Math.min(Math.max(availableParallelism() - 1, 1), 8)),
  maxRooms: whole(1, 1e6).default(250),
  maxPlayers: whole(1, 1000).default(100),
  /** The seats that a room remembers, absent players' included. */
  maxSeats: whole(1, 10_000).default(1000),
  roomsPerMinute: whole(1, 1e6).default(240),
  messagesPerSecond: whole(1, 1e6).default(200),
  messageMb: positive.default(32),
  /** The largest recording that the server takes, and so the largest that it hands out. */
  recordingMb: positive.max(MOST_RECORDING_MB, `expected at most ${MOST_RECORDING_MB}`).default(MOST_RECORDING_MB),
  /** What may wait for a slow client before it is dropped. */
  backlogMb: positive.default(32),
  hostGraceSeconds: positive.default(5),
  idleSeconds: positive.default(30),
  keepDays: positive.default(30),
  logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  /** The folder of the built page. */
  page: z.string().default(() => fileURLToPath(new URL(".", import.meta.resolve("#page/index.html")))),
});

export type ServerSettings = z.infer<typeof schema>;

const PLAIN_NAMES: Record<string, string> = { port: "PORT", host: "HOST", redisUrl: "REDIS_URL" };

/** `maxRooms` is `MUSTER_MAX_ROOMS`. */
function variableOf(setting: string): string {
  return PLAIN_NAMES[setting] ?? `MUSTER_${setting.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

/** Options go before the environment, in which an empty variable counts as unset. */
export function readSettings(options: Partial<ServerSettings>, environment = process.env): ServerSettings {
  const names = Object.keys(schema.shape) as (keyof ServerSettings)[];
  const given = Object.fromEntries(
    names.map((name) => [name, options[name] ?? (environment[variableOf(name)]?.trim() || undefined)]),
  );
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  const [{ path, message }] = error.issues;
  const name = String(path[0]);
  // A Redis URL may hold a password.
  const value = name === "redisUrl" ? "not valid" : JSON.stringify(given[name]);
  throw new InputError(`${variableOf(name)} is ${value}: ${message}`);
}
