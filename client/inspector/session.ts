// The inspector's state: the switches, the runs so far, and the place in the latest run's trace.
import { batch, computed, signal } from "@preact/signals";
import type { Settings } from "../../shared/solvers/od/options.ts";
import type { Problem } from "../../shared/world/problem.ts";
import type { Inspection, Stats } from "./inspection.ts";
import { layOut } from "./layout.ts";
import { KEPT_RUNS, STEP_MS } from "./tuning.ts";
import { MAX_INSPECTED_UNITS } from "./view.ts";
import type { Answer, Question } from "./worker.ts";

/** Operator decomposition as the textbook has it: one tree for all units, under their true distances. */
export const FIRST_SETTINGS: Settings = {
  jointMoves: false,
  partialExpansion: true,
  unitOrder: "nearest",
  independenceDetection: false,
  heuristic: "rra",
  heuristicWeight: 1,
};

export interface Run {
  settings: Settings;
  stats: Stats;
}

export function isSame(one: Settings, other: Settings): boolean {
  return (Object.keys(one) as (keyof Settings)[]).every((key) => one[key] === other[key]);
}

/** Each kind of move starts with its solver's own expansion. Partial expansion would hide what joint moves cost. */
export function switched(settings: Settings, changes: Partial<Settings>): Settings {
  const { jointMoves = settings.jointMoves } = changes;
  const partialExpansion = jointMoves === settings.jointMoves ? settings.partialExpansion : !jointMoves;
  return { ...settings, partialExpansion, ...changes };
}

export class Session {
  readonly problem: Problem;
  readonly settings = signal(FIRST_SETTINGS);
  readonly runs = signal<Run[]>([]);
  readonly inspection = signal<Inspection | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  readonly searching = signal(false);
  readonly playing = signal(false);
  readonly step = signal(0);
  /** The id of the chosen node. */
  readonly chosen = signal(0);
  readonly lastStep = computed(() => (this.inspection.value?.trace.steps.length ?? 0) - 1);
  readonly node = computed(() => this.inspection.value?.trace.nodes[this.chosen.value]);
  readonly rows = computed(() => (this.inspection.value ? layOut(this.inspection.value.trace, this.step.value) : []));
  #worker: Worker | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(problem: Problem) {
    this.problem = problem;
  }

  /** Searches again with some switches changed. A search that is still under way is dropped. */
  run(changes: Partial<Settings> = {}): void {
    const { problem } = this;
    if (problem.units.length === 0 || problem.units.length > MAX_INSPECTED_UNITS) {
      this.error.value = `Select from 1 to ${MAX_INSPECTED_UNITS} units to watch their search.`;
      return;
    }
    const settings = switched(this.settings.value, changes);
    if (this.searching.value) this.close();
    this.pause();
    this.settings.value = settings;
    this.searching.value = true;
    this.#worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => this.#take(settings, data);
    this.#worker.onerror = () => {
      this.close();
      this.#take(settings, { error: "the solver did not load. Check the connection, then change any switch" });
    };
    this.#worker.postMessage({ problem, settings } satisfies Question);
  }

  /** Goes to a step, and chooses the node that it is about. */
  seek(step: number): void {
    const steps = this.inspection.value?.trace.steps;
    if (!steps?.length) return;
    batch(() => {
      this.step.value = Math.max(0, Math.min(step, steps.length - 1));
      this.chosen.value = steps[this.step.value].node;
    });
  }

  /** As `seek`, for a person: it stops the playing. */
  jump(step: number): void {
    this.pause();
    this.seek(step);
  }

  choose(node: number): void {
    this.pause();
    this.chosen.value = node;
  }

  togglePlay(): void {
    if (this.playing.value) {
      this.pause();
      return;
    }
    this.seek(this.step.value >= this.lastStep.value ? 0 : this.step.value + 1);
    this.playing.value = true;
    this.#timer = setInterval(() => {
      this.seek(this.step.value + 1);
      if (this.step.value >= this.lastStep.value) this.pause();
    }, STEP_MS);
  }

  pause(): void {
    clearInterval(this.#timer);
    this.playing.value = false;
  }

  close(): void {
    this.pause();
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #take(settings: Settings, answer: Answer): void {
    batch(() => {
      this.pause();
      this.searching.value = false;
      this.error.value = "error" in answer ? `The search cannot run: ${answer.error}.` : undefined;
      this.inspection.value = "error" in answer ? undefined : answer;
      if ("error" in answer) return;
      const run = { settings, stats: answer.stats };
      const runs = this.runs.value;
      const known = runs.findIndex((earlier) => isSame(earlier.settings, settings));
      this.runs.value = known < 0 ? [...runs, run].slice(-KEPT_RUNS) : runs.with(known, run);
      // The whole tree, seen from its root, shows best what a switch has changed.
      this.seek(this.lastStep.value);
      this.chosen.value = this.rows.value[0]?.node.id ?? 0;
    });
  }
}
