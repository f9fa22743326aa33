import { InputError } from "../../shared/world/input-error.ts";

/** A request that is turned down, with its HTTP status and a reason for the person who made it. */
export class HttpError extends InputError {
  /** Colyseus passes a field of this name on to a client that is refused on its socket. */
  readonly code: number;
  /** Whether asking again is of no use. A client that is reconnecting gives up only then. */
  readonly final: boolean;

  constructor(code: number, reason: string, { final = false } = {}) {
    super(reason);
    this.code = code;
    this.final = final;
  }
}
