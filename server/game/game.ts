// A match with its clock and its line to a planner. All of a room's work that grows with the match is done here, and
// all that goes in or out can cross between threads.
import type { MessagePort } from "node:worker_threads";
import { Match } from "../../shared/compare/match.ts";
import type { MatchEvent } from "../../shared/engine/events.ts";
import { IMPORTED } from "../../shared/engine/lane.ts";
import type { OpenPlanner } from "../../shared/engine/planner/jobs.ts";
import type { Payload, Watch } from "../../shared/protocol/commands.ts";
import { plannerAt } from "../planner/line.ts";
import type { RoomData } from "../store/save-format.ts";
import { Saver } from "../store/saver.ts";
import type { Write, WriteOutcome } from "../store/store.ts";
import { Clock } from "./clock.ts";
import { GAME_COMMANDS, type GameCommand } from "./commands.ts";
import { ExtrasFeed } from "./extras-feed.ts";
import { recordingFile } from "./json.ts";
import { Publisher } from "./publisher.ts";
import { staysSmall } from "./size.ts";
import type { Opening } from "./source.ts";
import type { Update } from "./update.ts";

/** An order that has had this share of a turn for its proof waits no further turn, so its units move within two. */
const PROOF_SHARE = 0.6;
/** What is not urgent goes with the next turn in a game at least this fast, and otherwise after `PATCH_MS`. */
export const BRISK_TURN_MS = 250;
export const PATCH_MS = 50;

export interface GameListener {
  onUpdate(update: Update): void;
  /** The clock has played a turn, and its update has gone. */
  onTurn(latenessMs: number, durationMs: number): void;
  onPlanning(ms: number): void;
  /** A planning job threw. The match goes on without its answer. */
  onFault(stack: string): void;
  /** The match threw, and may be half changed. */
  onError(error: unknown): void;
}

/** What a game needs to know of its room. */
export interface Controls {
  /** The names of those who have a seat, by their ids. All other players' units are freed. */
  names: ReadonlyMap<string, string>;
  /** Undefined stops the clock. */
  turnMs: number | undefined;
  watches: ReadonlyMap<string, Watch>;
}

export class Game {
  readonly #listener: GameListener;
  readonly #clock = new Clock((latenessMs) => this.#guarded(() => this.#tick(latenessMs)));
  readonly #extras = new ExtrasFeed();
  readonly #saver = new Saver();
  #origin!: Opening["origin"];
  #match!: Match;
  #publisher!: Publisher;
  #names: Controls["names"] = new Map();
  #orderedAt: number | undefined;
  #publishingSoon = false;
  #publishingLater: NodeJS.Timeout | undefined;
  #closed = false;

  /** Its first update has the whole board. */
  constructor(opening: Opening, planner: MessagePort, controls: Controls, listener: GameListener) {
    this.#listener = listener;
    this.#play(opening, planner);
    this.#control(controls);
    this.publish({ withBoard: true });
  }

  /** A watch is that client's new one, and leaves the others' as they are. */
  control(changes: Partial<Controls>): void {
    this.#control(changes);
    this.publish();
  }

