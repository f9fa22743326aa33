// The scheduler's priorities, plans that come late, and what a planner is told.
import { describe, expect, it } from "vitest";
import { extras } from "../../shared/engine/extras.ts";
import { Planner } from "../../shared/engine/planner/planner.ts";
import { Simulation, Start } from "../../shared/engine/simulation.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits, squadUnits } from "../../shared/scenes/placement.ts";
import { drawnSetup, openMatch, stateOf } from "../support/matches.ts";

const jobsOf = (sent) => sent.filter(({ type }) => type === "job");
const LONG = `a${".".repeat(30)}A`;

/** No proof of this is in reach. */
function hopeless(lanes) {
  const map = generateMap("maze", { width: 32, height: 32 });
  return { map, units: scatterUnits(map, 60), lanes, timeLimitMs: 1e6 };
}

describe("the scheduler", () => {
  it("runs the live lane's repair, then the other lanes, and the yardsticks last", () => {
    const { simulation, planner, play, sent, replies } = openMatch(drawnSetup(["a......A", "........"]));
    play(1);
    replies.length = 0;
    simulation.editWalls({ add: [[4, 0]] });
    while (planner.work({ counted: true }));
    const named = (id) =>
      jobsOf(sent)
        .filter((message) => message.id === id)
        .map(({ job, lane }) => lane?.name ?? job.kind);
    const [first, ...rest] = new Set(replies.filter(({ answer }) => answer).flatMap(({ id }) => named(id)));
    expect([first, rest.pop(), rest.sort()]).toEqual(["live", "optimum", ["on-conflict", "periodic", "resolve"]]);
  });

  it("lets a lane's step go ahead of the live lane's proof", () => {
    const { simulation, planner, workUntil, lane } = openMatch(hopeless(["local"]));
    workUntil(() => simulation.verdict.state === "feasible" && simulation.race.lanes[1].steps);
    for (let turn = 0; turn < 5; turn++) {
      simulation.step({ mayWait: false });
      for (let quantum = 0; quantum < 3; quantum++) planner.work({ counted: true });
    }
    expect([lane("local").held, planner.depth > 0]).toEqual([0, true]);
  });

  it("does not let one simulation's long search keep another from its yardsticks", () => {
    const { planner, match, simulation, workUntil } = openMatch(drawnSetup(["a......A", "........"]));
    const open = (receive) => planner.open(receive, extras);
    const other = new Simulation(new Start(stateOf(hopeless([])), { catalog: extras, planner: open }));
    workUntil(() => other.race.live.tally.planMs > 0);
    simulation.editWalls({ add: [[4, 0]] });
    let quanta = 0;
    workUntil(() => match.score().hindsight || ++quanta > 400);
    expect([match.score().hindsight?.cost, other.verdict.state]).toEqual([9, "feasible"]);
  });
});

describe("a plan that comes late", () => {
  /** A match whose planner's replies come some turns after it has sent them. */
  function lagging(setup, lag) {
    const planner = new Planner();
    const post = [];
    const leads = [];
    const open = (receive) => {
      const send = planner.open(
        (reply) => post.push({ due: simulation.turn + lag, deliver: () => receive(reply) }),
        extras,
      );
      return (message) => {
        if (message.job?.cause === "edit") leads.push(message.job.lead);
        send(message);
      };
    };
    const simulation = new Simulation(new Start(stateOf({ ...setup, lanes: [] }), { catalog: extras, planner: open }));
    const play = (turns) => {
      for (let turn = 0; turn < turns; turn++) {
        do {
          while (post[0]?.due <= simulation.turn) post.shift().deliver();
        } while (planner.work());
        simulation.step({ mayWait: false });
      }
    };
    return { simulation, play, leads };
  }

  it("is taken if the units have not moved, and is not called optimal on the strength of its old bound", () => {
    const { simulation, play } = lagging(drawnSetup([LONG]), 3);
    play(4);
    expect(simulation.positions).toEqual([[1, 0]]);
    expect(simulation.verdict).toMatchObject({ state: "feasible", cost: 34, lowerBound: 31 });
  });

  it("is taken if the units are on its paths", () => {
    const { simulation, play, leads } = lagging(drawnSetup([`${LONG}..`, ".".repeat(34), `${".".repeat(33)}b`]), 2);
    play(3);
    simulation.editWalls({ add: [[20, 2]] });
    play(3);
    expect([simulation.verdict.state, leads, simulation.positions[0]]).toEqual(["repaired", [0], [4, 0]]);
  });

  it("is asked for again from further ahead until one is in time, while the units walk on", () => {
    // The way round leaves the row at once, so no plan from the present cell fits a unit that has walked on.
    const rows = [LONG, `.${"@".repeat(30)}.`, ".".repeat(32)];
    const { simulation, play, leads } = lagging(drawnSetup(rows), 3);
    play(4);
    simulation.editWalls({ add: [[30, 0]] });
    play(16);
    expect(leads).toEqual([0, 0, 1, 2, 4]);
    expect(simulation.race.live.tally.held).toBe(3);
    play(70);
    expect(simulation.positions).toEqual([[31, 0]]);
  });
});

