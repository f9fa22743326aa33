// A planner on another thread: the two ends of a message port.
import type { UserStrategies } from "../../strategies/user-strategy.ts";
import { type Catalog, defaults, withStrategies } from "../catalog.ts";
import { SCHEDULER } from "../tuning.ts";
import type { OpenPlanner, Reply, ToPlanner } from "./jobs.ts";
import type { ListChanges } from "./lane-sync.ts";
import { Planner } from "./planner.ts";

/** A browser's `Worker` or a worker's `self`, or a `MessagePort` there or in Node. */
export interface PlannerPort {
  postMessage(message: unknown): void;
  onmessage: ((event: never) => unknown) | null;
}

/** The simulation's end. One port serves one simulation at a time. */
export function plannerAt(port: PlannerPort): OpenPlanner {
  return (receive) => {
    // Replies to an earlier simulation on this port may still be on their way.
    let opened = false;
    port.onmessage = ({ data }: { data: Reply | typeof OPENED }) => {
      if (data === OPENED) opened = true;
      else if (opened) receive(convertReply(data, unpackLists));
    };
    return (message) => port.postMessage(convertMessage(message, packLists));
  };
}

/** As the simulation has them. */
export interface ServeOptions {
  strategies?: UserStrategies;
  extras?: Catalog;
}

/** Runs in a worker, for the `Simulation` that has the other end of the port as its `planner`. */
export function servePlanner(
  port: PlannerPort,
  { strategies = {}, extras = defaults.catalog }: ServeOptions = {},
): void {
  const catalog = withStrategies(extras, strategies);
  const planner = new Planner();
  const work = (): boolean => {
    planner.workFor(SCHEDULER.workerStretchMs);
    return planner.depth > 0;
  };
  listenAt(port, (receive) => planner.open(receive, catalog), workLoop(planner, work, setTimeout));
}

/** Repeats `work` while it returns true, and lets messages in by `later`. Returns the function that sets it going. */
export function workLoop(planner: Planner, work: () => boolean, later: (run: () => void) => unknown): () => void {
  let due = false;
  let awaited: Promise<void> | undefined;
  const wake = (): void => {
    if (!due) later(run);
    due = true;
  };
  const run = (): void => {
    due = false;
    if (work()) wake();
    else if (awaited !== planner.waking) {
      awaited = planner.waking;
      void awaited?.then(wake);
    }
  };
  return wake;
}

/** The planner's end. `afterMessage` is told when there may be work. */
export function listenAt(port: PlannerPort, open: OpenPlanner, afterMessage: () => void): void {
  const send = open((reply) => port.postMessage(convertReply(reply, packLists)));
  port.onmessage = ({ data }: { data: ToPlanner }) => {
    if (data.type === "open") {
      send({ type: "close" });
      port.postMessage(OPENED);
    }
    send(convertMessage(data, unpackLists));
    afterMessage();
  };
}

const OPENED = "opened";
const NO_LIST = -1;

/** On its way, `lists` is one flat array of each list's length and items. Cloning thousands of arrays is far slower. */
type Codec = (changes: ListChanges) => ListChanges;

function packLists({ units, lists }: ListChanges): ListChanges {
  const flat = new Int32Array(lists.reduce((size, list) => size + 1 + (list?.length ?? 0), 0));
  let at = 0;
  for (const list of lists) {
    flat[at++] = list?.length ?? NO_LIST;
    if (!list) continue;
    flat.set(list, at);
    at += list.length;
  }
  return { units, lists: flat as never };
}

function unpackLists({ units, lists }: ListChanges): ListChanges {
  const flat = lists as unknown as Int32Array;
  let at = 0;
  const next = (): number[] | undefined => {
    const length = flat[at++];
    if (length === NO_LIST) return undefined;
    const list = new Array<number>(length);
    for (let item = 0; item < length; item++) list[item] = flat[at++];
    return list;
  };
  return { units, lists: units.map(next) };
}

function convertMessage(message: ToPlanner, codec: Codec): ToPlanner {
  if (message.type !== "job" || !message.lane) return message;
  const { lane } = message;
  return { ...message, lane: { ...lane, goals: codec(lane.goals), paths: codec(lane.paths) } };
}

function convertReply(reply: Reply, codec: Codec): Reply {
  const { answer } = reply;
  if (!answer || !("plan" in answer) || !answer.plan) return reply;
  return { ...reply, answer: { ...answer, plan: { ...answer.plan, paths: codec(answer.plan.paths) } } };
}