  /** Resolves once the command's effect has been published. */
  async command(name: GameCommand, payload: unknown, by: string): Promise<unknown> {
    if (name === "order") this.#orderedAt = performance.now();
    const answer = await GAME_COMMANDS[name]({ match: this.#match, by, names: this.#names }, payload as never);
    this.publish();
    return answer;
  }

  staysSmall(name: GameCommand, payload: unknown): boolean {
    return staysSmall(this.#match, name, payload);
  }

  step(): void {
    this.#guarded(() => this.#match.step({ mayWait: false }));
    this.publish();
  }

  /** Goes back to the board and units as they were loaded, with the present lanes and settings. */
  reset(planner: MessagePort): void {
    const { lanes, settings } = this.#match;
    const turnMs = this.#clock.periodMs;
    this.#match.close();
    // The first plan gets a whole turn.
    this.#clock.run(undefined);
    this.#play({ origin: { ...this.#origin, settings } }, planner);
    const names = lanes.map(({ name }) => name).filter((name) => name !== IMPORTED);
    this.#match.setLanes(names as Payload<"setLanes">["lanes"]);
    this.control({ names: this.#names, turnMs });
  }

  /** Moves to another planner, after the old one has died. */
  reconnect(planner: MessagePort): void {
    this.#guarded(() => this.#match.reconnect(this.#plannerAt(planner)));
  }

  /** Sends all that is new at once, the scoreboard included. */
  publish({ withBoard = false } = {}): void {
    this.#publisher.refresh();
    this.#publishDue({ withBoard });
  }

  /** What another game needs to carry on from here, without its clients noticing. */
  handOver(): Opening {
    this.publish();
    return { origin: this.#origin, recording: this.#match.recording(), resumed: true };
  }

  /** Rejects with an `InputError` if it would be too large to load again. */
  recording(limitMb: number): Promise<Uint8Array> {
    return recordingFile(this.#match.recording(), limitMb);
  }

  /** The write that brings the room's save up to date, and the time that it took to make. */
  prepareSave(room: RoomData): { write: Write; ms: number } {
    const began = performance.now();
    const write = this.#saver.prepare({ room, origin: this.#origin, recording: this.#match.recording() });
    return { write, ms: performance.now() - began };
  }

  confirmSave(outcome: WriteOutcome): void {
    this.#saver.confirm(outcome);
  }

  /** Stops play. It can still be saved. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#clock.run(undefined);
    clearTimeout(this.#publishingLater);
    this.#match.close();
  }

  #play({ origin, recording, resumed }: Opening, planner: MessagePort): void {
    let match: Match | undefined;
    // What happens as the match is made is part of the first update.
    const onEvent = (event: MatchEvent): void => match && this.#hear(event);
    match = new Match(recording ?? origin, { planner: this.#plannerAt(planner), onEvent });
    [this.#origin, this.#match, this.#publisher] = [origin, match, new Publisher(match, this.#extras, resumed)];
  }

  #plannerAt(port: MessagePort): OpenPlanner {
    return plannerAt(port, (error) => this.#listener.onError(error));
  }

  #control(changes: Partial<Controls>): void {
    const { names, watches = [] } = changes;
    if ("turnMs" in changes && !this.#closed) this.#clock.run(changes.turnMs);
    for (const [client, watch] of watches) this.#extras.watch(client, watch);
    if (!names) return;
    this.#names = names;
    const { owners } = this.#match;
    for (const [unit, owner] of owners.entries()) if (owner !== null && !names.has(owner)) owners[unit] = null;
  }

  #hear(event: MatchEvent): void {
    if (event.type === "work") this.#listener.onPlanning(event.ms);
    if (event.type === "fault") this.#listener.onFault(event.stack);
    if (!this.#publisher.note(event)) this.#publishLater();
    else if (!this.#publishingSoon) {
      this.#publishingSoon = true;
      queueMicrotask(() => this.#publishingSoon && this.#publishDue());
    }
  }

  #tick(latenessMs: number): void {
    const began = performance.now();
    const waitedMs = began - (this.#orderedAt ?? began);
    this.#match.step({ mayWait: waitedMs < PROOF_SHARE * (this.#clock.periodMs as number) });
    this.#publishDue();
    this.#listener.onTurn(latenessMs, performance.now() - began);
  }

  #publishDue(options?: { withBoard: boolean }): void {
    this.#publishingSoon = false;
    clearTimeout(this.#publishingLater);
    this.#publishingLater = undefined;
    this.#guarded(() => {
      this.#listener.onUpdate(this.#publisher.take(options));
      if (this.#publisher.behind) this.#publishLater();
    });
  }

  #publishLater(): void {
    if ((this.#clock.periodMs ?? Infinity) > BRISK_TURN_MS)
      this.#publishingLater ??= setTimeout(() => this.#publishDue(), PATCH_MS);
  }

  #guarded(work: () => void): void {
    try {
      if (!this.#closed) work();
    } catch (error) {
      this.#listener.onError(error);
    }
  }
}