describe("an order", () => {
  it("does not hold up another unit's repair, nor is it lost to an edit or a change of settings", async () => {
    const map = generateMap("open", { width: 200, height: 200 });
    const squad = Array.from({ length: 60 }, (_, unit) => ({ start: [unit % 10, 100 + Math.floor(unit / 10)] }));
    const units = [...squad, { start: [0, 0], goal: [50, 0] }];
    const { simulation, race, play, workUntil } = openMatch({ map, units, lanes: [], timeLimitMs: 10 });
    play(1);
    const order = simulation.order({ units: [...squad.keys()], target: [190, 190] });
    workUntil(() => simulation.pending.length === 1 && race.turn === 1);
    simulation.editWalls({ add: [[9, 0]] });
    simulation.configure({ sight: 3 });
    workUntil(() => simulation.verdict.state === "repaired");
    expect([simulation.pending.length, race.round.number]).toEqual([1, 1]);
    play(0);
    await order;
    expect(simulation.route(60)).not.toContainEqual([9, 0]);
    expect(simulation.route(0).length).toBeGreaterThan(200);
  });

  it("is one job, from its goals to its proof, and the live lane is billed for all of it", async () => {
    const map = generateMap("random", { width: 32, height: 32, seed: 1 });
    const units = squadUnits(map, 30, { seed: 1 });
    const setup = { map, units: units.map(({ start }) => ({ start })), lanes: [], timeLimitMs: 60_000 };
    const { simulation, planner, sent, replies, lane, match } = openMatch(setup);
    simulation.order({ units: [...units.keys()], target: units[0].goal });
    while (planner.work({ counted: true }));
    expect(jobsOf(sent).map(({ job }) => job.kind)).toEqual(["order"]);
    expect([replies[0], replies.at(-1)].map(({ answer }) => answer.provisional)).toEqual([true, false]);
    expect(lane("live").planMs).toBe(replies.reduce((sum, { effort }) => sum + effort.ms, 0));
    expect(match.score()).toMatchObject({ round: 2, verdict: { state: "optimal" }, atOrder: { status: "optimal" } });
  });

  it("of a large squad keeps its first goals once another order has been chosen around them", () => {
    const map = generateMap("random", { width: 32, height: 32, seed: 1 });
    const units = squadUnits(map, 30, { seed: 1 });
    const { simulation, race, play } = openMatch({
      map,
      units: units.map(({ start }) => ({ start })),
      timeLimitMs: 20,
    });
    simulation.order({ units: [...units.keys()], target: units[0].goal });
    simulation.order({ units: [0, 1, 2], target: units[0].goal });
    play(0);
    expect([race.round.number, new Set(race.live.units.homes).size]).toEqual([3, 30]);
  });
});

describe("a planner's session", () => {
  it("is sent only the paths that it does not have", () => {
    const { simulation, play, sent } = openMatch(
      drawnSetup(["a.......A", ".........", "b.......B", "........."], { lanes: [] }),
    );
    const pathsSent = (wall) => {
      sent.length = 0;
      simulation.editWalls({ add: [wall] });
      play(1);
      return jobsOf(sent)[0].lane.paths.units;
    };
    play(1);
    expect([pathsSent([0, 3]), pathsSent([1, 3]), pathsSent([6, 2])]).toEqual([[0, 1], [], []]);
  });

  it("gives each lane tables of its own, so that it does the same work whichever others run", () => {
    const map = generateMap("rooms", { width: 23, height: 23 });
    const workOf = (name, lanes) => {
      const { simulation, planner, lane } = openMatch({ map, units: squadUnits(map, 8), lanes });
      for (let turn = 0; turn < 3; turn++) {
        while (planner.work({ counted: true }));
        simulation.step();
      }
      const { expansions, planMs } = lane(name);
      return [expansions, planMs];
    };
    const all = Object.keys(extras.lanes);
    for (const name of all) expect(workOf(name, all), name).toEqual(workOf(name, [name]));
  });
});
