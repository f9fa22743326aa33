import type { MessagePort } from "node:worker_threads";
import type { OpenPlanner, Reply } from "../../shared/engine/planner/jobs.ts";
import { packMessage, unpackReply } from "./cargo.ts";

/** A match's end of a line from the pool. `onError` is told if the match throws as it takes a reply. */
export function plannerAt(port: MessagePort, onError: (error: unknown) => void): OpenPlanner {
  return (receive) => {
    port.on("message", (reply: Reply) => {
      try {
        receive(unpackReply(reply));
      } catch (error) {
        onError(error);
      }
    });
    return (message) => (message.type === "close" ? port.close() : port.postMessage(packMessage(message)));
  };
}
