// Looks for one unit's route by a deadline under the bans in force, and takes the one that meets the fewest others.
// If there is none, it finds a minimal set of bans to blame, by lifting each in turn and searching on from there.

import { grown } from "../../search/grown.ts";
import { lowestBit } from "../../world/bits.ts";
import type { Grid } from "../../world/grid.ts";
import { type Instance, trimmed, turnsFor } from "../../world/instance.ts";
import { LIMITS } from "../../world/limits.ts";
import { mayStep, restedAfter, WAIT } from "../../world/rules.ts";
import type { Timeline } from "../../world/timeline.ts";
import type { Bans } from "./bans.ts";
import type { Clauses, Literal } from "./clauses.ts";
import type { Routes } from "./routes.ts";
import { BANS, CROSSINGS, HOLDERS, LEADS_HOME, PLACE, type SpaceTime, TURN, VISITED } from "./space-time.ts";
import type { Traveller } from "./traveller.ts";

// The fields of a node.
const SPOT = 0;
const PARENT = 1;
const RESTED = 2;
const NEXT = 3;
/** What its spot's `VISITED` mark was before. */
const OLD_MARK = 4;
const FIELDS = 5;

/** Routes that meet more units than this are not told apart. */
const MOST_MEETINGS = 15;
const NODES_PER_CALL = 4000;
const PAUSED = -1;

export class Router {
  /** The traveller for which a search is under way. */
  traveller: Traveller | undefined;
  deadline = 0;
  /** The route found, if there is one. */
  path: number[] | undefined;
  /** Otherwise, true literals that leave no route. */
  blamed: Literal[] = [];
  /** For each literal that has another unit parked on its goal: the first turn at which that barred a move. */
  readonly firstBarred = new Map<Literal, number>();
  work = 0;

  readonly #grid: Grid;
  readonly #timeline: Timeline | undefined;
  readonly #clauses: Clauses;
  readonly #space: SpaceTime;
  readonly #bans: Bans;
  readonly #routes: Routes;
  #traveller!: Traveller;
  /** A spot's mark is this plus the most turns rested with which the search has been there: rest never hurts. */
  #stamp = 0;
  #nodes = new Int32Array(512 * FIELDS);
  #length = 0;
  /** The open nodes, as a stack for each count of meetings. */
  readonly #stacks = new Int32Array(MOST_MEETINGS + 1);
  #meetings = 0;
  /** Moves that were barred: literal, node, direction, literal, node, direction, and so on. */
  #barred = new Int32Array(96);
  #barredLength = 0;
  /** By variable: `stamp` if its ban is lifted, and `stamp + 1` if it is blamed. */
  #verdicts = new Int32Array(256);
  /** The ban that is lifted on trial, or 0, and how much had been stored when the trial began. */
  #onTrial = 0;
  #lengthBefore = 0;
  #barredBefore = 0;

  constructor({ grid, timeline }: Instance, clauses: Clauses, space: SpaceTime, bans: Bans, routes: Routes) {
    this.#grid = grid;
    this.#timeline = timeline;
    this.#clauses = clauses;
    this.#space = space;
    this.#bans = bans;
    this.#routes = routes;
  }

  get bytes(): number {
    return this.#nodes.byteLength + this.#barred.byteLength;
  }

