// Decides when a match's clients are told what. Moves and edits go at once; the scoreboard a few times a second.

import type { Match } from "../../shared/compare/match.ts";
import type { RaceEvent } from "../../shared/engine/events.ts";
import type { Race } from "../../shared/engine/race.ts";
import type { Verdict } from "../../shared/engine/state.ts";
import { BoardFeed } from "./board-feed.ts";
import type { ExtrasFeed } from "./extras-feed.ts";
import { ScoreFeed } from "./score-feed.ts";
import type { Census, Update } from "./update.ts";

/** A little under two turns at the usual speed. */
const SCORE_MS = 380;

export class Publisher {
  readonly #match: Match;
  readonly #board: BoardFeed;
  readonly #extras: ExtrasFeed;
  readonly #scores = new ScoreFeed();
  #stale = { board: true, scores: true, extras: true };
  #censusDue = true;
  #scoresDueAt = 0;
  #finishedLanes = 0;
  #verdict: Verdict["state"] = "planning";

  constructor(match: Match, extras: ExtrasFeed, resumed = false) {
    this.#match = match;
    this.#board = new BoardFeed(match, resumed);
    this.#extras = extras;
    extras.restart();
  }

  /** Whether something has been held back for a later update. */
  get behind(): boolean {
    return this.#stale.scores || this.#stale.extras;
  }

  /** Returns whether the event should be sent now, rather than with the next update. */
  note(event: RaceEvent): boolean {
    this.#board.note(event);
    this.#extras.note(event, this.#match);
    this.#stale = { board: true, scores: true, extras: true };
    // A plan that only improves on the running one can wait. A first plan, a repair and a proof are what players look for.
    const verdict = event.type === "plan" && event.lane.name === "live" && this.#match.race.verdict.state;
    const awaited = verdict !== false && verdict !== this.#verdict;
    if (awaited) this.#verdict = verdict;
    const unitsChanged = event.type === "units" || event.type === "round";
    if (unitsChanged || event.type === "edit") this.#verdict = "planning";
    if (awaited || unitsChanged) this.refresh();
    return awaited || unitsChanged || event.type === "turn" || event.type === "edit";
  }

  /** Has the next update bring everything up to date, the scoreboard included. */
  refresh(): void {
    this.#stale = { board: true, scores: true, extras: true };
    this.#scoresDueAt = 0;
    this.#censusDue = true;
  }

  /** What is due. */
  take({ withBoard = false } = {}): Update {
    const stale = this.#stale;
    const update: Update = { extras: [] };
    if (stale.board) {
      this.#board.compareUnits();
      const finished = this.#match.race.lanes.filter((lane) => lane.finished).length;
      if (finished !== this.#finishedLanes) [this.#finishedLanes, this.#scoresDueAt] = [finished, 0];
      stale.board = false;
    }
    if (stale.scores && performance.now() >= this.#scoresDueAt) {
      Object.assign(update, this.#scores.take(this.#match));
      this.#board.compareChart();
      this.#scoresDueAt = performance.now() + SCORE_MS;
      stale.scores = false;
    }
    if (this.#censusDue) [update.census, this.#censusDue] = [censusOf(this.#match.race), false];
    update.changes = this.#board.take();
    if (withBoard) update.board = this.#board.describe();
    if (stale.extras) stale.extras = this.#extras.publish(this.#match, (extras) => update.extras.push(extras));
    return update;
  }
}

function censusOf({ grid: { width, height }, live, owners }: Race): Census {
  return { units: live.units.ids().length, width, height, owners: new Set(owners) };
}
