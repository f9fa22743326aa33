import { Counter, Gauge, Histogram, Registry } from "prom-client";

const SECONDS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5];
const OUTCOMES = ["done", "refused", "failed"];
const FAULTS = ["planner_thread", "planning", "room", "save", "unreadable_save", "slow_client"];

/** What `/metrics` reports to Prometheus. */
export class Metrics {
  readonly registry = new Registry();
  readonly tickLateness = this.#histogram("tick_lateness_seconds", "How long after its time a turn began");
  readonly tickDuration = this.#histogram("tick_duration_seconds", "The time to play a turn and send it");
  readonly planning = this.#histogram("planning_seconds", "The planning behind each reply of a planner thread");
  readonly saving = this.#histogram("save_seconds", "The time for which a save holds up its room");
  readonly commands = this.#counter("commands_total", "Commands, by outcome", "outcome", OUTCOMES);
  readonly faults = this.#counter("faults_total", "Faults survived, by kind", "kind", FAULTS);
  readonly sent = new Counter(this.#about("sent_bytes_total", "Bytes sent to clients over WebSockets"));

  constructor() {
    this.gauge("memory_bytes", "The resident memory of the process", process.memoryUsage.rss);
  }

  gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ ...this.#about(name, help), collect: () => gauge.set(read()) });
  }

  #histogram(name: string, help: string): Histogram {
    return new Histogram({ ...this.#about(name, help), buckets: SECONDS });
  }

  /** Each series starts at zero, or Prometheus would miss its first rise. */
  #counter(name: string, help: string, label: string, values: readonly string[]): Counter {
    const counter = new Counter({ ...this.#about(name, help), labelNames: [label] });
    for (const value of values) counter.inc({ [label]: value }, 0);
    return counter;
  }

  #about(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `muster_${name}`, help, registers: [this.registry] };
  }
}
