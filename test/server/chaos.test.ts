import { expect, it } from "vitest";
import { type Connection, InputError } from "../../client/connect.ts";
import { readRecording } from "../../shared/compare/recording/read-recording.ts";
import { checkRecording } from "../../shared/compare/recording/replay.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import { LANE_NAMES } from "../../shared/strategies/built-in.ts";
import { Random } from "../../shared/world/random.ts";
import { collide, STEP_X, STEP_Y, WAIT } from "../../shared/world/rules.ts";
import { enter, eventually, expectServerState, metric, serverForFile, unreliableLine } from "../support/servers.ts";

const SEED = Number(process.env.SEED ?? 1);
const [CLIENTS, COMMANDS, SIDE] = [8, 10_000, 14];
const JUNK = [null, -1, 0.5, 1e21, NaN, "", "__proto__", true, [], [[]], [[0]], [-1, 99], {}, { length: 1e9 }];

const server = serverForFile({ messagesPerSecond: 100_000, hostGraceSeconds: 0.05 });

function randomSetup(random: Random) {
  const seed = random.below(1000);
  const map = generateMap("random", { width: SIDE, height: SIDE, seed });
  const rules = { moves: random.below(2) ? 4 : 8, arrival: random.below(4) ? "stay" : "vanish" } as const;
  return { map, units: scatterUnits(map, 10, { seed }), ...rules, timeLimitMs: 20, turnMs: 10 };
}

/** Common commands come first. One in five has a field, or all of it, replaced by junk. */
function randomCommand(client: Connection, random: Random): [string, unknown] {
  const pick = (items) => items[random.below(items.length)];
  const point = () => [random.below(SIDE), random.below(SIDE)];
  const some = (make, most: number) => Array.from({ length: 1 + random.below(most) }, make);
  const units = () => some(() => random.below(client.owners.length + 1), 2);
  const commands = Object.entries({
    order: () => ({ units: units(), target: point(), queue: random.below(8) === 0 }),
    editWalls: () => ({ add: some(point, 1), remove: some(point, 4) }),
    remove: () => ({ units: units() }),
    spawn: () => ({ cells: client.positions.filter(Boolean).length < 16 ? some(point, 2) : [], period: pick([1, 2]) }),
    step: () => undefined,
    stop: () => ({ units: units() }),
    pause: () => random.below(4) === 0,
    watch: () => ({ routes: [pick(LANE_NAMES)], overlays: [pick(LANE_NAMES)] }),
    setProfile: () => ({ name: pick(["Ada", "=1+1", "<i>"]), color: random.below(8) }),
    setLanes: () => some(() => pick(LANE_NAMES), 3),
    configure: () => ({ sight: pick([null, 2]), saboteur: pick([null, { budget: 2 }]) }),
    setDeliveries: () => random.below(4) === 0,
    setHost: () => pick(client.players).id,
    reset: () => undefined,
    load: () => randomSetup(random),
  });
  const [name, make] = commands[Math.floor(random.float() ** 2 * commands.length)];
  const payload = make();
  if (random.below(5) > 0) return [name, payload];
  const fields = Object.keys(payload ?? {});
  return [name, fields.length > 0 && random.below(4) ? { ...payload, [pick(fields)]: pick(JUNK) } : pick(JUNK)];
}

/** The lanes in which the last turn's moves met, by what the client alone was told. */
function collisions({ lanes, grid }: Connection) {
  return lanes.filter(({ cells, moves }) => {
    const steps = cells.flatMap((to, unit) => {
      const move = Math.min(moves[unit], WAIT);
      return to < 0 ? [] : [[to - STEP_X[move] - STEP_Y[move] * grid.width, to]];
    });
    return steps.some((a, at) => steps.slice(0, at).some((b) => collide(grid.width, a[0], a[1], b[0], b[1])));
  });
}

it("8 clients, 10,000 commands, bad sockets and dying threads end with all in the server's state", async () => {
  const lines = await Promise.all(Array.from({ length: CLIENTS }, () => unreliableLine(server)));
  const clients = [await enter(lines[0], { create: randomSetup(new Random(SEED)) })];
  for (const line of lines.slice(1)) clients.push(await enter(line, { roomId: clients[0].roomId }));
  const seen = { done: 0, refused: 0, lost: 0, turns: 0, collisions: [] as unknown[], failures: [] as unknown[] };
  for (const client of clients) {
    client.onTurn(() => {
      seen.turns++;
      seen.collisions.push(...structuredClone(collisions(client)));
    });
  }

  async function play(client: Connection, index: number) {
    const random = new Random(SEED * CLIENTS + index);
    for (let command = 1; command <= COMMANDS / CLIENTS; command++) {
      if (client.status !== "connected") await eventually(() => expect(client.status).toBe("connected"));
      const mishap = random.below(400);
      if (mishap === 0) setTimeout(lines[index].cut);
      if (mishap < 3 && lines[index].stall()) setTimeout(lines[index].resume, 100);
      if (index === 0 && command % 400 === 0) void server.services.planners.workers[0].terminate();
      const [name, payload] = randomCommand(client, random);
      try {
        await client[name](payload);
        seen.done++;
      } catch (error) {
        if (/the server failed/.test(error.message)) seen.failures.push([name, payload]);
        else if (error instanceof InputError) seen.refused++;
        else if (/connection/.test(error.message)) seen.lost++;
        else throw error;
      }
    }
  }
  await Promise.all(clients.map(play));

  await eventually(() => clients.find(({ isHost }) => isHost)?.pause() ?? expect.fail("there is no host"));
  for (const client of clients) await expectServerState(client);
  checkRecording(readRecording(await clients[0].recording()));
  expect([seen.collisions, seen.failures]).toEqual([[], []]);
  expect(Math.min(seen.done, seen.refused, 10 * seen.turns, 500 * seen.lost)).toBeGreaterThan(1000);
  const faults = await Promise.all(
    ["room", "planning", "planner_thread"].map((kind) => metric(server, `faults_total{kind="${kind}"}`)),
  );
  expect(faults).toEqual([0, 0, 3]);
}, 240_000);
