import { type Command, Option } from "commander";
import type { CompareRequest } from "../../shared/compare/compare.ts";
import type { Match } from "../../shared/compare/match.ts";
import type { RoundScore } from "../../shared/compare/state.ts";
import type { WallEvent } from "../../shared/formats/edits.ts";
import { GALLERY } from "../../shared/scenes/gallery.ts";
import { InputError } from "../../shared/world/input-error.ts";
import type { Programs } from "../programs/program.ts";
import { loadRequest, type RequestOptions, settingsOf } from "./compare-request.ts";
import { listOf, milliseconds, wholeNumber } from "./options.ts";
import { describeProblem, plural, reporter } from "./output.ts";
import { addProblemOptions } from "./problem-options.ts";
import { Progress } from "./progress.ts";
import { programOption, readPrograms, type StrategyOptions, strategyOption } from "./strategy-options.ts";

interface CompareOptions extends RequestOptions, StrategyOptions {
  runs?: number;
  json?: boolean;
  jsonl?: boolean;
  warmUp: boolean;
  csv?: string;
  record?: string;
  saveEdits?: string;
}

const EXAMPLES = `
Examples:
  muster compare --scene corridor
  muster compare --map examples/keep.map --scen examples/keep.scen --units 40 --edits examples/keep.edits
  muster compare --map examples/keep.map --units 40 --random-doors 6 --runs 5 --time-limit 100ms --csv runs.csv
  muster compare --map examples/keep.map --units 80 --deliveries --turns 500 --lanes local,learned
  muster compare --scene crossroads --strategy flow=examples/flow-field.js --program coop="python3 examples/cooperative.py"`;

export function register(program: Command): void {
  const scenes = GALLERY.map(({ id }) => id).join(", ");
  const ownFiles = ["map", "scen", "units"];
  const perRun = ["scene", "edits", "randomWalls", "randomDoors", "plan", "runs", "csv", "record", "saveEdits"];
  addProblemOptions(program.command("compare").description("play the same orders and edits under several strategies"))
    .option(
      "--units <n>",
      "take the first n rows of the scenario (default: all), or place n at random without one",
      wholeNumber(1),
    )
    .addOption(new Option("--scene <id>", `a scene of the gallery: ${scenes}`).conflicts(ownFiles))
    .option("--deliveries", "free units take pick-up and drop-off jobs, without end")
    .optionsGroup("The edits:")
    .option("--edits <file>", 'a file of lines such as "12 add 4,2 4,3"')
    .addOption(
      new Option("--random-walls <n>", "drop n single walls in the units' way")
        .argParser(wholeNumber(1))
        .conflicts(["edits", "randomDoors"]),
    )
    .addOption(
      new Option("--random-doors <n>", "shut n narrow passages in the units' way, each for 10 to 29 turns")
        .argParser(wholeNumber(1))
        .conflicts("edits"),
    )
    .option("--saboteur <walls>", "a bot drops this many walls where they delay the units most", wholeNumber(1))
    .option("--saboteur-form <name>", "greedy (default) or trained")
    .optionsGroup("The lanes:")
    .option(
      "--lanes <names>",
      "any of live, resolve, on-conflict, periodic (the default four), local, learned and your own",
      listOf(String),
    )
    .addOption(strategyOption())
    .addOption(programOption())
    .option("--plan <file>", "play another solver's plan beside them")
    .option("--sight <cells>", "how far the units of local and learned see (default: everywhere)", wholeNumber(1))
    .option("--weights <file>", "weights for learned, from muster train")
    .option("--time-limit <ms>", "for each planning call, such as 100ms or 10s (default: 2s)", milliseconds)
    .option(
      "--turns <n>",
      "stop after n turns (default: 500 with deliveries, else when all arrive or are stuck)",
      wholeNumber(0),
    )
    .option("--seed <n>", "seed for all that is random (default: 0)", wholeNumber(0))
    .addOption(
      new Option("--runs <n>", "run with n seeds in a row, and print the means")
        .argParser(wholeNumber(1))
        .conflicts(["record", "saveEdits"]),
    )
    .optionsGroup("Output (a file named - is standard output):")
    .option("--csv <file>", "write a row for each lane and run")
    .option("--record <file>", "write a recording, for the page or muster replay")
    .option("--save-edits <file>", "write the edits, to change them or use them again")
    .option("--json", "print each run's whole result as a line of JSON")
    .addOption(
      new Option(
        "--jsonl",
        "answer one JSON request a line from standard input; other options are its defaults",
      ).conflicts([...ownFiles, ...perRun]),
    )
    .option("--no-warm-up", "with --jsonl, skip the practice that makes the first answers quick")
    .addHelpText("after", EXAMPLES)
    .action((options: CompareOptions) => (options.jsonl ? compareLines(options) : compareFiles(options)));
}

