// Writes the files that the page offers, from the recording in view.

import { scoreRows } from "../../shared/compare/scores.ts";
import { writeCsv } from "../../shared/formats/csv.ts";
import { writeMap, writeScenario } from "../../shared/formats/moving-ai.ts";
import { type PlanFormat, writePlan } from "../../shared/formats/plans.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { notify } from "../state/notices.ts";
import { fetchReplay, shownScores } from "../state/replay.ts";
import { snapshot } from "../state/viewport.ts";

export function saveScores(format: "csv" | "json"): void {
  if (!shownScores.value) return;
  const { round, past, totals, chart, editTurns } = shownScores.value;
  const rounds = [...past, round];
  const json = (): string => `${JSON.stringify({ rounds, totals, chart, editTurns }, null, 2)}\n`;
  download(`muster-scores.${format}`, format === "csv" ? writeCsv(scoreRows(rounds)) : json());
}

export async function saveRecording(): Promise<void> {
  download("muster-recording.json", (await fetchReplay()).text);
}

export function saveMap(): void {
  if (snapshot.value) download("muster.map", writeMap(snapshot.value.grid.toRows()));
}

export async function saveScenario(): Promise<void> {
  const problem = (await fetchReplay()).problem();
  if (problem.units.length === 0) throw new InputError("the round has no units");
  download("muster.scen", writeScenario(problem));
}

export async function savePlan(lane: string, format: PlanFormat): Promise<void> {
  const replayPlayer = await fetchReplay();
  const { state } = replayPlayer.recording;
  const score = replayPlayer.rounds[replayPlayer.rounds.length - 1].lanes.find((other) => other.lane === lane);
  if (state.round.endless) throw new InputError("a plan holds one goal for each unit, and this round has more");
  if (score?.state !== "arrived") throw new InputError(`lane ${lane} has not arrived`);
  const paths = replayPlayer.paths(lane);
  if (paths.length === 0) throw new InputError("the round has no units");
  download(`muster-${lane}.plan`, writePlan(paths, format));
  if (state.round.editTurns.length > 0)
    notify("Walls changed during this round, so the plan may not fit the saved map.");
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
