import { basename } from "node:path";
import { type Command, Option } from "commander";
import type { Row } from "../../shared/formats/csv.ts";
import type { PlanFormat } from "../../shared/formats/plans.ts";
import type { OdOptions } from "../../shared/solvers/od/options.ts";
import type { SolveRequest, SolveResult, SolverName } from "../../shared/solvers/solve.ts";
import type { Point } from "../../shared/world/grid.ts";
import { InputError } from "../../shared/world/input-error.ts";
import type { Problem } from "../../shared/world/problem.ts";
import { EXIT } from "./exit.ts";
import { decimal, listOf, milliseconds, wholeNumber } from "./options.ts";
import { describeProblem, gap, plural, reporter } from "./output.ts";
import { addProblemOptions, loadProblem, type ProblemOptions, rulesOf } from "./problem-options.ts";
import { Progress } from "./progress.ts";

interface SolveOptions extends ProblemOptions, OdOptions {
  units?: number[];
  solver?: SolverName;
  timeLimit?: number;
  stopAtFirst?: boolean;
  json?: boolean;
  jsonl?: boolean;
  warmUp: boolean;
  csv?: string;
  plan?: string;
  planFormat?: PlanFormat;
  saveScen?: string;
}

const EXAMPLES = `
Examples:
  muster solve --map examples/keep.map --scen examples/keep.scen --units 20
  muster solve --map examples/keep.map --scen examples/keep.scen --units 10,20,40 --csv times.csv
  muster solve --map examples/keep.map --units 150 --solver anytime --plan plan.txt --save-scen plan.scen
  muster solve --map examples/keep.map --scen examples/keep.scen --units 4 --solver joint --no-independence-detection
  muster solve --jsonl < examples/problems.jsonl`;

const EXIT_BY_STATUS: Record<SolveResult["status"], number> = {
  optimal: EXIT.done,
  feasible: EXIT.done,
  unsolvable: EXIT.no,
  invalid: EXIT.badInput,
  timeout: EXIT.timeout,
};

export function register(program: Command): void {
  addProblemOptions(program.command("solve").description("plan for all units at once"))
    .option(
      "--units <n,…>",
      "take the first n rows of the scenario (default: all), or place n at random without one; a list solves each size",
      listOf(wholeNumber(1)),
    )
    .optionsGroup("The search:")
    .option("--solver <name>", "optimal (default), anytime, od or joint")
    .option("--time-limit <ms>", "such as 500ms or 10s (default: 2s)", milliseconds)
    .option("--stop-at-first", "return the first valid plan")
    .option("--seed <n>", "seed for the search and for placing units (default: 0)", wholeNumber(0))
    .optionsGroup("Switches of the solvers od and joint:")
    .option("--partial-expansion", "a node yields only its best moves (default for od)")
    .option("--no-partial-expansion", "a node yields all its moves (default for joint)")
    .option("--independence-detection", "plan units apart until they collide (default)")
    .option("--no-independence-detection", "plan all units as one group")
    .option("--unit-order <name>", "who chooses first: nearest (default) or given")
    .option("--heuristic <name>", "pairs (default), rra, manhattan, diagonal or euclidean")
    .option("--heuristic-weight <w>", "multiplies the heuristic, from 0 to 10 (default: 1)", decimal)
    .optionsGroup("Output (a file named - is standard output):")
    .option("--plan <file>", "write the plan for another tool")
    .option("--plan-format <name>", "visualizer (default), cbs or tracker")
    .option("--save-scen <file>", "write the units as a scenario, to go with a plan for random ones")
    .option("--csv <file>", "write the figures as CSV")
    .option("--json", "print the whole result as JSON")
    .addOption(
      new Option(
        "--jsonl",
        "answer one JSON problem a line from standard input; other options are its defaults",
      ).conflicts(["map", "scen", "units", "plan", "csv", "saveScen"]),
    )
    .option("--no-warm-up", "with --jsonl, skip the practice that makes the first answers quick")
    .addHelpText("after", EXAMPLES)
    .action((options: SolveOptions) => (options.jsonl ? solveLines(options) : solveFiles(options)));
}

function settingsOf(options: SolveOptions): Omit<SolveRequest, "map" | "units"> {
  const { solver, timeLimit: timeLimitMs, stopAtFirst, seed } = options;
  const { partialExpansion, independenceDetection, unitOrder, heuristic, heuristicWeight } = options;
  const switches = { partialExpansion, independenceDetection, unitOrder, heuristic, heuristicWeight };
  const isSwitched = Object.values(switches).some((value) => value !== undefined);
  if (isSwitched && solver !== "od" && solver !== "joint") {
    throw new InputError("the search switches need --solver od or --solver joint");
  }
  return { ...rulesOf(options), ...switches, solver, timeLimitMs, stopAtFirst, seed };
}

