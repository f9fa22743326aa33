// The package's exports. Nothing here needs Node or the DOM.

export {
  type CompareOptions,
  type CompareRequest,
  type CompareResult,
  compare,
  compareAsync,
  type LaneResult,
} from "./compare/compare.ts";
export { readRecording } from "./compare/recording/read-recording.ts";
export type { Recording } from "./compare/recording/recorder.ts";
export { checkRecording, scoresOf } from "./compare/recording/replay.ts";
export { scoreRows } from "./compare/scores.ts";
export type { LaneScore, RoundScore, Yardstick } from "./compare/state.ts";
export type { SimulationEvents } from "./engine/announcer.ts";
export { extras } from "./engine/extras.ts";
export { type PlannerPort, servePlanner } from "./engine/planner/port.ts";
export type { SavedSimulation } from "./engine/saved.ts";
export type { SaboteurSetup, SetupUnit } from "./engine/setup.ts";
export { type Budget, Simulation, type SimulationOptions, type SimulationSetup } from "./engine/simulation.ts";
export type { Verdict } from "./engine/state.ts";
export { type Row, writeCsv } from "./formats/csv.ts";
export { readEdits, type WallEvent, writeEdits } from "./formats/edits.ts";
export type { ReadOptions } from "./formats/lines.ts";
export { readMap, readScenario, type ScenarioOptions, writeMap, writeScenario } from "./formats/moving-ai.ts";
export {
  checkPlan,
  PLAN_FORMATS,
  type PlanFormat,
  type PlanOptions,
  type PlanVerdict,
  readPlan,
  writePlan,
} from "./formats/plans.ts";
export { Environment, type EnvironmentSetup, type ResetResult, type StepResult } from "./learning/environment.ts";
export type { Observation } from "./learning/observation.ts";
export { type TrainingReport, type TrainOptions, train } from "./learning/training/train.ts";
export { generateMap, MAP_KINDS, type MapKind, type MapOptions } from "./scenes/maps.ts";
export { scatterUnits, squadUnits } from "./scenes/placement.ts";
export { type EditKind, type RandomEditOptions, randomEdits } from "./scenes/random-edits.ts";
export { SCENES, type Scene, sceneById } from "./scenes/scenes.ts";
export type { OdOptions } from "./solvers/od/options.ts";
export { SOLVER_NAMES, type SolveRequest, type SolveResult, type SolverName, solve } from "./solvers/solve.ts";
export { LANE_NAMES, type LaneName } from "./strategies/built-in.ts";
export { readWeights, type Weights } from "./strategies/learned/weights.ts";
export type { StrategyAnswer, StrategySetup, StrategyView, UserStrategy } from "./strategies/user-strategy.ts";
export type { Point } from "./world/grid.ts";
export { InputError } from "./world/input-error.ts";
export { LIMITS } from "./world/limits.ts";
export type { Problem, ProblemUnit } from "./world/problem.ts";
export type { Arrival, Moves } from "./world/rules.ts";
