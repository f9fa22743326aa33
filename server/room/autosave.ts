import type { Logger } from "pino";
import { DAY_MS } from "../cluster.ts";
import type { GameHost } from "../game/game-host.ts";
import type { Services } from "../services.ts";
import type { RoomData } from "../store/save-format.ts";
import { causeOf } from "../store/store.ts";
import { RESAVE_MS } from "./tuning.ts";

export interface SavedRoom {
  roomId: string;
  game: GameHost;
  log: Logger;
  read(): RoomData;
  /** Why saving fails, or an empty text once it works again. */
  onFault(reason: string): void;
  /** Another process runs the room now. */
  onTaken(): void;
}

/** Decides when a room is saved, and reports it when that fails. Play goes on either way. */
export class Autosave {
  readonly #services: Services;
  readonly #room: SavedRoom;
  #changed = false;
  /** Rises with each change by a player or a turn. `#savedRevision` is the last that the store has. */
  #revision = 1;
  #savedRevision = 0;
  #savedAt = performance.now();
  #wanted = false;
  #saving: Promise<void> | undefined;
  #failing = false;
  #closing = false;

  constructor(services: Services, room: SavedRoom) {
    this.#services = services;
    this.#room = room;
  }

  /** Whether the store has every change by a player or a turn. */
  get saved(): boolean {
    return this.#savedRevision === this.#revision;
  }

  /** A change `byPlanning` is saved too, but may be lost, since a loaded room plans again. */
  noteChange({ byPlanning = false } = {}): void {
    // Play has stopped, so the final save already holds any change that is reported this late.
    if (this.#closing) return;
    this.#changed = true;
    if (!byPlanning) this.#revision++;
  }

  /** Saves what has changed, now or just after the next turn, when it is least likely to delay a turn. */
  saveSoon({ afterTurn }: { afterTurn: boolean }): void {
    const overdue = this.#wanted;
    const refreshMs = Math.min(RESAVE_MS, (this.#services.settings.keepDays * DAY_MS) / 2);
    this.#wanted = (this.#changed || performance.now() - this.#savedAt > refreshMs) && !this.#saving;
    if (overdue || !afterTurn) this.afterTurn();
  }

  afterTurn(): void {
    if (this.#wanted) void this.save();
  }

  /** For a save that the store has lost. */
  saveAgain(): void {
    this.noteChange();
    void this.save();
  }

  save(): Promise<void> {
    this.#wanted = false;
    this.#saving ??= this.#write().finally(() => (this.#saving = undefined));
    return this.#saving;
  }

  /** Lets another process, or a later visit, have the room. */
  async close(save: boolean): Promise<void> {
    const { roomId, log } = this.#room;
    [this.#wanted, this.#closing] = [false, true];
    await this.#saving;
    if (save) await this.save();
    await this.#services.store
      .release(roomId)
      .catch(({ message }) => log.warn({ reason: message }, "the room was not released"));
  }

  async #write(): Promise<void> {
    const { roomId, game, log } = this.#room;
    const { store, metrics } = this.#services;
    const revision = this.#revision;
    this.#changed = false;
    try {
      const { write, ms } = await game.prepareSave(this.#room.read());
      metrics.saving.observe(ms / 1000);
      const outcome = await store.write(roomId, write);
      game.confirmSave(outcome);
      if (outcome === "missing") return await this.#write();
      if (outcome === "taken") return this.#room.onTaken();
      if (this.#failing) log.info("the room is being saved again");
      [this.#failing, this.#savedRevision, this.#savedAt] = [false, revision, performance.now()];
      this.#room.onFault("");
    } catch (error) {
      if (!this.#failing) log.error({ reason: (error as Error).message }, "the room cannot be saved; play goes on");
      metrics.faults.inc({ kind: "save" });
      this.#changed = this.#failing = true;
      this.#room.onFault(`the server cannot save this room: ${causeOf(error as Error)}`);
    }
  }
}
