// Whether one room can hold up another. A small room ticks every 10 ms while a second, paused one does the heaviest
// things that the limits allow, so every late tick is the small room's.
import { setTimeout as sleep } from "node:timers/promises";
import type { Connection, NewRoom, Point } from "../../client/connect.ts";
import type { Row } from "../../shared/formats/csv.ts";
import { generateMap } from "../../shared/scenes/maps.ts";
import { scatterUnits } from "../../shared/scenes/placement.ts";
import { LANE_NAMES } from "../../shared/strategies/built-in.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { Random } from "../../shared/world/random.ts";
import type { Bench } from "../bench.ts";
import { floorPoint, orderAll, quantile, type Rig, rounded, withServer } from "./rig.ts";

/** Long enough for the save that follows a change. */
const SETTLE_MS = 1500;
const SETTINGS = { MUSTER_IDLE_SECONDS: "0.1", MUSTER_MESSAGES_PER_SECOND: "100000" };

interface Stage extends Pick<Bench, "seed"> {
  rig: Rig;
  measure<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
  create(name: string, room: NewRoom): Promise<Connection>;
}

export async function stalls({ quick, seed }: Bench): Promise<Row[]> {
  const rows: Row[] = [];
  for (const play of quick ? [crowd] : [crowd, largestSmallRoom, largestMap, longQueues]) {
    await withServer(async (rig) => {
      await rig.connect({ create: { map: ["..."], turnMs: 10 } });
      await sleep(SETTLE_MS);
      const measure: Stage["measure"] = async (name, work) => {
        await rig.report();
        const began = performance.now();
        const result = await work();
        const seconds = rounded((performance.now() - began) / 1000, 2);
        await sleep(SETTLE_MS);
        const { latenessMs, faults } = await rig.report();
        if (faults > 0) throw new Error(`the server met ${faults} faults in "${name}"`);
        rows.push({ case: name, "takes, s": seconds, "other room's latest tick, ms": quantile(latenessMs, 1) });
        return result;
      };
      const create: Stage["create"] = (name, room) =>
        measure(name, () => rig.connect({ create: { ...room, paused: true } }));
      await play({ rig, seed, measure, create });
    }, SETTINGS);
  }
  return rows;
}

const open = (side: number): string[] => Array(side).fill(".".repeat(side));
const block = (count: number, width: number, from = 0): Point[] =>
  Array.from({ length: count }, (_, at) => [from + (at % width), from + Math.floor(at / width)]);

async function crowd({ create, measure }: Stage): Promise<void> {
  const units = block(7500, 300).map((start) => ({ start, goal: [150, 150] as Point, then: [] }));
  const room = await create("create 7,500 units with one goal, 300×300", { map: open(300), units });
  const spawned = await measure("spawn 2,500 on claimed cells", () => room.spawn({ cells: block(2500, 50, 125) }));
  await measure("stop them", () => room.stop({ units: spawned }));
  await measure("turn deliveries on for all 10,000", () => room.setDeliveries(true));
}

/** The most that is played on the main thread, with its recording filled to the brim. */
async function largestSmallRoom({ rig, seed, create, measure }: Stage): Promise<void> {
  const units = block(512, 23).map((start) => ({ start }));
  const busy = await create("create 512 packed units, 32×32, all lanes", {
    map: open(32),
    units,
    lanes: [...LANE_NAMES],
  });
  await measure("turn deliveries on", () => busy.setDeliveries(true));
  await busy.load({ map: ["."], paused: true });
  let room = await create("create 512 packed units, 362×362, all lanes", {
    map: open(362),
    units,
    lanes: [...LANE_NAMES],
  });
  const random = new Random(seed);
  await measure("600 commands at once", () =>
    Promise.all(
      Array.from({ length: 200 }, (_, unit) => [
        room.stop({ units: [unit] }),
        room.editWalls({ add: [floorPoint(room, random)] }),
        room.step(),
      ]).flat(),
    ),
  );
  const guests = await measure("99 join at once", () => joinAll(rig, room, 99));
  await measure("all ask for its recording", () => Promise.allSettled(guests.map((guest) => guest.recording())));
  await Promise.all(guests.map((guest) => guest.leave()));
  room = await wake(rig, room, measure);
  await room.editWalls({ remove: block(2500, 50, 30) });
  await measure("spawn 2,500, which moves it to a thread", () => room.spawn({ cells: block(2500, 50, 30) }));
}

async function largestMap({ rig, seed, create, measure }: Stage): Promise<void> {
  const map = generateMap("random", { width: LIMITS.side, height: LIMITS.side, seed });
  const units = scatterUnits(map, LIMITS.units, { seed, furtherGoals: 16 });
  const events = [{ turn: 1, remove: block(LIMITS.editedCells - 1, LIMITS.side) }];
  const setup = { map, units, events, lanes: [...LANE_NAMES] };
  const room = await create("create 10,000 units, 2,048×2,048, all lanes", setup);
  await measure("a turn that edits a million cells", () => room.step());
  await measure("edit 65,536 cells", () => room.editWalls({ add: block(65_536, 256) }));
  // More would keep this process too busy to send their heartbeats.
  const guests = await measure("30 join at once", () => joinAll(rig, room, 30));
  await measure("reset before all of them", () => room.reset());
  await Promise.all(guests.map((guest) => guest.leave()));
  await measure("an order to all, and a load that ends it", () =>
    Promise.all([orderAll(room, new Random(seed)), room.load({ ...setup, deliveries: true, paused: true })]),
  );
  await wake(rig, room, measure);
}

async function longQueues({ rig, seed, create, measure }: Stage): Promise<void> {
  const map = open(500);
  const room = await create("create 10,000 units with 300 goals each", {
    map,
    units: scatterUnits(map, LIMITS.units, { seed, furtherGoals: 300 }),
  });
  await room.step();
  const recording = await measure("download its recording", () => room.recording());
  const size = `${rounded(recording.length / 2 ** 20, 0)} MB`;
  await measure(`load that recording, ${size}`, () => room.load({ recording, paused: true }));
  await wake(rig, room, measure);
  await create("create a room from it", { recording });
  await measure("a request of 30 MB that is refused", () =>
    rig.connect({ create: { map: Array(10_000_000).fill([]) } }).catch(({ code }) => {
      if (code !== 400) throw new Error(`the request was refused with ${code}`);
    }),
  );
}

function joinAll(rig: Rig, { roomId }: Connection, count: number): Promise<Connection[]> {
  return Promise.all(Array.from({ length: count }, () => rig.connect({ roomId, watch: { routes: ["live"] } })));
}

async function wake(rig: Rig, room: Connection, measure: Stage["measure"]): Promise<Connection> {
  await measure("put it to sleep", async () => {
    const rooms = await rig.rooms();
    await room.disconnect();
    while ((await rig.rooms()) === rooms) await sleep(200);
  });
  return measure("wake it", () => rig.connect({ roomId: room.roomId, seat: room.seat }));
}
