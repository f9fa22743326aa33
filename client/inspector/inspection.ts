// One run of the real solver: its trace and its figures.
import { Attempt, type Status } from "../../shared/solvers/attempt.ts";
import type { Settings } from "../../shared/solvers/od/options.ts";
import { solveJoint, solveOd } from "../../shared/solvers/od/solver.ts";
import { Trace } from "../../shared/solvers/od/trace.ts";
import type { Instance } from "../../shared/world/instance.ts";
import { type Problem, toInstance } from "../../shared/world/problem.ts";
import { MEMORY_BYTES, TIME_LIMIT_MS, TIMED_MS, TRACED_NODES } from "./tuning.ts";

export interface Stats {
  status: Status;
  cost: number;
  lowerBound: number;
  reason: string | undefined;
  generated: number;
  expansions: number;
  openPeak: number;
  ms: number;
}

export interface Inspection {
  trace: Pick<Trace, "nodes" | "steps" | "searches" | "cut">;
  stats: Stats;
}

export function inspect(problem: Problem, settings: Settings): Inspection {
  const instance = toInstance(problem);
  const trace = new Trace(TRACED_NODES);
  const began = performance.now();
  const { status, cost, lowerBound, refutation, expansions, openPeak } = attemptAt(instance, settings, trace);
  const ms = status === "timeout" ? performance.now() - began : timeUntraced(instance, settings);
  const { nodes, steps, searches, cut, generated } = trace;
  return {
    trace: { nodes, steps, searches, cut },
    stats: { status, cost, lowerBound, reason: refutation?.reason, generated, expansions, openPeak, ms },
  };
}

function attemptAt(instance: Instance, settings: Settings, trace?: Trace): Attempt {
  const attempt = new Attempt(instance, { memoryBytes: MEMORY_BYTES });
  const deadline = performance.now() + TIME_LIMIT_MS;
  for (const _ of (settings.jointMoves ? solveJoint : solveOd)(attempt, settings, trace)) {
    if (performance.now() >= deadline) break;
  }
  return attempt;
}

function timeUntraced(instance: Instance, settings: Settings): number {
  const began = performance.now();
  for (let runs = 1; ; runs++) {
    attemptAt(instance, settings);
    const elapsed = performance.now() - began;
    if (elapsed >= TIMED_MS) return elapsed / runs;
  }
}
