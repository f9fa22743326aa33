// Where rooms are kept. A save is a set of named texts, so that only those which changed are written again.

/** Each text in UTF-8, so that it can pass through the main thread without being copied. */
export type Parts = Record<string, Uint8Array>;

export interface Write {
  /** Whether `put` is the whole save. If not, the other parts stay, but for those in `drop`. */
  whole: boolean;
  put: Parts;
  drop: string[];
}

/** A process of the cluster. */
export interface RoomProcess {
  processId: string;
  publicAddress?: string;
}

/** A room is run by one process at a time, and only that one can write its save. */
export type Claim =
  | { outcome: "claimed"; roomId: string; parts: Parts }
  | { outcome: "missing" }
  /** It is not among the saves that can be read, and some cannot. */
  | { outcome: "unreadable"; reason: string }
  /** `holder` is absent if the process is not one that clients can be sent to. */
  | { outcome: "held"; holder?: RoomProcess };

/** `missing`: the save is gone, so write it whole. `taken`: another process runs the room now. */
export type ClaimLoss = "missing" | "taken";
export type WriteOutcome = "saved" | ClaimLoss;

export interface Store {
  /** Takes the id of either of a room's links. */
  claim(id: string): Promise<Claim>;
  /** All or nothing. The first write of a new room claims it. */
  write(roomId: string, write: Write): Promise<WriteOutcome>;
  release(roomId: string): Promise<void>;
  /** Keeps this process's claims alive, and tells of those that are lost. */
  renew(roomIds: string[]): Promise<Map<string, ClaimLoss>>;
  close(): Promise<void>;
}

export interface StoreLog {
  error(details: object, message: string): void;
}

const CAUSES: readonly [RegExp, string][] = [
  [/disk is full|ENOSPC|EDQUOT/, "its disk is full"],
  [/readonly|EROFS|EACCES|EPERM|unable to open/, "its data folder cannot be written"],
  [/disk I\/O/, "its disk is full or failing"],
  [/^OOM /, "Redis is out of memory"],
  [/^Redis cannot be reached/, "Redis cannot be reached"],
];

/** Why a store failed, in words for players. The error's own may name a path or an address, and go to the log alone. */
export function causeOf({ message }: Error): string {
  return CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? "its log says why";
}
