// A match with its clock and its line to a planner. All of a room's work that grows with the match is done here, and
// all that goes in or out can cross between threads.

import type { MessagePort } from "node:worker_threads";
import { Match } from "../../shared/compare/match.ts";
import type { Command } from "../../shared/engine/commands.ts";
import type { RaceEvent } from "../../shared/engine/events.ts";
import type { OpenPlanner } from "../../shared/engine/planner/jobs.ts";
import { plannerAt } from "../../shared/engine/planner/port.ts";
import type { Watch } from "../../shared/protocol/commands.ts";
import { nextPass } from "../next-pass.ts";
import type { RoomData } from "../store/save-format.ts";
import { Saver } from "../store/saver.ts";
import type { Write, WriteOutcome } from "../store/store.ts";
import { catalogWith } from "./catalog.ts";
import { Clock } from "./clock.ts";
import { authorize } from "./commands.ts";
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
  /** The names of the strategies that the server was started with. Its planner threads run them. */
  strategies: readonly string[];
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
  readonly #strategies: Controls["strategies"];
  /** When the order was given that has begun a round since the last turn, if one has. */
  #orderedAt: number | undefined;
  #lastCommand: Promise<unknown> = Promise.resolve();
  #publishingSoon = false;
  #publishingLater: NodeJS.Timeout | undefined;
  #closed = false;

  /** Its first update has the whole board. */
  constructor(opening: Opening, planner: MessagePort, controls: Controls, listener: GameListener) {
    this.#listener = listener;
    this.#strategies = controls.strategies;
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
  async command(command: Command): Promise<unknown> {
    const givenAt = performance.now();
    const { name, payload, by } = command;
    const outcome = this.#match.simulation.command(name, payload as never, by);
    this.#lastCommand = Promise.allSettled([this.#lastCommand, outcome]).then(() => {});
    const answer = await outcome;
    if (name === "order") this.#orderedAt = givenAt;
    this.publish();
    return answer;
  }

  staysSmall(command: Command): boolean {
    return staysSmall(this.#match.race, [...this.#match.simulation.pending, command]);
  }

  /** Resolves once no command is waiting. */
  async commandsDone(): Promise<void> {
    await this.#lastCommand;
  }

  step(): void {
    this.#guarded(() => this.#match.simulation.step({ mayWait: false }));
    this.publish();
  }

  /** Goes back to the board and units as they were loaded, with the present lanes and settings. */
  reset(planner: MessagePort): void {
    const { lanes, settings, catalog } = this.#match.race;
    const turnMs = this.#clock.periodMs;
    this.#match.simulation.close();
    // The first plan gets a whole turn.
    this.#clock.run(undefined);
    this.#play({ origin: { ...this.#origin, settings } }, planner);
    void this.#match.simulation.setLanes(lanes.map(({ name }) => name).filter((name) => name in catalog.lanes));
    this.control({ names: this.#names, turnMs });
  }

  /** Moves to another planner, after the old one has died. */
  reconnect(planner: MessagePort): void {
    this.#guarded(() => this.#match.simulation.reconnect(this.#plannerAt(planner)));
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
    this.#match.simulation.close();
  }

  #play({ origin, recording, resumed }: Opening, planner: MessagePort): void {
    const match: Match = new Match(recording ?? origin, {
      planner: this.#plannerAt(planner),
      catalog: catalogWith(this.#strategies),
      authorize: (command) => authorize(command, match.race.owners, this.#names),
      defer: (start) => void nextPass().then(() => this.#guarded(start)),
    });
    match.simulation.observe((event) => this.#hear(event));
    [this.#origin, this.#match, this.#publisher] = [origin, match, new Publisher(match, this.#extras, resumed)];
  }

  #plannerAt(port: MessagePort): OpenPlanner {
    return (receive) => {
      const send = plannerAt(port)((reply) => this.#guarded(() => receive(reply)));
      return (message) => (message.type === "close" ? port.close() : send(message));
    };
  }

  #control(changes: Partial<Controls>): void {
    const { names, watches = [] } = changes;
    if ("turnMs" in changes && !this.#closed) this.#clock.run(changes.turnMs);
    for (const [client, watch] of watches) this.#extras.watch(client, watch);
    if (!names) return;
    this.#names = names;
    const { owners } = this.#match.race;
    for (const [unit, owner] of owners.entries()) if (owner !== null && !names.has(owner)) owners[unit] = null;
  }

  #hear(event: RaceEvent): void {
    if (event.type === "settled" || event.type === "roundEnd") return;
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
    this.#orderedAt = undefined;
    this.#match.simulation.step({ mayWait: waitedMs < PROOF_SHARE * (this.#clock.periodMs as number) });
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
