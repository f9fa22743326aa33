// A cluster's store. A lease says which living process runs a room; the save names its last claimant, who alone may write
// it. So a room reopens exactly once, and a process that wakes from a long pause cannot overwrite its successor.
import { type Redis, ReplyError } from "ioredis";
import { isSpectatorId, spectatorIdOf } from "../room-ids.ts";
import type { Claim, Holder, Loss, Store, Write, WriteOutcome } from "./store.ts";

/** How long after its process dies a room can reopen. Leases are renewed every second. */
const LEASE_MS = 4000;

// In each script, the keys are the room's save, its lease and its spectators' id, and the first argument is the process.
const CLAIM = `
  local holder = redis.call("GET", KEYS[2])
  if holder and holder ~= ARGV[1] then return {"held", holder} end
  if ARGV[2] == "true" or redis.call("EXISTS", KEYS[1]) == 0 then return {"missing"} end
  redis.call("SET", KEYS[2], ARGV[1], "PX", ${LEASE_MS})
  redis.call("HSET", KEYS[1], "claimant", ARGV[1])
  return {"claimed", redis.call("HGETALL", KEYS[1])}`;
// The shebang makes Redis refuse the script as a whole when it is out of memory, rather than halfway.
const WRITE = `#!lua
  local claimant = redis.call("HGET", KEYS[1], "claimant")
  if claimant and claimant ~= ARGV[1] then return "taken" end
  if ARGV[4] == "true" then redis.call("DEL", KEYS[1]) elseif not claimant then return "missing" end
  for at = 5, #ARGV, 2 do
    if ARGV[at + 1] == "" then redis.call("HDEL", KEYS[1], ARGV[at])
    else redis.call("HSET", KEYS[1], ARGV[at], ARGV[at + 1]) end
  end
  redis.call("HSET", KEYS[1], "claimant", ARGV[1])
  redis.call("PEXPIRE", KEYS[1], ARGV[2])
  redis.call("SET", KEYS[2], ARGV[1], "PX", ${LEASE_MS})
  redis.call("SET", KEYS[3], ARGV[3], "PX", ARGV[2])
  return "saved"`;
const RENEW = `
  local claimant = redis.call("HGET", KEYS[1], "claimant")
  if claimant and claimant ~= ARGV[1] then return "taken" end
  redis.call("SET", KEYS[2], ARGV[1], "PX", ${LEASE_MS})
  if not claimant then return "missing" end`;
const RELEASE = `if redis.call("GET", KEYS[2]) == ARGV[1] then redis.call("DEL", KEYS[2]) end`;

const spectatorKey = (id: string): string => `muster:spectators:${spectatorIdOf(id)}`;

export class RedisStore implements Store {
  readonly #redis: Redis;
  readonly #me: string;
  readonly #keepMs: string;
  /** Since when Redis is known to have been in reach. Undefined during an outage. */
  #steadySince: number | undefined;
  /** Counts the connections that were lost. Redis may come back with an older save than the last that it took. */
  #outages = 0;
  readonly #writtenAfter = new Map<string, number>();

  constructor(redis: Redis, me: Holder, keepMs: number) {
    this.#redis = redis;
    this.#me = JSON.stringify(me);
    this.#keepMs = String(Math.ceil(keepMs));
    redis.on("close", () => {
      this.#steadySince = undefined;
      this.#outages++;
    });
    redis.on("ready", () => (this.#steadySince = performance.now()));
    void redis.info("server").then(
      (info) => (this.#steadySince = performance.now() - 1000 * Number(/uptime_in_seconds:(\d+)/.exec(info)?.[1] ?? 0)),
      () => {},
    );
  }

  async claim(id: string): Promise<Claim> {
    const roomId = isSpectatorId(id) ? await this.#reach(this.#redis.get(spectatorKey(id))) : id;
    // After an outage, every lease has run out and saves may be old or gone. Rooms that played on get time to say so.
    const early = performance.now() - (this.#steadySince ?? Infinity) < LEASE_MS;
    if (roomId === null) return { outcome: early ? "held" : "missing" };
    const [outcome, detail] = await this.#run<Buffer[]>(CLAIM, roomId, [String(early)]);
    if (String(outcome) === "missing") return { outcome: early ? "held" : "missing" };
    if (String(outcome) === "held") return { outcome: "held", holder: JSON.parse(String(detail)) };
    const fields = detail as unknown as Buffer[];
    const pairs = fields.flatMap((name, at) => (at % 2 === 0 ? [[String(name), new Uint8Array(fields[at + 1])]] : []));
    return { outcome: "claimed", roomId, parts: Object.fromEntries(pairs) };
  }

  async write(roomId: string, { whole, put, drop }: Write): Promise<WriteOutcome> {
    const outages = this.#outages;
    if (!whole && this.#mayBeOld(roomId)) return "missing";
    const fields = [
      ...drop.flatMap((name) => [name, ""]),
      ...Object.entries(put).flatMap(([name, bytes]) => [
        name,
        Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
      ]),
    ];
    const outcome = String(await this.#run(WRITE, roomId, [this.#keepMs, roomId, String(whole), ...fields]));
    this.#writtenAfter.set(roomId, outages);
    return outcome as WriteOutcome;
  }

  async release(roomId: string): Promise<void> {
    this.#writtenAfter.delete(roomId);
    await this.#run(RELEASE, roomId);
  }

  async renew(roomIds: string[]): Promise<Map<string, Loss>> {
    const losses = new Map<string, Loss>();
    await Promise.all(
      roomIds.map(async (roomId) => {
        const loss = (await this.#run(RENEW, roomId)) ?? (this.#mayBeOld(roomId) && "missing");
        if (loss) losses.set(roomId, String(loss) as Loss);
      }),
    );
    return losses;
  }

  async close(): Promise<void> {
    this.#redis.disconnect();
  }

  #mayBeOld(roomId: string): boolean {
    return (this.#writtenAfter.get(roomId) ?? this.#outages) !== this.#outages;
  }

  #run<Answer>(script: string, roomId: string, values: (string | Buffer)[] = []): Promise<Answer> {
    const keys = [`muster:room:${roomId}`, `muster:lease:${roomId}`, spectatorKey(roomId)];
    const command = this.#redis.callBuffer("eval", [script, keys.length, ...keys, this.#me, ...values]);
    return this.#reach(command) as Promise<Answer>;
  }

  /** The client's own errors carry the whole command, with the room's id and its save. */
  async #reach<Answer>(command: Promise<Answer>): Promise<Answer> {
    try {
      const answer = await command;
      this.#steadySince ??= performance.now();
      return answer;
    } catch (error) {
      const { message } = error as Error;
      if (error instanceof ReplyError) throw new Error(message);
      this.#steadySince = undefined;
      throw new Error(`Redis cannot be reached: ${message}`);
    }
  }
}
