// Turns what a host sends, or a save, into the start of a match. It can take seconds, so it runs on a game thread.

import { firstMatchState } from "../../shared/compare/match.ts";
import { readRecording } from "../../shared/compare/recording/read-recording.ts";
import type { Recording } from "../../shared/compare/recording/recorder.ts";
import { checkRecording, stateAt } from "../../shared/compare/recording/replay.ts";
import type { MatchState } from "../../shared/compare/state.ts";
import { firstState, SETUP_KEYS } from "../../shared/engine/setup.ts";
import { type JoinRequest, type Source, TURN_MS } from "../../shared/protocol/commands.ts";
import { RECORDING_MARK } from "../../shared/protocol/frames.ts";
import { GALLERY } from "../../shared/scenes/gallery.ts";
import { sceneById } from "../../shared/scenes/scenes.ts";
import { DEFAULT_LANES } from "../../shared/strategies/built-in.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { fields, read } from "../../shared/world/schema.ts";
import * as requests from "../requests.ts";
import { fromParts, type RoomData } from "../store/save-format.ts";
import type { Parts } from "../store/store.ts";
import { catalogWith } from "./catalog.ts";

/** One room's search must not hold a shared thread's memory for as long as its host likes. */
const LONGEST_TIME_LIMIT_MS = 10_000;

export interface Opening {
  /** What a reset goes back to. */
  origin: MatchState;
  /** The match's past, if it carries on from the end of a recording. */
  recording?: Recording;
  /** Whether its clients have this very match already. */
  resumed?: boolean;
}

type Heading = Pick<RoomData, "title" | "scene" | "paused">;

/** A match, and what came with it for the room. */
export type Reading<About> = [opening: Opening, about: About];

/** Each throws an `InputError` that names the first thing wrong with its input. */
export const READERS = {
  create(
    body: Uint8Array[],
    strategies: string[],
  ): Reading<{ room: Heading & Pick<RoomData, "turnMs" | "public">; player: JoinRequest }> {
    const [{ player, room = {} }, attached] = readPayload(body);
    const host = read(requests.joinRequest, player);
    const {
      turnMs = TURN_MS.usual,
      public: listed = false,
      ...source
    } = read(requests.newRoom, room ?? {}, '"create"');
    const isBare = Object.keys({ ...source, ...attached }).every((key) => key === "title" || key === "paused");
    const [opening, heading] = readSource(
      { ...source, ...attached, ...(isBare && { scene: GALLERY[0].id }) },
      strategies,
    );
    return [opening, { room: { ...heading, turnMs, public: listed }, player: host }];
  },

  load(payload: Uint8Array[], strategies: string[]): Reading<Heading> {
    const [source, attached] = readPayload(payload);
    return readSource({ ...read(requests.source, source), ...attached }, strategies);
  },

  save(parts: Parts): Reading<RoomData> {
    const texts = Object.entries(parts).map(([name, bytes]) => [name, new TextDecoder().decode(bytes)]);
    const { room, ...opening } = fromParts(Object.fromEntries(texts));
    return [opening, room];
  },
};

function readPayload(chunks: Uint8Array[]): [fields: Record<string, unknown>, attached?: { recording: string }] {
  const text = Buffer.concat(chunks).toString();
  const mark = text.indexOf(RECORDING_MARK);
  if (mark < 0) return [requests.parse(text)];
  return [requests.parse(text.slice(0, mark)), { recording: text.slice(mark + 1) }];
}

function readSource(given: object, strategies: string[]): Reading<Heading> {
  const { title: named, paused = false, ...source } = given as Source;
  const { scene, title, ...opening } = open(source, strategies);
  const { timeLimitMs } = opening.origin.settings;
  if (timeLimitMs > LONGEST_TIME_LIMIT_MS) {
    throw new InputError(`"timeLimitMs" is ${timeLimitMs}; in a room the limit is ${LONGEST_TIME_LIMIT_MS}`);
  }
  return [opening, { scene, title: named || title, paused }];
}

function open(source: Source, strategies: string[]): Opening & Pick<Heading, "scene" | "title"> {
  if ("scene" in source && source.scene !== undefined) {
    const { id, title, setup } = sceneById(read(requests.sceneSource, source).scene);
    const lanes = [...(setup.lanes ?? DEFAULT_LANES), ...strategies];
    return { origin: readSetup({ ...setup, lanes }, strategies), scene: id, title };
  }
  if ("recording" in source && source.recording !== undefined) {
    const { recording: text, turn } = read(requests.recordingSource, source);
    const recording = readRecording(text);
    checkRecording(recording);
    const origin = stateAt(recording, turn ?? recording.state.turn);
    const title = `A recording, from turn ${origin.turn}`;
    return { origin, recording: origin === recording.state ? recording : undefined, scene: "", title };
  }
  const origin = readSetup(source, strategies);
  return { origin, scene: "", title: `A ${origin.map[0].length}×${origin.map.length} map` };
}

const roomSetup = fields({ ...requests.SOURCE_KEYS, ...SETUP_KEYS });

/** The server's own strategies race too, unless the setup names its lanes. */
function readSetup(given: object, strategies: string[]): MatchState {
  const setup = read(roomSetup, given, "the setup");
  const lanes = ["live", ...(setup.lanes ?? [...DEFAULT_LANES, ...strategies])];
  return firstMatchState(firstState({ ...setup, lanes }, catalogWith(strategies)));
}
