import { freemem } from "node:os";
import { getHeapStatistics } from "node:v8";
import { HttpError } from "./http/http-error.ts";
import { RESERVE_BYTES } from "./tuning.ts";

/** Refuses a request unless the process could take so many bytes more, and still have a reserve. */
export function requireMemory(bytes = 0): void {
  // `process.availableMemory()` would count a container's page cache as used, though the kernel gives it back on demand.
  const underLimit = (process.constrainedMemory() || Infinity) - process.memoryUsage.rss();
  if (Math.min(freemem() - bytes, underLimit - bytes, getHeapStatistics().total_available_size) < RESERVE_BYTES)
    throw new HttpError(503, "the server is full: it is short of memory; try again later");
}
