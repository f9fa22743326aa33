// The routes that the units hold now, and where they collide, kept up to date in place. Two routes collide exactly
// when they share a vertex, since space-time.ts makes a vertex of each cell and of each step's `midpoint`.
import type { Grid } from "../../world/grid.ts";
import type { Path } from "../../world/instance.ts";
import type { Agent } from "./agent.ts";
import type { Literal } from "./clauses.ts";
import { OCCUPANTS, type SpaceTime } from "./space-time.ts";

const BYTES_PER_COLLISION = 200;
const BYTES_PER_STEP = 40;

export interface Collision {
  /** If either is parked on its goal, it is this one. */
  readonly first: Agent;
  readonly second: Agent;
  readonly vertex: number;
  readonly turn: number;
  /** The literals to branch on, found when first needed. */
  choices: Literal[] | undefined;
}

export class PathTable {
  readonly agents: Agent[] = [];
  readonly collisions: Collision[] = [];
  /** By cell: one more than the index of the agent that stays there in the end, or 0. */
  readonly goalOwners: Uint16Array;
  work = 0;
  readonly #space: SpaceTime;
  #lastTurn = 0;
  #steps = 0;

  constructor(grid: Grid, space: SpaceTime) {
    this.goalOwners = new Uint16Array(grid.size);
    this.#space = space;
  }

  get bytes(): number {
    return this.goalOwners.byteLength + BYTES_PER_COLLISION * this.collisions.length + BYTES_PER_STEP * this.#steps;
  }

  include(agent: Agent): void {
    this.agents.push(agent);
    if (!agent.unit.vanishes) this.goalOwners[agent.unit.goal] = agent.index + 1;
  }

  /** Whether an agent's route keeps off every goal whose unit is due there by then. */
  allow({ path, index }: Agent): boolean {
    for (let turn = 1; turn < path.length; turn++) {
      const goalOwner = this.goalOwners[path[turn]] - 1;
      if (goalOwner >= 0 && goalOwner !== index && this.agents[goalOwner].dueBy(turn) !== 0) return false;
    }
    return true;
  }

  /** Takes an agent's route off the count of occupants, or puts it back, so that it does not avoid itself. */
  count({ vertices }: Agent, change: 1 | -1): void {
    const { fields } = this.#space;
    for (let at = 0; at < vertices.length; at++) fields[vertices[at] + OCCUPANTS] += change;
    fields[OCCUPANTS] = 0;
  }

  /** Gives a new route to an agent whose old one has been taken off the count. */
  setPath(agent: Agent, path: Path): void {
    const space = this.#space;
    const { path: oldPath, vertices: oldVertices } = agent;
    const vertices = [space.at(path[0], 0)];
    for (let turn = 1; turn < path.length; turn++) {
      const from = path[turn - 1];
      const to = path[turn];
      if (turn < oldPath.length && oldPath[turn] === to && oldPath[turn - 1] === from) {
        vertices.push(oldVertices[2 * turn - 1], oldVertices[2 * turn]);
      } else vertices.push(from === to ? 0 : space.between(from, to, turn), space.at(to, turn));
    }
    this.#steps += path.length - oldPath.length;
    agent.path = path;
    agent.vertices = vertices;
    this.#lastTurn = Math.max(this.#lastTurn, path.length - 1);
    this.#findCollisions(agent);
    this.count(agent, 1);
    this.work += path.length + ((this.#lastTurn + this.collisions.length) >> 3);
  }

  #findCollisions(agent: Agent): void {
    const { collisions, goalOwners, agents } = this;
    let kept = 0;
    for (const collision of collisions) {
      if (collision.first !== agent && collision.second !== agent) collisions[kept++] = collision;
    }
    collisions.length = kept;
    const { path, vertices, unit } = agent;
    const { fields } = this.#space;
    for (let at = 1; at < vertices.length; at++)
      if (fields[vertices[at] + OCCUPANTS] > 0) this.#addCollisions(agent, vertices[at], at);
    for (let turn = 1; turn < path.length; turn++) {
      if (goalOwners[path[turn]] === 0) continue;
      const first = agents[goalOwners[path[turn]] - 1];
      if (first.path.length === 0 || turn <= first.arrival) continue;
      collisions.push({ first, second: agent, vertex: vertices[2 * turn], turn, choices: undefined });
    }
    if (unit.vanishes) return;
    for (let turn = path.length; turn <= this.#lastTurn; turn++) {
      const vertex = this.#space.find(unit.goal, turn);
      if (fields[vertex + OCCUPANTS] > 0) this.#addCollisions(agent, vertex, 2 * turn);
    }
  }

  #addCollisions(first: Agent, vertex: number, at: number): void {
    let left = this.#space.fields[vertex + OCCUPANTS];
    for (const second of this.agents) {
      if (at >= second.vertices.length || second.vertices[at] !== vertex || second === first) continue;
      this.collisions.push({ first, second, vertex, turn: (at + 1) >> 1, choices: undefined });
      if (--left === 0) break;
    }
    this.work += this.agents.length >> 2;
  }
}