async function startPrograms(options: StrategyOptions): Promise<Programs | undefined> {
  if (!options.strategy && !options.program) return undefined;
  const { Programs } = await import("../programs/program.ts");
  return new Programs(await readPrograms(options));
}

async function compareLines(options: CompareOptions): Promise<void> {
  const { answerLines } = await import("./json-lines.ts");
  const { compareAsync } = await import("../../shared/compare/compare.ts");
  const settings = await settingsOf(options);
  using programs = await startPrograms(options);
  const strategies = programs?.strategies;
  await answerLines((request: CompareRequest) => compareAsync({ ...settings, strategies, ...request }), options);
}

async function compareFiles(options: CompareOptions): Promise<void> {
  const { runs = 1, seed: firstSeed = 0, json, csv, record, saveEdits } = options;
  const outputs = { "--csv": csv, "--record": record, "--save-edits": saveEdits };
  const say = reporter(json, outputs);
  const { checkOutputs, writeFiles } = await import("./files.ts");
  const { map, scen, edits, plan, weights } = options;
  checkOutputs(outputs, { "--map": map, "--scen": scen, "--edits": edits, "--plan": plan, "--weights": weights });
  using programs = await startPrograms(options);
  const { compareAsync } = await import("../../shared/compare/compare.ts");
  const { formatRound, formatRuns } = await import("./scoreboard.ts");
  const progress = new Progress();
  const scores: RoundScore[] = [];
  let events: WallEvent[] = [];
  let played: Match | undefined;
  for (let run = 0; run < runs; run++) {
    const request = await loadRequest({ ...options, seed: firstSeed + run });
    if (!options.lanes) request.lanes &&= [...request.lanes, ...Object.keys(programs?.strategies ?? {})];
    if (record && request.lanes?.includes("live") === false) throw new InputError("a recording needs the lane live");
    events = request.events ?? [];
    if (!json && run === 0) say(`${describeRequest(request)}\n`);
    const onTurn = (match: Match): void => {
      played = match;
      const lanes = match.race.lanes.filter(({ finished }) => !finished).map(({ name }) => name);
      const doing = lanes.length > 0 ? `under way: ${lanes.join(", ")}` : "solving for hindsight";
      progress.show(`${runs > 1 ? `run ${run + 1} of ${runs}, ` : ""}turn ${match.turn}, ${doing}`);
    };
    const result = await compareAsync({ ...request, strategies: programs?.strategies }, { onTurn });
    progress.clear();
    scores.push(result.score);
    if (json) say(JSON.stringify(result));
    else if (run === runs - 1) say(runs === 1 ? formatRound(result.score) : formatRuns(scores));
  }
  if (!csv && !record && !saveEdits) return;
  const { writeCsv } = await import("../../shared/formats/csv.ts");
  const { writeEdits } = await import("../../shared/formats/edits.ts");
  const { readRecording } = await import("../../shared/compare/recording/read-recording.ts");
  const { scoreRows } = await import("../../shared/compare/scores.ts");
  const rows = scores.flatMap((score, run) => scoreRows([score]).map((row) => ({ seed: firstSeed + run, ...row })));
  const recording = (): string => {
    if (!played) throw new InputError("no turn was played, so there is nothing to record");
    const text = `${JSON.stringify(played.recording())}\n`;
    readRecording(text, { file: "Muster could not read it back" });
    return text;
  };
  writeFiles([csv, () => writeCsv(rows)], [saveEdits, () => writeEdits(events)], [record, recording]);
}

function describeRequest({ units = [], events = [], saboteur, ...request }: CompareRequest): string {
  const walls = [
    events.length > 0 && plural(events.length, "edit"),
    saboteur && `a saboteur with ${plural(saboteur.budget, "wall")}`,
  ];
  return [describeProblem({ ...request, units }), ...walls].filter(Boolean).join("; ");
}
