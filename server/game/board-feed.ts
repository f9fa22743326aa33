// Works out what clients must be told of a match, by comparing it with a mirror like theirs.

import type { Match } from "../../shared/compare/match.ts";
import type { RaceEvent } from "../../shared/engine/events.ts";
import type { Lane } from "../../shared/engine/lane.ts";
import { type Change, GOALS_SHOWN, Mirror } from "../../shared/protocol/mirror.ts";
import { pack, packIds, packMoves } from "../../shared/protocol/packing.ts";

export class BoardFeed {
  readonly #match: Match;
  readonly #mirror: Mirror;
  #lanes: readonly Lane[] = [];
  #unsent: Change[] = [];

  /** Its first changes replace whatever the clients had, or with `resumed` all but the board, which they have already. */
  constructor(match: Match, resumed: boolean) {
    this.#match = match;
    this.#mirror = new Mirror(match.race.grid, match.turn);
    this.#mirror.apply({ type: "lanes", names: ["live"], copied: [] });
    this.compareUnits();
    this.compareChart();
    this.#unsent = this.#mirror.describe().slice(resumed ? 1 : 0);
  }

  note(event: RaceEvent): void {
    const { lanes } = this.#mirror;
    if (event.type === "turn") this.#tell(event.moves.map((moves, lane) => packMoves(moves, lanes[lane].moves)));
    else if (event.type === "units" || event.type === "round") this.compareUnits();
    // The mirror shares the match's grid, which has the edit already.
    else if (event.type === "edit") this.#unsent.push({ type: "edit", ...event.edit });
  }

  /** The changes since the last call, if there are any. */
  take(): Uint8Array | undefined {
    return this.#unsent.length > 0 ? pack(this.#unsent.splice(0)) : undefined;
  }

  /** The whole board, for a joiner. All changes must have been taken. */
  describe(): Uint8Array {
    return pack(this.#mirror.describe());
  }

  compareUnits(): void {
    const { lanes } = this.#match.race;
    this.#compareRoster();
    this.#compareLane(0);
    if (lanes !== this.#lanes) {
      const copied = lanes.filter((lane, index) => index > 0 && !this.#lanes.includes(lane));
      this.#tell({ type: "lanes", names: lanes.map(({ name }) => name), copied: copied.map(({ name }) => name) });
      this.#lanes = lanes;
    }
    for (let lane = 1; lane < lanes.length; lane++) this.#compareLane(lane);
  }

  compareChart(): void {
    const { chart, editTurns } = this.#match.round.state;
    const mirror = this.#mirror;
    const lines: Extract<Change, { type: "chart" }>["lines"] = [];
    for (const lane of Object.keys({ ...mirror.chart, ...chart })) {
      const points = chart[lane] ?? [];
      const keep = commonStart(mirror.chart[lane] ?? [], points);
      if (keep !== undefined) lines.push([lane, keep, points.slice(keep)]);
    }
    if (lines.length > 0) this.#tell({ type: "chart", lines });
    const keep = commonStart(mirror.editTurns, editTurns);
    if (keep !== undefined) this.#tell({ type: "editTurns", keep, turns: editTurns.slice(keep) });
  }

  #compareRoster(): void {
    const { owners } = this.#match.race;
    const { periods } = this.#match.race.live.units;
    const known = this.#mirror;
    const units: number[] = [];
    for (let unit = 0; unit < periods.length; unit++) {
      if (owners[unit] !== known.owners[unit] || periods[unit] !== known.periods[unit]) units.push(unit);
    }
    if (units.length === 0) return;
    const pick = <Item>(list: readonly Item[]): Item[] => units.map((unit) => list[unit]);
    this.#tell({ type: "roster", ids: packIds(units), owners: pick(owners), periods: pick(periods) });
  }

  #compareLane(lane: number): void {
    const {
      blocked,
      units: { cells, homes, goals },
    } = this.#match.race.lanes[lane];
    const known = this.#mirror.lanes[lane];
    const units: number[] = [];
    for (let unit = 0; unit < cells.length; unit++) {
      const same = cells[unit] === known.cells[unit] && homes[unit] === known.homes[unit];
      if (!same || !showsGoals(known.goals[unit], goals[unit])) units.push(unit);
    }
    if (units.length > 0) {
      this.#tell({
        type: "units",
        lane,
        ids: packIds(units),
        cells: units.map((unit) => cells[unit]),
        homes: units.map((unit) => homes[unit]),
        goals: units.map((unit) => goals[unit].slice(0, GOALS_SHOWN)),
      });
    }
    if (blocked.size !== known.blocked.size || [...blocked].some((unit) => !known.blocked.has(unit))) {
      this.#tell({ type: "blocked", lane, ids: packIds([...blocked].sort((a, b) => a - b)) });
    }
  }

  #tell(change: Change): void {
    this.#mirror.apply(change);
    this.#unsent.push(change);
  }
}

function showsGoals(shown: readonly number[], goals: readonly number[]): boolean {
  if (shown.length !== Math.min(goals.length, GOALS_SHOWN)) return false;
  for (let at = 0; at < shown.length; at++) if (shown[at] !== goals[at]) return false;
  return true;
}

/** How many items two lists begin with alike, or undefined if they are the same throughout. */
function commonStart(known: readonly unknown[], present: readonly unknown[]): number | undefined {
  let length = 0;
  while (length < present.length && known[length] === present[length]) length++;
  return length === known.length && length === present.length ? undefined : length;
}
