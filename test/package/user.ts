// A user's program. check.ts compiles it against the installed package's types, and runs it.
import { compare, type Point, type Problem, readMap, Simulation, solve } from "muster";
import { connect } from "muster/client";

export async function use(address: string): Promise<void> {
  const map = readMap("type octile\nheight 2\nwidth 2\nmap\n..\n..\n");
  const goal: Point = [1, 1];
  const starts: Point[] = [
    [1, 0],
    [0, 1],
  ];
  const problem: Problem = { map, arrival: "vanish", units: starts.map((start) => ({ start, goal })) };
  console.log(`solve ${solve(problem).cost}`);
  console.log(`compare ${compare(problem).lanes?.live?.cost}`);
  // @ts-expect-error: if the types were lost, this would compile.
  solve({ ...problem, moves: 6 });

  const simulation = new Simulation({ map, units: [{ start: [0, 0] }], lanes: ["learned"] });
  void simulation.order({ units: [0], target: goal });
  simulation.think();
  console.log(`simulation ${simulation.route(0).length}`);

  const room = await connect(address, { create: { map, units: [{ start: [0, 0] }], turnMs: 50 } });
  const arrived = new Promise<void>((resolve) =>
    room.onTurn(({ positions }) => `${positions[0]}` === "1,1" && resolve()),
  );
  await room.order({ units: [0], target: goal });
  await arrived;
  console.log(`arrived at ${room.positions[0]}`);
  await room.leave();
}
