import { DEFAULT_LANES } from "../shared/strategies/built-in.ts";
import type { Bench } from "./bench.ts";
import { largeRoom, manyRooms } from "./load/clock.ts";
import { longRun, wire } from "./load/growth.ts";
import { orderToPlan } from "./load/orders.ts";
import { stalls } from "./load/stalls.ts";

export const about = "a server under load, from real clients in a second process";

export async function run(bench: Bench): Promise<void> {
  bench.report("Order to plan: 50 units on 64×64", await orderToPlan(bench));
  const large = [await largeRoom(bench, ["live"])];
  if (!bench.quick) large.push(await largeRoom(bench, [...DEFAULT_LANES]));
  bench.report("One large room: 10 turns and an edit a second", large);
  bench.report("Rooms of 4 clients, 50 units and 4 lanes: an order or an edit every 5 s", [await manyRooms(bench)]);
  bench.report("One room beside another. The aim is that no tick is 100 ms late", await stalls(bench));
  bench.report("The wire", await wire(bench));
  bench.report("A room that runs on", await longRun(bench));
}
