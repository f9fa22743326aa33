// Units and paths cross between threads as flat typed arrays: cloning thousands of small objects would hold up the clock.

import type { PlanChanges, Reply, ToPlanner } from "../../shared/engine/planner/jobs.ts";
import type { Situation } from "../../shared/strategies/strategy.ts";
import { makeUnit, type Path, type Unit } from "../../shared/world/instance.ts";

const UNIT_FIELDS = 6;
const NO_PATH = -1;

/** One direction of the crossing. In between, a packed list stands where its type says that the list is. */
interface Codec {
  units(units: never): unknown;
  paths(paths: never): unknown;
}

const PACK: Codec = {
  units(units: readonly Unit[]): Int32Array {
    const flat = new Int32Array(units.length * UNIT_FIELDS);
    let at = 0;
    for (const unit of units) {
      flat[at++] = unit.start;
      flat[at++] = unit.goal;
      flat[at++] = unit.period;
      flat[at++] = unit.rested;
      flat[at++] = Number(unit.vanishes);
      flat[at++] = unit.parkedFor;
    }
    return flat;
  },
  paths(paths: readonly (Path | undefined)[]): Int32Array {
    const flat = new Int32Array(paths.reduce((size, path) => size + 1 + (path?.length ?? 0), 0));
    let at = 0;
    for (const path of paths) {
      flat[at++] = path?.length ?? NO_PATH;
      if (!path) continue;
      flat.set(path, at);
      at += path.length;
    }
    return flat;
  },
};

const UNPACK: Codec = {
  units(flat: Int32Array): Unit[] {
    const units: Unit[] = [];
    for (let at = 0; at < flat.length; at += UNIT_FIELDS) {
      units.push(makeUnit(flat[at], flat[at + 1], flat[at + 2], flat[at + 3], flat[at + 4] === 1, flat[at + 5]));
    }
    return units;
  },
  paths(flat: Int32Array): (Path | undefined)[] {
    const paths: (Path | undefined)[] = [];
    for (let at = 0; at < flat.length; ) {
      const length = flat[at++];
      const path = length === NO_PATH ? undefined : new Array<number>(length);
      for (let turn = 0; turn < length; turn++) (path as number[])[turn] = flat[at++];
      paths.push(path);
    }
    return paths;
  },
};

export const packMessage = (message: ToPlanner): ToPlanner => convertMessage(message, PACK);
export const unpackMessage = (message: ToPlanner): ToPlanner => convertMessage(message, UNPACK);
export const packReply = (reply: Reply): Reply => convertReply(reply, PACK);
export const unpackReply = (reply: Reply): Reply => convertReply(reply, UNPACK);

function convertMessage(message: ToPlanner, codec: Codec): ToPlanner {
  if (message.type !== "job") return message;
  const units = (list: readonly Unit[]): Unit[] => codec.units(list as never) as Unit[];
  const job = { ...message.job };
  if ("situation" in job) {
    const remaining = codec.paths(job.situation.remaining as never) as Situation["remaining"];
    job.situation = { ...job.situation, units: units(job.situation.units), remaining };
  } else if (job.kind === "optimum") job.units = units(job.units);
  else if (job.kind === "measure") job.lanes = job.lanes.map(units);
  return { ...message, job };
}

function convertReply(reply: Reply, codec: Codec): Reply {
  const { answer } = reply;
  const convert = (plan: PlanChanges): PlanChanges => ({ ...plan, paths: codec.paths(plan.paths as never) as Path[] });
  if (typeof answer !== "object") return reply;
  if ("paths" in answer) return { ...reply, answer: convert(answer) };
  return "plan" in answer && answer.plan ? { ...reply, answer: { ...answer, plan: convert(answer.plan) } } : reply;
}
