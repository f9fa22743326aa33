// A planner thread. It serves many matches, and lets messages in after each slice of work.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Reply, ToPlanner } from "../../shared/engine/planner/jobs.ts";
import { Planner } from "../../shared/engine/planner/planner.ts";
import { warmUp } from "../../shared/scenes/warm-up.ts";
import { packReply, unpackMessage } from "./cargo.ts";
import { type NewLine, VITALS } from "./messages.ts";

const MEMORY_BYTES = 512 * 2 ** 20;

const pool = parentPort as MessagePort;
const vitals: Int32Array = workerData;
const planner = new Planner({ memoryBytes: MEMORY_BYTES });
const lineNumbers = new WeakMap<object, number>();
/** Runs whenever there is nothing else to do, until it ends, so that the first orders meet compiled code. */
const warming = warmUp();
let working = true;

pool.on("message", ([line, port]: NewLine) => {
  const receive = (reply: Reply): void => port.postMessage(packReply(reply));
  lineNumbers.set(receive, line);
  const send = planner.open(receive);
  port.on("message", (message: ToPlanner) => {
    vitals[VITALS.line] = line;
    send(unpackMessage(message));
    if (!working) setImmediate(work);
    working = true;
  });
  // A port also closes when the match's thread dies.
  port.on("close", () => send({ type: "close" }));
});
pool.postMessage("ready");
setImmediate(work);

function work(): void {
  vitals[VITALS.depth] = planner.depth;
  working =
    planner.work((receive) => (vitals[VITALS.line] = lineNumbers.get(receive) as number)) || !warming.next().done;
  vitals[VITALS.slices]++;
  if (working) setImmediate(work);
}
