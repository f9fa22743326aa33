import type { Command } from "commander";
import { InputError } from "../../shared/world/input-error.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { EXIT } from "./exit.ts";
import { describeProblem, plural, reporter } from "./output.ts";

const EXAMPLES = `
Example:
  muster compare --scene bridge --record bridge.json
  muster replay bridge.json`;

export function register(program: Command): void {
  program
    .command("replay")
    .description("check every move of a recording, and print its scoreboard")
    .argument("<recording>", "a recording, from the page or from muster compare --record")
    .option("--csv <file>", "write a row for each lane and round (- is standard output)")
    .option("--json", "print the verdict and the scores as JSON")
    .addHelpText("after", EXAMPLES)
    .action(replay);
}

async function replay(file: string, { json, csv }: { json?: boolean; csv?: string }): Promise<void> {
  const say = reporter(json, { "--csv": csv });
  const { checkOutputs, readText, writeText } = await import("./files.ts");
  checkOutputs({ "--csv": csv }, { "the recording": file });
  const { readRecording } = await import("../../shared/compare/recording/read-recording.ts");
  const { checkRecording, scoresOf, spanOf } = await import("../../shared/compare/recording/replay.ts");
  const { formatRound } = await import("./scoreboard.ts");
  const recording = readRecording(readText(file, LIMITS.recordingLength), { file });
  try {
    checkRecording(recording);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    process.exitCode = EXIT.no;
    return say(json ? JSON.stringify({ valid: false, reason: error.message }) : printable(`invalid: ${error.message}`));
  }
  const rounds = scoresOf(recording);
  const [first, last] = spanOf(recording);
  if (json) say(JSON.stringify({ valid: true, turns: [first, last], rounds }));
  else {
    const { map, owners, settings } = recording.state;
    say(`valid, turns ${first} to ${last}; ${describeProblem({ map, units: owners, ...settings })}`);
    for (const round of rounds) {
      say(printable(`\nround ${round.round}, ${plural(round.turns, "turn")}: ${round.cause}\n\n${formatRound(round)}`));
    }
  }
  if (csv) {
    const { writeCsv } = await import("../../shared/formats/csv.ts");
    const { scoreRows } = await import("../../shared/compare/scores.ts");
    writeText(csv, writeCsv(scoreRows(rounds)));
  }
}

/** A recording holds other people's text, which a terminal must show and not obey. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, "\ufffd");
}
