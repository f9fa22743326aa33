// A game thread. It reads matches and hands the small ones back. Once it has read a large one, it stays to play it.
import { type MessagePort, workerData } from "node:worker_threads";
import { answerCalls } from "../threads.ts";
import { type Controls, Game, type GameListener } from "./game.ts";
import { type OpeningJson, openingToJson } from "./json.ts";
import { isSmall } from "./size.ts";
import { type Opening, READERS } from "./source.ts";

export type SourceKind = keyof typeof READERS;
export type Input<Kind extends SourceKind> = Parameters<(typeof READERS)[Kind]>[0];
export type About<Kind extends SourceKind> = ReturnType<(typeof READERS)[Kind]>[1];
export type GameWorker = typeof worker & Game;

let kept: Opening | undefined;
let game: Game | undefined;

const worker = {
  /** Answers once the thread's code has loaded. */
  ready(): void {},

  read(kind: SourceKind, input: Input<SourceKind>, bytes: number): { about: unknown; small?: OpeningJson } {
    const [opening, about] = READERS[kind](input as never, workerData);
    const states = [opening.origin, opening.recording?.state ?? opening.origin];
    if (states.every((state) => isSmall(state, bytes))) return { about, small: openingToJson(opening) };
    kept = opening;
    return { about };
  },

  /** Plays the match that it has kept, or the opening, as JSON, of one that has outgrown the main thread. */
  play(planner: MessagePort, controls: Controls, opening?: string): void {
    game = new Game(opening === undefined ? kept : JSON.parse(opening), planner, controls, listener);
    kept = undefined;
  },
};

const listener = answerCalls<GameListener>(() => [worker, game]);
