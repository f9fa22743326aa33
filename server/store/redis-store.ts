// A cluster's store. A lease says which living process runs a room; the save names its last claimant, who alone may write
// it. So a room reopens exactly once, and a process that wakes from a long pause cannot overwrite its successor.
import { type Redis, ReplyError } from "ioredis";
import { isSpectatorId, spectatorIdOf } from "../room-ids.ts";
import type { Claim, ClaimLoss, RoomProcess, Store, Write, WriteOutcome } from "./store.ts";
import { LEASE_MS, OUTAGE_MS } from "./tuning.ts";

// If no process has renewed for a while, Redis was down, stalled or out of reach. Then leases have run out and saves
// may be old or gone, so no room is loaded until the processes that still run rooms have had time to
// renew their leases.
const HEARTBEAT = `
  if not redis.call("SET", "muster:pulse", 1, "PX", ${OUTAGE_MS}, "GET") then
    redis.call("SET", "muster:settling", 1, "PX", ${LEASE_MS})
  end`;
// In the other scripts, the keys are the room's save, its lease and its spectators' id. The first arguments are the process
// and the generation of its claim.
const CLAIM = `${HEARTBEAT}
  local holder = redis.call("GET", KEYS[2])
  if holder and holder ~= ARGV[1] then return {"held", holder} end
  if redis.call("EXISTS", "muster:settling") == 1 then return {"held"} end
  if redis.call("EXISTS", KEYS[1]) == 0 then return {"missing"} end
  redis.call("SET", KEYS[2], ARGV[1], "PX", ${LEASE_MS})
  redis.call("HSET", KEYS[1], "claimant", ARGV[1])
  redis.call("HINCRBY", KEYS[1], "generation", 1)
  return {"claimed", redis.call("HGETALL", KEYS[1])}`;
// A claim of an earlier generation does not take the room: it means that Redis restarted from an older snapshot.
const CHECK_CLAIM = `
  local claim = redis.call("HMGET", KEYS[1], "claimant", "generation")
  local mine = claim[1] == ARGV[1]
  if claim[1] and not mine and tonumber(claim[2] or 0) >= tonumber(ARGV[2]) then return "taken" end`;
// The shebang makes Redis refuse the script as a whole when it is out of memory, rather than halfway.
const WRITE = `#!lua${CHECK_CLAIM}
  if ARGV[5] == "true" then redis.call("DEL", KEYS[1]) elseif not mine then return "missing" end
  for at = 6, #ARGV, 2 do
    if ARGV[at + 1] == "" then redis.call("HDEL", KEYS[1], ARGV[at])
    else redis.call("HSET", KEYS[1], ARGV[at], ARGV[at + 1]) end
  end
  redis.call("HSET", KEYS[1], "claimant", ARGV[1], "generation", ARGV[2])
  redis.call("PEXPIRE", KEYS[1], ARGV[3])
  redis.call("SET", KEYS[2], ARGV[1], "PX", ${LEASE_MS})
  redis.call("SET", KEYS[3], ARGV[4], "PX", ARGV[3])
  return "saved"`;
const RENEW = `${CHECK_CLAIM}
  redis.call("SET", KEYS[2], ARGV[1], "PX", ${LEASE_MS})
  if not mine then return "missing" end`;
const RELEASE = `if redis.call("GET", KEYS[2]) == ARGV[1] then redis.call("DEL", KEYS[2]) end`;

const spectatorKey = (id: string): string => `muster:spectators:${spectatorIdOf(id)}`;

export class RedisStore implements Store {
  readonly #redis: Redis;
  readonly #me: string;
  readonly #keepMs: string;
  /** How often each of this process's rooms had been claimed once this one had it. */
  readonly #generations = new Map<string, string>();
  /** Counts the connections that were lost. Redis may come back with an older save than the last that it took. */
  #outages = 0;
  readonly #writtenAfter = new Map<string, number>();

  constructor(redis: Redis, me: RoomProcess, keepMs: number) {
    this.#redis = redis;
    this.#me = JSON.stringify(me);
    this.#keepMs = String(Math.ceil(keepMs));
    redis.on("close", () => this.#outages++);
    this.renew([]).catch(() => {});
  }

  async claim(id: string): Promise<Claim> {
    // An unknown spectators' id goes on as a room's id, which is unknown too.
    const roomId = (isSpectatorId(id) && (await this.#withSafeError(this.#redis.get(spectatorKey(id))))) || id;
    const [outcome, detail] = await this.#run<[Buffer, (Buffer | Buffer[])?]>(CLAIM, roomId);
    if (String(outcome) === "missing") return { outcome: "missing" };
    if (!Array.isArray(detail)) return { outcome: "held", holder: detail && JSON.parse(String(detail)) };
    const pairs = detail.flatMap((name, at) => (at % 2 === 0 ? [[String(name), new Uint8Array(detail[at + 1])]] : []));
    const { claimant: _, generation, ...parts } = Object.fromEntries(pairs);
    this.#generations.set(roomId, new TextDecoder().decode(generation));
    return { outcome: "claimed", roomId, parts };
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
    this.#generations.delete(roomId);
    await this.#run(RELEASE, roomId);
  }

  async renew(roomIds: string[]): Promise<Map<string, ClaimLoss>> {
    const losses = new Map<string, ClaimLoss>();
    const renew = async (roomId: string): Promise<void> => {
      const loss = (await this.#run(RENEW, roomId)) ?? (this.#mayBeOld(roomId) && "missing");
      if (loss) losses.set(roomId, String(loss) as ClaimLoss);
    };
    await Promise.all([this.#withSafeError(this.#redis.eval(HEARTBEAT, 0)), ...roomIds.map(renew)]);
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
    const claim = [this.#me, this.#generations.get(roomId) ?? "0"];
    const command = this.#redis.callBuffer("eval", [script, keys.length, ...keys, ...claim, ...values]);
    return this.#withSafeError(command) as Promise<Answer>;
  }

  /** Replaces ioredis's errors, which carry the whole command, with the room's id and its save. */
  #withSafeError<Answer>(command: Promise<Answer>): Promise<Answer> {
    return command.catch((error: Error) => {
      const { message } = error;
      throw new Error(error instanceof ReplyError ? message : `Redis cannot be reached: ${message}`);
    });
  }
}
