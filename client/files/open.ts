// Reads the files that people drop or pick, and does with each kind what it is for.

import { readRecording } from "../../shared/compare/recording/read-recording.ts";
import { checkRecording } from "../../shared/compare/recording/replay.ts";
import type { Setup } from "../../shared/engine/setup.ts";
import { readEdits } from "../../shared/formats/edits.ts";
import { parseJson, REQUEST_LIMITS } from "../../shared/formats/json.ts";
import { fileTooLong } from "../../shared/formats/lines.ts";
import { readMap, readScenario } from "../../shared/formats/moving-ai.ts";
import { readPlan } from "../../shared/formats/plans.ts";
import { NAME_LENGTH } from "../../shared/protocol/commands.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { plural } from "../format.ts";
import { notify } from "../state/notices.ts";
import { fetchReplay, openReplay } from "../state/replay.ts";
import { connection, room } from "../state/room.ts";
import { loadBoard } from "../state/session.ts";
import { scenarioQuestion } from "../state/view.ts";
import { snapshot } from "../state/viewport.ts";
import { ReplayPlayer } from "./replay-player.ts";

type Kind = "map" | "scenario" | "plan" | "edits" | "recording" | "weights";

/** Enough to tell a file's kind. A whole weights file fits. */
const HEAD_BYTES = 2 ** 16;

interface Text {
  file: string;
  text: string;
}

/** Files that come together are one board: a map, its scenario, its edits and a plan for it. */
export async function openFiles(files: readonly File[]): Promise<void> {
  const texts: Partial<Record<Kind, Text>> = {};
  for (const file of files) {
    const kind = kindOf(file.name, await textOf(file.name, file.slice(0, HEAD_BYTES)));
    const limit = kind === "recording" ? LIMITS.recordingLength : LIMITS.fileLength;
    if (file.size > limit) throw fileTooLong(file.name, limit);
    const rival = texts[kind];
    if (rival) throw new InputError(`${rival.file} and ${file.name} are of the same kind; open one at a time`);
    texts[kind] = { file: file.name, text: await textOf(file.name, file) };
  }
  const { recording, weights, ...board } = texts;
  if (recording) return openRecording(recording);
  if (Object.keys(board).length > 0) await openBoard(board);
  if (weights) await openWeights(weights);
}

/** A FileReader honours the mark of a UTF-16 file, which `File.text` does not. */
function textOf(name: string, file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new InputError(`${name} cannot be read; is it a folder?`));
    reader.readAsText(file);
  });
}

/** By its name, or else by how it begins. */
function kindOf(file: string, text: string): Kind {
  const head = text.slice(0, 4096).trimStart();
  if (head.includes("\0")) throw new InputError(`${file} is not a text file`);
  if (/\.map$/i.test(file)) return "map";
  if (/\.scen$/i.test(file)) return "scenario";
  if (/\.edits$/i.test(file)) return "edits";
  if (head.startsWith("{") || /\.json$/i.test(file)) {
    // A recording holds the weights that it was played with.
    return text.includes('"muster-weights"') && !text.includes('"muster-recording"') ? "weights" : "recording";
  }
  if (/^(type|height|width)\s/i.test(head)) return "map";
  if (/^version\s/i.test(head)) return "scenario";
  return /^\W*\d+\W+(add|remove)\b/im.test(head) ? "edits" : "plan";
}

function openRecording({ file, text }: Text): void {
  const recording = readRecording(text, { file });
  checkRecording(recording);
  openReplay(new ReplayPlayer(text, recording, file));
}

async function openWeights({ file, text }: Text): Promise<void> {
  const weights = parseJson(text, { ...REQUEST_LIMITS, what: `${file}: it` });
  await connection.value?.configure({ weights });
  notify(`Lane learned now uses ${file}.`);
}

/** What the files leave out is taken from the board in view. */
async function openBoard({ map: mapFile, scenario, edits, plan }: Partial<Record<Kind, Text>>): Promise<void> {
  // A scene's rules are its own, and would surprise someone who brings a map.
  const settings = room.value?.scene && (mapFile || scenario) ? undefined : room.value?.settings;
  const current = mapFile || scenario ? undefined : await fetchReplay().then((replayPlayer) => replayPlayer.problem());
  const map = mapFile
    ? readMap(mapFile.text, { file: mapFile.file })
    : (current?.map ?? snapshot.value?.grid.toRows() ?? []);
  const events = edits && readEdits(edits.text, map, { file: edits.file });
  const title = mapFile?.file.replace(/\.\w+$/, "").slice(0, NAME_LENGTH) ?? room.value?.title;
  const rules = { moves: settings?.moves ?? 4, arrival: settings?.arrival ?? "stay" };

  const start = (setup: Pick<Setup, "moves" | "arrival">, all = current?.units ?? []): Promise<void> => {
    const paths = plan && readPlan(plan.text, { map, units: all }, { file: plan.file });
    return loadBoard({ ...setup, map, units: all.slice(0, paths?.length), plan: paths, events, title });
  };

  if (!scenario) {
    if (mapFile && plan) throw new InputError(`${plan.file} needs the .scen file that it was made for`);
    await start(rules);
    if (mapFile) notify(`Loaded ${mapFile.file}. Drop a .scen file on it, or add units by hand.`);
    return;
  }
  const unitsOf = (units: number): ReturnType<typeof readScenario> =>
    readScenario(scenario.text, map, { file: scenario.file, units });
  // The first row shows whether the scenario is for this map, before anyone is asked about it.
  unitsOf(1);
  const rows = Math.min(scenario.text.match(/^\s*\d/gm)?.length ?? 1, LIMITS.units);
  if (plan) return start(rules, unitsOf(rows));
  scenarioQuestion.value = {
    summary: `${scenario.file} has ${plural(rows, "row")}, one for each unit.`,
    rows,
    ...rules,
    answer: (units, chosen) => start(chosen, unitsOf(units)),
  };
}
