// The server under load, in a process of its own. Asked by its parent, it reports on the time since it was last asked.
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Histogram } from "prom-client";
import { startServer } from "../../server/start.ts";

export interface Report {
  latenessMs: number[];
  tickMs: number[];
  saveMs: number[];
  /** The share of one core that the main thread used, and that the whole process did. */
  mainCpu: number;
  processCpu: number;
  sentBytes: number;
  faults: number;
  queueDepth: number;
  peakMb: number;
  /** The heaps and buffers of the main thread and the planners. After a full collection only if that was asked for. */
  heldMb: number;
  savedMb: number;
}

const MB = 2 ** 20;
const server = await startServer({ port: 0, host: "127.0.0.1", logLevel: "warn" });
const { metrics, planners, settings } = server.services;
const [lateness, ticks, saves] = [metrics.tickLateness, metrics.tickDuration, metrics.saving].map(tap);
let last = { at: performance.now(), main: process.threadCpuUsage(), all: process.cpuUsage() };

process.on("message", async (collect) => process.send?.(await report(collect === "collect")));
process.on("disconnect", () => server.close().then(() => process.exit()));
process.send?.(server.url);

/** A histogram's buckets are too coarse for a percentile, so this keeps every value. */
function tap(histogram: Histogram): number[] {
  const values: number[] = [];
  histogram.observe = (seconds: unknown) => void values.push(Number(seconds) * 1000);
  return values;
}

async function report(collect: boolean): Promise<Report> {
  const share = ({ user, system }: NodeJS.CpuUsage): number => (user + system) / 1000 / (performance.now() - last.at);
  const [mainCpu, processCpu] = [share(process.threadCpuUsage(last.main)), share(process.cpuUsage(last.all))];
  const samples = { latenessMs: lateness.splice(0), tickMs: ticks.splice(0), saveMs: saves.splice(0) };
  if (collect) globalThis.gc?.();
  const threads = await Promise.all(planners.workers.map((worker) => worker.getHeapStatistics()));
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  const held = threads.reduce((sum, heap) => sum + heap.used_heap_size + heap.external_memory, heapUsed + arrayBuffers);
  const figures = {
    sentBytes: await total("sent_bytes_total"),
    faults: await total("faults_total"),
    queueDepth: await total("planner_queue_depth"),
    peakMb: process.resourceUsage().maxRSS / 1024,
    heldMb: held / MB,
    savedMb: (statSync(join(settings.data, "rooms.sqlite"), { throwIfNoEntry: false })?.size ?? 0) / MB,
  };
  metrics.sent.reset();
  last = { at: performance.now(), main: process.threadCpuUsage(), all: process.cpuUsage() };
  return { ...samples, mainCpu, processCpu, ...figures };
}

async function total(name: string): Promise<number> {
  const metric = await metrics.registry.getSingleMetric(`muster_${name}`)?.get();
  return metric?.values.reduce((sum, { value }) => sum + value, 0) ?? 0;
}
