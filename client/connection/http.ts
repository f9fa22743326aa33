import type { RefusalBody } from "../../shared/protocol/commands.ts";

/** The server's refusal, or that of a proxy in front of it. */
export class HttpError extends Error {
  /** The HTTP status. */
  readonly code: number;
  /** Whether Muster itself said that asking again is of no use. */
  readonly final: boolean;

  constructor({ status, statusText }: Response, body: Partial<RefusalBody> | undefined) {
    super(typeof body?.error === "string" ? body.error : `the server answered ${status} ${statusText}`.trim());
    this.code = status;
    this.final = body?.final === true;
  }
}

/** Resolves with the JSON at a path of the server, whose address may begin with `ws` or `http`. */
export async function ask<Answer>(server: string, path: string, init?: RequestInit): Promise<Answer> {
  const url = new URL(server.replace(/^ws/i, "http"));
  url.pathname = url.pathname.replace(/\/?$/, () => `/${path}`);
  const response = await fetch(url, init).catch((error) => {
    throw new Error(`the server at ${server} cannot be reached`, { cause: error.cause ?? error });
  });
  const body = await response.json().catch(() => undefined);
  if (!response.ok || body === undefined) throw new HttpError(response, body);
  return body;
}
