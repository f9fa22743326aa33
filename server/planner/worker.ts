// A planner thread. It serves many matches, and lets messages in after each quantum of work.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { withStrategies } from "../../shared/engine/catalog.ts";
import { extras } from "../../shared/engine/extras.ts";
import type { OpenPlanner } from "../../shared/engine/planner/jobs.ts";
import { Planner } from "../../shared/engine/planner/planner.ts";
import { listenAt, workLoop } from "../../shared/engine/planner/port.ts";
import { warmUp } from "../../shared/scenes/warm-up.ts";
import { Programs } from "../programs/program.ts";
import { type ToWorker, VITALS, type WorkerData } from "./messages.ts";

const MEMORY_BYTES = 512 * 2 ** 20;

const pool = parentPort as MessagePort;
const { vitals, programs: commands }: WorkerData = workerData;
const planner = new Planner({ memoryBytes: MEMORY_BYTES });
const sessionNumbers = new WeakMap<object, number>();
/** Runs whenever there is nothing else to do, until it ends, so that the first orders meet compiled code. */
const warming = warmUp();
const wake = workLoop(planner, work, setImmediate);

pool.on("message", ([session, port]: ToWorker) => {
  const programs = new Programs(commands);
  const open: OpenPlanner = (receive) => {
    sessionNumbers.set(receive, session);
    const send = planner.open(receive, withStrategies(extras, programs.strategies));
    // A port also closes when the match's thread dies.
    port.on("close", () => {
      send({ type: "close" });
      programs[Symbol.dispose]();
    });
    return (message) => {
      vitals[VITALS.session] = session;
      if (message.type === "configure") programs.keepOnly(message.lanes);
      send(message);
    };
  };
  listenAt(port, open, wake);
});
pool.postMessage("ready");
wake();

function work(): boolean {
  vitals[VITALS.depth] = planner.depth;
  const announce = (receive: object): number => (vitals[VITALS.session] = sessionNumbers.get(receive) as number);
  const worked = planner.work({ announce }) || !warming.next().done;
  vitals[VITALS.slices]++;
  return worked;
}