async function solveLines(options: SolveOptions): Promise<void> {
  const { answerLines } = await import("./json-lines.ts");
  const { solve } = await import("../../shared/solvers/solve.ts");
  const settings = settingsOf(options);
  await answerLines((request: SolveRequest) => solve({ ...settings, ...request }), options);
}

async function solveFiles(options: SolveOptions): Promise<void> {
  const { units: counts, json, csv, plan, saveScen } = options;
  const outputs = { "--plan": plan, "--csv": csv, "--save-scen": saveScen };
  const say = reporter(json, outputs);
  const isSweep = counts !== undefined && counts.length > 1;
  if (plan && isSweep) throw new InputError("--plan writes one plan, so --units must be one number");
  const writePlan = await planWriter(options.planFormat);
  const whole = await loadProblem(options, counts && Math.max(...counts));
  const { checkOutputs, writeFiles, writeText } = await import("./files.ts");
  checkOutputs(outputs, { "--map": options.map, "--scen": options.scen });
  if (saveScen) {
    const { writeScenario } = await import("../../shared/formats/moving-ai.ts");
    writeText(saveScen, writeScenario(whole, basename(options.map as string)));
  }
  const { solve } = await import("../../shared/solvers/solve.ts");
  const progress = new Progress();
  const rows: Row[] = [];
  let paths: Point[][] | undefined;
  for (const count of counts ?? [whole.units.length]) {
    const problem = { ...whole, units: whole.units.slice(0, count) };
    progress.show(`solving for ${plural(count, "unit")}`);
    const result = solve({ ...settingsOf(options), ...problem });
    progress.clear();
    process.exitCode ||= EXIT_BY_STATUS[result.status];
    if (json) say(JSON.stringify(result));
    if (result.status === "invalid") throw new InputError(result.reason);
    if (!json && !isSweep) say(summaryOf(problem, result));
    paths = result.paths;
    rows.push({ units: count, ...figuresOf(result) });
  }
  if (!json && isSweep) say((await import("./table.ts")).formatTable(rows));
  if (!csv && !plan) return;
  const { writeCsv } = await import("../../shared/formats/csv.ts");
  const source = { map: options.map, scenario: options.scen, solver: options.solver ?? "optimal" };
  writeFiles(
    [csv, () => writeCsv(rows.map((row) => ({ ...source, ...row })))],
    [paths && plan, () => writePlan(paths ?? [])],
  );
}

/** Checks the format's name before the search, so that a slip does not waste a long one. */
async function planWriter(name?: string): Promise<(paths: Point[][]) => string> {
  const { PLAN_FORMATS, writePlan } = await import("../../shared/formats/plans.ts");
  const { oneOf, read } = await import("../../shared/world/schema.ts");
  const format = read(oneOf(PLAN_FORMATS), name ?? PLAN_FORMATS[0], "--plan-format");
  return (paths) => writePlan(paths, format);
}

function figuresOf({ status, cost, lowerBound, paths, stats }: SolveResult): Row {
  return {
    status,
    cost,
    "lower bound": lowerBound,
    "last arrival": paths?.reduce((latest, path) => Math.max(latest, path.length - 1), 0),
    "nodes expanded": stats.expansions,
    "open-list peak": stats.openPeak,
    ms: Number(stats.ms.toFixed(2)),
  };
}

function summaryOf(problem: Problem, result: SolveResult): string {
  const { status, cost = 0, lowerBound = 0, reason, paths, stats } = result;
  const figures = figuresOf(result);
  const verdict = {
    optimal: `optimal, cost ${cost}`,
    feasible: `feasible, cost ${cost}, not proven optimal: ${gap(cost, lowerBound)} over the lower bound of ${lowerBound}`,
    timeout: `timeout, no plan found; any plan costs at least ${lowerBound}`,
    unsolvable: `unsolvable: ${reason}`,
    invalid: `invalid: ${reason}`,
  }[status];
  const peak = stats.openPeak > 0 ? `, at most ${stats.openPeak} on the open list` : "";
  const lines = [
    verdict,
    `  problem  ${describeProblem(problem)}`,
    paths && `  plan     the last unit arrives at turn ${figures["last arrival"]}`,
    `  search   ${figures.ms} ms, ${plural(stats.expansions, "node")} expanded${peak}`,
  ];
  return lines.filter(Boolean).join("\n");
}
