// A room's authoritative state, as Colyseus synchronises it.
import {
  decode,
  encode,
  FieldBuilder,
  type Iterator,
  registerType,
  type SchemaType,
  schema,
  t,
} from "@colyseus/schema";
import type { RoundScore } from "../compare/state.ts";
import { copyInto, RoundScoreState, type Scoreboard, ScoreboardState } from "./score-state.ts";

registerType("bytes", {
  encode(buffer, value: Uint8Array, it: Iterator): void {
    encode.number(buffer, value.length, it);
    // Past the end of its buffer, the encoder takes a larger one and starts again.
    if (it.offset + value.length <= buffer.length) (buffer as Uint8Array).set(value, it.offset);
    it.offset += value.length;
  },
  decode(buffer, it: Iterator): Uint8Array {
    const length = decode.number(buffer, it);
    it.offset += length;
    return (buffer as Uint8Array).subarray(it.offset - length, it.offset);
  },
});

const NO_BYTES = new Uint8Array(0);
const bytes = (): FieldBuilder<Uint8Array, true> =>
  new FieldBuilder<Uint8Array>("bytes" as never).default(() => NO_BYTES);

export const PlayerState = schema(
  {
    name: t.string(),
    color: t.uint8(),
    spectator: t.boolean(),
    connected: t.boolean().default(false),
    /** In cells. Negative while the cursor is off the board. */
    x: t.float32().default(-1),
    y: t.float32().default(-1),
    /** Packed unit ids. */
    selection: bytes(),
  },
  "Player",
);
export type PlayerState = SchemaType<typeof PlayerState>;

export const LaneChoiceState = schema({ name: t.string(), summary: t.string(), stepwise: t.boolean() }, "LaneChoice");

export const RoomState = schema(
  {
    title: t.string(),
    public: t.boolean(),
    /** The id of the gallery's scene, if the room has loaded one. */
    scene: t.string(),
    paused: t.boolean(),
    turnMs: t.uint16(),
    host: t.string().default(""),
    /** The id of the player who is joining. */
    you: t.string().default("").fullStateOnly(),
    /** The room's id in the link that the joiner holds. A spectators' link must not lead to the players'. */
    roomId: t.string().default("").fullStateOnly(),
    spectatorId: t.string().fullStateOnly(),
    players: t.map(PlayerState),
    /** What is wrong with the room's saves, if anything. */
    saveFault: t.string().default(""),
    laneChoices: t.array(LaneChoiceState).fullStateOnly(),
    scoreboard: t.ref(ScoreboardState).default(() => new ScoreboardState()),
    /** Each past round's score, by its number. An entry is replaced and never changed, so clients compare by identity. */
    past: t.map(RoundScoreState),
    /** The packed changes since the last patch. A turn's moves take a tenth of what a field for each unit would. */
    changes: bytes().patchOnly(),
  },
  "Room",
);
export type RoomState = SchemaType<typeof RoomState>;

/** Scores as plain data, which can pass between threads. */
export interface ScoreUpdate {
  scoreboard?: Scoreboard;
  /** All listed past rounds by number, if any has changed. Those that are as last sent have no score here. */
  past?: Map<string, RoundScore | undefined>;
}

export function applyScores(state: RoomState, { scoreboard, past }: ScoreUpdate): void {
  if (scoreboard) copyInto(state.scoreboard, scoreboard, { round: true });
  if (!past) return;
  for (const round of [...state.past.keys()]) if (!past.has(round)) state.past.delete(round);
  for (const [round, score] of past) if (score) state.past.set(round, copyInto(new RoundScoreState(), score));
}
