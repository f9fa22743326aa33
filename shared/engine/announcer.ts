// Turns what happens to the live lane into the events that a game listens to.
import type { Point } from "../world/grid.ts";
import type { CommandName } from "./commands.ts";
import type { RaceEvent } from "./events.ts";
import type { Lane } from "./lane.ts";
import type { Race } from "./race.ts";

/** Each comes once the command, turn or plan behind it has had all its effects, so a listener may give commands. */
export interface SimulationEvents {
  turn: { turn: number };
  /** A unit has reached a goal. With its `last`, it has also stopped for good, so far as its plan goes. */
  arrival: { unit: number; cell: Point; last: boolean };
  /** The units that have no way to their goals are now these, which may be none. */
  blocked: { units: number[] };
  /** These units have new routes after an edit. */
  repair: { units: number[] };
  /** The cells that flipped. */
  edit: { add: Point[]; remove: Point[] };
  /** A command's promise has been rejected. */
  refusal: { command: CommandName; reason: string };
  /** A user's strategy has thrown or answered nonsense. */
  failure: { lane: string; reason: string };
  /** A search has met a fault in Muster. The simulation goes on without its answer. */
  fault: { stack: string };
}

type Announcement = { [Name in keyof SimulationEvents]: [Name, SimulationEvents[Name]] }[keyof SimulationEvents];

export class Announcer {
  readonly #unsent: Announcement[] = [];
  #flushing = false;
  readonly #race: Race;
  /** Each unit's goals when they were last looked at. */
  readonly #goals: (readonly number[])[];
  /** The units with an order whose last arrival has yet to be announced. */
  readonly underWay: Set<number>;
  #blocked: ReadonlySet<number>;
  readonly #failed = new WeakSet<Lane>();

  constructor(race: Race) {
    this.#race = race;
    const { units, blocked } = race.live;
    this.#blocked = blocked;
    this.#goals = [...units.goals];
    this.underWay = new Set(units.ids().filter((unit) => units.goals[unit].length > 0));
  }

  note(event: RaceEvent): void {
    const { grid, live, turn, lanes } = this.#race;
    const points = (cells: readonly number[]): Point[] => cells.map((cell) => grid.point(cell));
    switch (event.type) {
      case "turn":
        this.#unsent.push(["turn", { turn }]);
        this.#noteGoals({ moved: true });
        return;
      case "round":
        for (const unit of event.changed) {
          if (event.ordered) this.underWay.add(unit);
          else this.underWay.delete(unit);
        }
        this.#noteGoals({ moved: false });
        return;
      case "units":
        this.#noteGoals({ moved: false });
        return;
      case "edit":
        this.#unsent.push(["edit", { add: points(event.edit.add), remove: points(event.edit.remove) }]);
        return;
      case "plan":
        if (event.lane === live && event.cause === "edit" && event.changed.length > 0) {
          this.#unsent.push(["repair", { units: event.changed }]);
        }
        return;
      case "fault":
        this.#unsent.push(["fault", { stack: event.stack }]);
        return;
      case "settled":
        this.#noteArrivals();
        if (live.blocked !== this.#blocked && live.blocked.symmetricDifference(this.#blocked).size > 0) {
          this.#unsent.push(["blocked", { units: [...live.blocked].sort((a, b) => a - b) }]);
        }
        this.#blocked = live.blocked;
        for (const lane of lanes) {
          if (lane.stuck?.kind !== "failed" || this.#failed.has(lane)) continue;
          this.#failed.add(lane);
          this.#unsent.push(["failure", { lane: lane.name, reason: lane.stuck.why }]);
        }
    }
  }

  noteRefusal(command: CommandName, reason: string): void {
    this.#unsent.push(["refusal", { command, reason }]);
  }

  /** What a listener's own commands cause is sent after what was waiting. */
  flush(send: (...announcement: Announcement) => void): void {
    if (this.#flushing) return;
    this.#flushing = true;
    for (const announcement of this.#unsent) send(...announcement);
    [this.#unsent.length, this.#flushing] = [0, false];
  }

  #noteGoals({ moved }: { moved: boolean }): void {
    const { grid, live } = this.#race;
    const { goals, cells } = live.units;
    for (let unit = 0; unit < goals.length; unit++) {
      if (goals[unit] === this.#goals[unit]) continue;
      if (goals[unit].length > 0) this.underWay.add(unit);
      const goesOn = moved && goals[unit].length > 0 && this.#goals[unit][0] === cells[unit];
      if (goesOn) this.#unsent.push(["arrival", { unit, cell: grid.point(cells[unit]), last: false }]);
      this.#goals[unit] = goals[unit];
    }
  }

  /** A unit may cross its goal, or give way and return, before it stops there. */
  #noteArrivals(): void {
    const { grid, live } = this.#race;
    const { units, routes } = live;
    // Until the first turn, an order's goals may be shared out again.
    const mayMove = (unit: number): boolean => units.isOnBoard(unit) && (units.age === 0 || routes.turnsLeft(unit) > 0);
    for (const unit of this.underWay) {
      if (!units.hasArrived(unit) || (mayMove(unit) && !units.allArrived)) continue;
      this.underWay.delete(unit);
      this.#unsent.push(["arrival", { unit, cell: grid.point(units.cells[unit]), last: true }]);
    }
  }
}
