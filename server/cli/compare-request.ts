// From the options of `muster compare` to a request.

import type { CompareRequest } from "../../shared/compare/compare.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { loadProblem, type ProblemOptions, rulesOf } from "./problem-options.ts";

export interface RequestOptions extends ProblemOptions {
  units?: number;
  scene?: string;
  deliveries?: boolean;
  edits?: string;
  randomWalls?: number;
  randomDoors?: number;
  saboteur?: number;
  saboteurForm?: NonNullable<CompareRequest["saboteur"]>["form"];
  lanes?: string[];
  plan?: string;
  sight?: number;
  weights?: string;
  timeLimit?: number;
  turns?: number;
}

const DELIVERY_TURNS = 500;

/** The settings that were asked for, and no others, to lay under or over a request. */
export async function settingsOf(options: RequestOptions): Promise<Partial<CompareRequest>> {
  const { deliveries, lanes, sight, timeLimit: timeLimitMs, turns, seed } = options;
  const weights = options.weights && (await import("./files.ts")).readJson(options.weights);
  if (options.saboteurForm && !options.saboteur) throw new InputError("--saboteur-form needs --saboteur <walls>");
  const saboteur = options.saboteur && { budget: options.saboteur, form: options.saboteurForm };
  const settings = { ...rulesOf(options), deliveries, saboteur, lanes, sight, weights, timeLimitMs, turns, seed };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

export async function loadRequest(options: RequestOptions): Promise<CompareRequest> {
  const { scene, edits, randomWalls, randomDoors, plan, seed } = options;
  if (!scene && !options.map) throw new InputError("give a map with --map <file>, or a --scene; --help has examples");
  const { readText } = await import("./files.ts");
  const base = scene
    ? (await import("../../shared/scenes/scenes.ts")).sceneById(scene).setup
    : await loadProblem(options, options.units);
  const request: CompareRequest = { ...base, ...(await settingsOf(options)) };
  if (request.deliveries) request.turns ??= DELIVERY_TURNS;

  const units = (request.units ?? []).map((unit) => ({ ...unit, goal: unit.goal ?? unit.start }));
  const problem = { ...request, units };
  if (plan) {
    const { readPlan } = await import("../../shared/formats/plans.ts");
    request.plan = readPlan(readText(plan), problem, { file: plan });
    if (options.units === undefined) request.units = problem.units = units.slice(0, request.plan.length);
  }
  if (edits) {
    const { readEdits } = await import("../../shared/formats/edits.ts");
    request.events = readEdits(readText(edits), request.map, { file: edits });
  }
  const count = randomWalls ?? randomDoors;
  if (count) {
    const { randomEdits } = await import("../../shared/scenes/random-edits.ts");
    const kind = randomDoors ? "doors" : "walls";
    request.events = randomEdits(problem, { count, kind, seed });
    const made = request.events.filter(({ add = [] }) => add.length > 0).length;
    if (made < count) console.error(`note: the routes have places for only ${made} of the ${count} ${kind}`);
  }
  return request;
}
