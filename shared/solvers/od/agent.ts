// One unit as the search sees it: its states, the moves between them, and its share of the heuristic.
import { type DistanceField, UNREACHABLE } from "../../search/distances.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { turnsFor, type Unit } from "../../world/instance.ts";
import { mayStep, restedAfter } from "../../world/rules.ts";
import type { Attempt } from "../attempt.ts";
import type { Heuristic, Settings } from "./options.ts";

// A unit's state is one integer: its cell, two flags, and the turns that it has rested.
const RESTED = 15;
/**
 * The unit has vanished, or has parked on its goal for good. Parking is a move that a unit chooses, and it pays for
 * every turn until then. So a state alone says what the rest will cost, even for a unit that gives way and returns.
 */
const FINISHED = 16;
/** The unit has yet to pay for the turns that it was parked before the plan began. */
const UNPAID = 32;
const CELL_SHIFT = 6;

/** Integers that a list of moves may take: a state and a delay for each of 8 steps, a wait and parking. */
export const MOVE_LIST_SIZE = 20;

export function cellOf(state: number): number {
  return state >> CELL_SHIFT;
}

export function isFinished(state: number): boolean {
  return (state & FINISHED) !== 0;
}

export class Agent {
  readonly id: number;
  readonly unit: Unit;
  readonly start: number;
  /** Its state once it has finished. */
  readonly parked: number;
  readonly #grid: Grid;
  readonly #heuristic: Heuristic;
  readonly #weight: number;
  /** Absent if the heuristic ignores walls. */
  readonly #field: DistanceField | undefined;

  constructor({ instance, distances }: Attempt, id: number, { heuristic, heuristicWeight }: Settings) {
    const unit = instance.units[id];
    const gone = unit.vanishes && unit.start === unit.goal;
    this.id = id;
    this.unit = unit;
    this.start = (unit.start << CELL_SHIFT) | (gone ? FINISHED : unit.rested | (unit.parkedFor > 0 ? UNPAID : 0));
    this.parked = (unit.goal << CELL_SHIFT) | FINISHED;
    this.#grid = instance.grid;
    this.#heuristic = heuristic;
    this.#weight = heuristicWeight;
    this.#field = heuristic === "pairs" || heuristic === "rra" ? distances.to(unit.goal, unit.start) : undefined;
  }

  isGone(state: number): boolean {
    return this.unit.vanishes && isFinished(state);
  }

  isOnGoal(state: number): boolean {
    return cellOf(state) === this.unit.goal;
  }

  /** The heuristic's guess of the turns to go, or -1 if no route is left. */
  estimate(state: number): number {
    const steps = this.#field ? this.#field.from(cellOf(state)) : this.#stepsIgnoringWalls(cellOf(state));
    if (steps === UNREACHABLE) return -1;
    const turns = turnsFor(steps, this.unit.period, state & RESTED);
    return this.#weight === 1 ? turns : Math.floor(turns * this.#weight);
  }

  /** The least that this unit and a visitor lose between them if the visitor steps on its goal before it parks. */
  delayFromVisit(state: number, visitor: Agent, visitorState: number): number {
    const steps = (this.#field as DistanceField).from(cellOf(visitorState));
    if (steps === 0) return 0;
    const onward = visitor.estimate(this.parked);
    if (steps === UNREACHABLE || onward < 0) return UNREACHABLE;
    const visit = turnsFor(steps, visitor.unit.period, visitorState & RESTED);
    const own = Math.max(visit + this.cost(state, state) - this.estimate(state), 0);
    return own + visit + onward - visitor.estimate(visitorState);
  }

  /** What a move adds to g. */
  cost(from: number, to: number): number {
    if (isFinished(to) && !this.unit.vanishes) return 0;
    return from & UNPAID ? 1 + this.unit.parkedFor : 1;
  }

  /** What a move adds to g + h. */
  delay(from: number, to: number): number {
    return this.cost(from, to) + this.estimate(to) - this.estimate(from);
  }

  /**
   * Lists the moves from a state, best first, from `list[first]` on. Each takes two integers: the state that it leads
   * to, and its delay. Returns the end of the list.
   */
  listMoves(state: number, exits: number, list: number[], first: number): number {
    const { goal, period, vanishes } = this.unit;
    const cell = cellOf(state);
    const rested = state & RESTED;
    const before = this.estimate(state);
    let end = first;
    if (cell === goal) end = insertMove(list, first, end, this.parked, 0);
    if (isFinished(state)) return end;
    const paid = this.cost(state, state) - before;
    for (let open = mayStep(period, rested) ? exits : 0; open !== 0; open &= open - 1) {
      const next = cell + this.#grid.offsets[lowestBit(open)];
      const stepped = (next << CELL_SHIFT) | (vanishes && next === goal ? FINISHED : 0);
      const after = this.estimate(stepped);
      if (after >= 0) end = insertMove(list, first, end, stepped, paid + after);
    }
    const waited = (cell << CELL_SHIFT) | restedAfter(period, rested, false);
    return insertMove(list, first, end, waited, paid + this.estimate(waited));
  }

  #stepsIgnoringWalls(cell: number): number {
    const grid = this.#grid;
    const dx = Math.abs(grid.x(cell) - grid.x(this.unit.goal));
    const dy = Math.abs(grid.y(cell) - grid.y(this.unit.goal));
    if (this.#heuristic === "manhattan") return dx + dy;
    // Steps are whole, so rounding up loses nothing.
    return this.#heuristic === "diagonal" ? Math.max(dx, dy) : Math.ceil(Math.sqrt(dx * dx + dy * dy));
  }
}

function insertMove(list: number[], first: number, end: number, state: number, delay: number): number {
  let at = end;
  for (; at > first && list[at - 1] > delay; at -= 2) {
    list[at] = list[at - 2];
    list[at + 1] = list[at - 1];
  }
  list[at] = state;
  list[at + 1] = delay;
  return end + 2;
}
