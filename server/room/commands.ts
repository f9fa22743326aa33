// Who may give each command, and what it does to a room. Each checks all of its input before it changes anything.

import type { CommandName as EngineCommand } from "../../shared/engine/commands.ts";
import type { CommandName, Payload } from "../../shared/protocol/commands.ts";
import type { RoomState } from "../../shared/protocol/room-state.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { read } from "../../shared/world/schema.ts";
import type { GameHost } from "../game/game-host.ts";
import * as requests from "../requests.ts";
import { MB } from "../settings.ts";
import { tooLarge, type Upload } from "../upload.ts";
import type { Players } from "./players.ts";
import type { Seat } from "./seat.ts";

/** Any payload but that of `load` is parsed on the main thread. The largest edit takes three quarters of this. */
export const COMMAND_MB = 1;

/** A room, as one player's command sees it. */
export interface Scope {
  seat: Seat;
  state: RoomState;
  players: Players;
  game: GameHost;
  load(source: Uint8Array[]): Promise<void>;
  reset(): Promise<void>;
  watch(watch: Payload<"watch">): Promise<void>;
  sendRecording(): Promise<void>;
  eject(player: string): void;
}

interface Command<Name extends CommandName> {
  from: "anyone" | "player" | "host";
  /** How many ordinary messages it counts as. Default 1. */
  weight?: number;
  /** A command for the game resolves as it is handed over, with the promise of its answer. */
  run(
    scope: Scope,
    payload: Name extends "load" ? Uint8Array[] : Payload<Name>,
  ): Promise<Outcome> | Promise<void> | void;
}

interface Outcome {
  answer?: Promise<unknown>;
}

const toGame =
  (name: EngineCommand) =>
  ({ game, seat }: Scope, payload: unknown): Promise<Outcome> =>
    game.command({ name, payload, by: seat.player });

export const COMMANDS: { [Name in CommandName]: Command<Name> } = {
  spawn: { from: "player", run: toGame("spawn") },
  remove: { from: "player", run: toGame("remove") },
  stop: { from: "player", run: toGame("stop") },
  order: { from: "player", run: toGame("order") },
  editWalls: { from: "player", run: toGame("editWalls") },

  load: { from: "host", weight: 20, run: ({ load }, source) => load(source) },
  reset: { from: "host", weight: 20, run: ({ reset }) => reset() },
  pause: {
    from: "host",
    run({ state }, payload) {
      state.paused = read(requests.pause, payload).paused;
    },
  },
  step: {
    from: "host",
    run({ state, game }) {
      state.paused = true;
      return game.step();
    },
  },
  setSpeed: {
    from: "host",
    run({ state }, payload) {
      state.turnMs = read(requests.speed, payload).turnMs;
    },
  },
  setLanes: { from: "host", run: toGame("setLanes") },
  setDeliveries: { from: "host", run: toGame("setDeliveries") },
  configure: { from: "host", weight: 5, run: toGame("configure") },
  setRoom: {
    from: "host",
    run({ state }, payload) {
      const changes = read(requests.roomChanges, payload);
      state.assign({ title: changes.title || state.title, public: changes.public ?? state.public });
    },
  },
  removePlayer: {
    from: "host",
    run({ players, seat, eject }, payload) {
      const { player } = read(requests.chosenPlayer, payload);
      players.get(player);
      if (player === seat.player) throw new InputError("the host cannot remove the host; leave the room instead");
      eject(player);
    },
  },
  setHost: {
    from: "host",
    run: ({ players }, payload) => players.setHost(read(requests.chosenPlayer, payload).player),
  },

  setProfile: {
    from: "anyone",
    run({ players, seat }, payload) {
      const profile = read(requests.profile, payload);
      if (seat.watchOnly && profile.spectator === false)
        throw new InputError("this link is for spectators; ask the host for the players' link");
      players.setProfile(seat.player, profile);
    },
  },
  watch: { from: "anyone", weight: 2, run: ({ watch }, lanes) => watch(read(requests.watch, lanes)) },
  recording: { from: "anyone", weight: 50, run: ({ sendRecording }) => sendRecording() },
};

export async function runCommand(name: CommandName, scope: Scope, payload: Upload): Promise<Outcome> {
  const { from, run } = COMMANDS[name] as Command<CommandName>;
  const { player } = scope.seat;
  const { spectator } = scope.players.get(player);
  if (from === "host" && scope.state.host !== player) throw new InputError("only the host can do that");
  if (from === "player" && spectator) throw new InputError("a spectator cannot do that");
  return (await run(scope, name === "load" ? payload.finish() : parsePayload(payload))) ?? {};
}

export function parsePayload(payload: Upload): Record<string, unknown> {
  const blocks = payload.finish();
  if (payload.bytes > COMMAND_MB * MB) throw tooLarge("request", COMMAND_MB);
  return requests.parse(Buffer.concat(blocks).toString());
}