  begin(traveller: Traveller, deadline: number): void {
    this.traveller = this.#traveller = traveller;
    this.deadline = deadline;
    this.#stamp += LIMITS.period;
    this.#length = FIELDS;
    this.#barredLength = 0;
    this.#onTrial = 0;
    this.path = undefined;
    this.blamed = [];
    if (this.firstBarred.size > 0) this.firstBarred.clear();
    const variables = this.#clauses.levels.length;
    if (this.#verdicts.length < variables) this.#verdicts = grown(this.#verdicts, variables);
    this.#clearStacks();
    this.#offer(0, WAIT, traveller.unit.start, 0, traveller.unit.rested);
  }

  /** Searches for a while. True once `path` or `blamed` holds the answer. */
  advance(): boolean {
    const until = this.work + NODES_PER_CALL;
    for (;;) {
      const home = this.#search(until);
      if (home === PAUSED) return false;
      if (home !== 0 && this.#onTrial === 0) this.path = this.#pathTo(home);
      else if (home !== 0) this.#convict(home);
      if (this.path || !this.#beginTrial()) {
        this.traveller = undefined;
        return true;
      }
    }
  }

  /** The first node from which the goal is sure to be reached, or 0 if the open nodes run out. */
  #search(until: number): number {
    const stacks = this.#stacks;
    const { goal, vanishes } = this.#traveller.unit;
    while (this.work < until) {
      while (stacks[this.#meetings] === 0) {
        if (this.#meetings === MOST_MEETINGS || this.#onTrial !== 0) return 0;
        this.#meetings++;
      }
      const nodes = this.#nodes;
      const { fields } = this.#space;
      const node = stacks[this.#meetings];
      stacks[this.#meetings] = nodes[node + NEXT];
      const spot = nodes[node + SPOT];
      const mark = this.#stamp + nodes[node + RESTED];
      if (fields[spot + VISITED] >= mark) continue;
      if (fields[spot + PLACE] === goal && (vanishes || fields[spot + TURN] === this.deadline)) return node;
      if (fields[spot + LEADS_HOME] >= this.#stamp && fields[spot + LEADS_HOME] <= mark) return node;
      fields[spot + VISITED] = mark;
      this.#expand(node, fields[spot + PLACE], fields[spot + TURN], nodes[node + RESTED]);
      this.work++;
    }
    return PAUSED;
  }

  /** Offers the moves that can still meet the deadline: those towards the goal last, so that they are tried first. */
  #expand(node: number, cell: number, turn: number, rested: number): void {
    const { field, unit } = this.#traveller;
    const { period } = unit;
    const { offsets } = this.#grid;
    const left = this.deadline - turn - 1;
    const steps = field.from(cell);
    let nearer = 0;
    if (mayStep(period, rested)) {
      let exits = this.#timeline ? this.#timeline.exits(cell, turn) : this.#grid.exits[cell];
      for (; exits !== 0; exits &= exits - 1) {
        const direction = lowestBit(exits);
        const next = cell + offsets[direction];
        const nextSteps = field.from(next);
        if (nextSteps * period > left) continue;
        if (nextSteps < steps) nearer |= 1 << direction;
        else this.#offer(node, direction, next, turn + 1, 0);
      }
    }
    const waited = restedAfter(period, rested, false);
    if (turnsFor(steps, period, waited) <= left) this.#offer(node, WAIT, cell, turn + 1, waited);
    for (; nearer !== 0; nearer &= nearer - 1) {
      const direction = lowestBit(nearer);
      this.#offer(node, direction, cell + offsets[direction], turn + 1, 0);
    }
  }

  #offer(parent: number, direction: number, cell: number, turn: number, rested: number): void {
    const space = this.#space;
    const spot = space.at(cell, turn);
    const { fields } = space;
    const stamp = this.#stamp;
    if (fields[spot + VISITED] >= stamp + rested) return;
    const unit = this.#traveller.index;
    let meetings = fields[spot + HOLDERS];
    let ban = 0;
    const keeper = this.#routes.keepers[cell] - 1;
    if (keeper >= 0 && keeper !== unit) {
      const parked = this.#routes.travellers[keeper];
      if (turn >= parked.path.length && turn >= parked.soonest) meetings++;
      if (parked.dueBy(turn) !== 0) ban = parked.dueBy(parked.latest);
      if (this.#verdicts[ban >> 1] === stamp) ban = 0;
      if (ban !== 0) this.firstBarred.set(ban, Math.min(turn, this.firstBarred.get(ban) ?? turn));
    }
    if (ban === 0 && fields[spot + BANS] !== 0) ban = this.#bans.against(unit, spot, this.#verdicts, stamp);
    const origin = this.#nodes[parent + SPOT];
    if (ban === 0 && (fields[origin + CROSSINGS] >> direction) & 1) {
      const halfway = space.findBetween(fields[origin + PLACE], cell, turn);
      meetings += fields[halfway + HOLDERS];
      ban = this.#bans.against(unit, halfway, this.#verdicts, stamp);
    }
    if (ban !== 0) {
      this.#bar(ban, parent, direction);
      return;
    }
    const node = this.#length;
    this.#length += FIELDS;
    if (this.#length > this.#nodes.length) this.#nodes = grown(this.#nodes);
    const nodes = this.#nodes;
    const stack = this.#onTrial === 0 ? Math.min(this.#meetings + meetings, MOST_MEETINGS) : 0;
    nodes[node + SPOT] = spot;
    nodes[node + PARENT] = parent;
    nodes[node + RESTED] = rested;
    nodes[node + OLD_MARK] = fields[spot + VISITED];
    nodes[node + NEXT] = this.#stacks[stack];
    this.#stacks[stack] = node;
  }

  #bar(ban: Literal, node: number, direction: number): void {
    if (this.#clauses.levels[ban >> 1] === 0) return;
    if (this.#barredLength === this.#barred.length) this.#barred = grown(this.#barred);
    this.#barred[this.#barredLength++] = ban;
    this.#barred[this.#barredLength++] = node;
    this.#barred[this.#barredLength++] = direction;
  }

  /** Lifts the latest ban that has no verdict, since blame on early ones jumps back further. False if none is left. */
  #beginTrial(): boolean {
    const { levels } = this.#clauses;
    const barred = this.#barred;
    let kept = 0;
    let latest = 0;
    for (let at = 0; at < this.#barredLength; at += 3) {
      const ban = barred[at];
      if (this.#verdicts[ban >> 1] >= this.#stamp) continue;
      if (levels[ban >> 1] > levels[latest >> 1]) latest = ban;
      barred[kept++] = ban;
      barred[kept++] = barred[at + 1];
      barred[kept++] = barred[at + 2];
    }
    if (latest === 0) return false;
    this.work += kept >> 4;
    this.#onTrial = latest;
    this.#verdicts[latest >> 1] = this.#stamp;
    this.#lengthBefore = this.#length;
    this.#barredBefore = this.#barredLength = kept;
    this.#clearStacks();
    const { start, period, rested } = this.#traveller.unit;
    for (let at = 0; at < kept; at += 3) {
      if (barred[at] !== latest) continue;
      const node = barred[at + 1];
      const direction = barred[at + 2];
      const spot = this.#nodes[node + SPOT];
      const { fields } = this.#space;
      if (node === 0) this.#offer(0, WAIT, start, 0, rested);
      else {
        const cell = fields[spot + PLACE] + this.#grid.offsets[direction];
        const waited = restedAfter(period, this.#nodes[node + RESTED], direction !== WAIT);
        this.#offer(node, direction, cell, fields[spot + TURN] + 1, waited);
      }
    }
    return true;
  }

  /** Blames the ban on trial and undoes the trial. Later trials end as soon as they meet the route that it found. */
  #convict(home: number): void {
    const nodes = this.#nodes;
    const { fields } = this.#space;
    const convicted = this.#onTrial;
    this.blamed.push(convicted);
    this.#verdicts[convicted >> 1] = this.#stamp + 1;
    for (let node = home; node >= this.#lengthBefore; node = nodes[node + PARENT]) {
      fields[nodes[node + SPOT] + LEADS_HOME] = this.#stamp + nodes[node + RESTED];
    }
    for (let node = this.#length - FIELDS; node >= this.#lengthBefore; node -= FIELDS) {
      fields[nodes[node + SPOT] + VISITED] = nodes[node + OLD_MARK];
    }
    this.#length = this.#lengthBefore;
    this.#barredLength = this.#barredBefore;
  }

  #clearStacks(): void {
    for (let stack = 0; stack <= MOST_MEETINGS; stack++) this.#stacks[stack] = 0;
    this.#meetings = 0;
  }

  #pathTo(home: number): number[] {
    const nodes = this.#nodes;
    const { fields } = this.#space;
    const cells: number[] = [];
    for (let node = home; node !== 0; node = nodes[node + PARENT]) cells.push(fields[nodes[node + SPOT] + PLACE]);
    return trimmed(cells.reverse());
  }
}
