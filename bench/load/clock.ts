// Whether the clock keeps time: in one large room, and in a hundred small ones.
import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "../../client/connect.ts";
import type { Row } from "../../shared/formats/csv.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import type { LaneName } from "../../shared/strategies/built-in.ts";
import { Random } from "../../shared/world/random.ts";
import type { Bench } from "../bench.ts";
import { movers, orderAll, quantile, rounded, smallRoom, until, wallDropper, withServer } from "./rig.ts";
import type { Report } from "./server.ts";

const TURN_MS = 200;
const COMMAND_MS = 5000;

export function largeRoom({ quick, seed }: Bench, lanes: LaneName[], units = 2000, side = 256): Promise<Row> {
  return withServer(async (rig) => {
    const map = generateMap("random", { width: side, height: side, seed });
    const create = { map, units: scatterUnits(map, units, { seed }), lanes, turnMs: 100 };
    const room = await rig.connect({ create, watch: { routes: ["live"] } });
    await until(room, () => movers(room.lanes[0]) > 0, 120_000);
    const moving: number[] = [];
    room.onTurn(() => moving.push(movers(room.lanes[0])));
    const dropWall = wallDropper(room, new Random(seed));
    await rig.report();
    for (let second = 0; second < (quick ? 3 : 12); second++) await Promise.all([dropWall(), sleep(1037)]);
    const figures = clockFigures(await rig.report());
    const held = room.score.lanes[0].held;
    return {
      units,
      map: `${side}×${side}`,
      lanes: lanes.length,
      moving: quantile(moving, 0.5),
      "turns held": held,
      ...figures,
    };
  });
}

export function manyRooms({ quick, seed }: Bench, count = quick ? 10 : 100): Promise<Row> {
  return withServer(async (rig) => {
    const hosts: Connection[] = [];
    for (let room = 0; room < count; room++) {
      const host = await rig.connect({ create: smallRoom(seed + room), watch: { routes: ["live"] } });
      await Promise.all([1, 2, 3].map(() => rig.connect({ roomId: host.roomId })));
      hosts.push(host);
    }
    const waits: number[] = [];
    const commands = quick ? 1 : 6;
    await rig.report();
    await Promise.all(
      hosts.map(async (room, index) => {
        const random = new Random(seed + index);
        const dropWall = wallDropper(room, random);
        await sleep(random.float() * COMMAND_MS);
        for (let command = 0; command < commands; command++) {
          const play = command % 2 === 0 ? timeFirstMove(room, random, waits) : dropWall();
          await Promise.all([play, command + 1 < commands && sleep(COMMAND_MS)]);
        }
      }),
    );
    const figures = clockFigures(await rig.report());
    const turns = waits.map((ms) => ms / TURN_MS);
    const toMove = { "order to move, median turns": quantile(turns, 0.5), "p99 turns": quantile(turns, 0.99) };
    return { rooms: count, clients: 4 * count, ...toMove, ...figures };
  });
}

async function timeFirstMove(room: Connection, random: Random, waits: number[]): Promise<void> {
  const began = performance.now();
  if (!(await orderAll(room, random))) return;
  const ordered = room.turn;
  await until(room, () => room.turn > ordered && movers(room.lanes[0]) > 0, COMMAND_MS);
  waits.push(performance.now() - began);
}

function clockFigures({ latenessMs, tickMs, saveMs, mainCpu, processCpu, heldMb, peakMb, faults }: Report): Row {
  if (faults > 0) throw new Error(`the server met ${faults} faults`);
  return {
    "lateness, median ms": quantile(latenessMs, 0.5),
    "p99 ms": quantile(latenessMs, 0.99),
    "tick ms": rounded(tickMs.reduce((sum, ms) => sum + ms, 0) / tickMs.length, 2),
    "save ms": quantile(saveMs, 0.5),
    "main thread, % CPU": rounded(100 * mainCpu, 0),
    "process, % CPU": rounded(100 * processCpu, 0),
    "held MB": rounded(heldMb, 0),
    "peak MB": rounded(peakMb, 0),
  };
}
