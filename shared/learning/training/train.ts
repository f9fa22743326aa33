// Trains from no weights at all: first the saboteur against lane `local`, then lane `learned`, now and then against it.

import * as v from "valibot";
import type { CompareRequest } from "../../compare/compare.ts";
import {
  LARGEST_WEIGHT,
  NO_WEIGHTS,
  type Part,
  valuesOf,
  type Weights,
  withValues,
} from "../../strategies/learned/weights.ts";
import { Random } from "../../world/random.ts";
import { fields, read, wholeNumber } from "../../world/schema.ts";
import { drawEpisode, play } from "./episodes.ts";
import { evolve } from "./evolution.ts";

const DEFAULT_GENERATIONS = 36;

const TRIAL_EVERY = 3;
/** The share of its deliveries that a lane is charged for each cell searched a unit and turn, or it would never stop. */
const SEARCH_CHARGE = 0.0005;
const SABOTAGED_SHARE = 0.125;
const SABOTEUR = { budget: 8, form: "trained", every: 8 } as const;

interface Stage {
  name: "saboteur" | "learned";
  parts: readonly Part[];
  /** Its generations, as a share of those asked for. */
  share: number;
  pairs: number;
  /** The matches on which its curve is measured, once in a few generations. It does not learn from them. */
  trials: number;
  returnOf(outcome: ReturnType<typeof play>): number;
  draw(random: Random): CompareRequest;
}

const STAGES: readonly Stage[] = [
  {
    name: "saboteur",
    parts: ["saboteur"],
    share: 0.25,
    pairs: 24,
    trials: 24,
    returnOf: ({ deliveries }) => -Math.log1p(deliveries),
    draw: (random) => ({ ...drawEpisode(random, [0.05, 0.2]), lanes: ["local"], saboteur: SABOTEUR }),
  },
  {
    name: "learned",
    parts: ["toll", "move", "yield", "reroute", "priority"],
    share: 1,
    pairs: 24,
    trials: 6,
    returnOf: ({ deliveries, search }) => Math.log1p(deliveries) - SEARCH_CHARGE * search,
    draw: (random) => ({
      ...drawEpisode(random, [0.18, 0.38]),
      lanes: ["learned"],
      saboteur: random.float() < SABOTAGED_SHARE ? SABOTEUR : undefined,
    }),
  },
];

export interface TrainOptions {
  seed?: number;
  generations?: number;
}

const trainOptions = fields({
  seed: v.nullish(wholeNumber(0, 2 ** 31 - 1), 0),
  generations: v.nullish(wholeNumber(1, 100_000), DEFAULT_GENERATIONS),
});

/** Where training stands after a generation. Generation 0 is before the first. */
export interface TrainingReport {
  stage: Stage["name"];
  generation: number;
  generations: number;
  /** Episodes learned from in this stage. */
  episodes: number;
  weights: Weights;
  /** Now and then: the deliveries in the stage's trial matches. */
  deliveries?: number;
}

/** The last report has the result. The same options give the same weights. */
export function* train(options: TrainOptions = {}): Generator<TrainingReport> {
  const { seed, generations } = read(trainOptions, options, "the options argument");
  const random = new Random(seed);
  let weights = NO_WEIGHTS;
  for (const stage of STAGES) {
    for (const report of trainStage(stage, weights, Math.ceil(stage.share * generations), random)) {
      weights = report.weights;
      yield report;
    }
  }
}

function* trainStage(stage: Stage, first: Weights, generations: number, random: Random): Generator<TrainingReport> {
  const { name, parts, pairs, returnOf } = stage;
  const toWeights = (values: readonly number[]): Weights => withValues(first, parts, values.map(tidy));
  const trials = Array.from({ length: stage.trials }, () => stage.draw(random));
  const report = (generation: number, weights: Weights): TrainingReport => {
    const due = generation % TRIAL_EVERY === 0 || generation === generations;
    const deliveries = due ? trials.reduce((sum, trial) => sum + play({ ...trial, weights }).deliveries, 0) : undefined;
    return { stage: name, generation, generations, episodes: 2 * pairs * generation, weights, deliveries };
  };
  const draw = (): ((values: readonly number[]) => number) => {
    const episode = stage.draw(random);
    return (values) => returnOf(play({ ...episode, weights: toWeights(values) }));
  };
  let generation = 0;
  yield report(generation, first);
  for (const values of evolve(valuesOf(first, parts), { generations, pairs, random, draw })) {
    yield report(++generation, toWeights(values));
  }
}

/** A value as a file holds it: in range, to three places, and never -0. */
function tidy(value: number): number {
  return Math.round(1000 * Math.max(-LARGEST_WEIGHT, Math.min(LARGEST_WEIGHT, value))) / 1000 + 0;
}
