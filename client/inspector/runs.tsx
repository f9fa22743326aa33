// The figures of each run so far, to compare.
import type { VNode } from "preact";
import type { Settings } from "../../shared/solvers/od/options.ts";
import { Section } from "../panels/controls.tsx";
import type { Stats } from "./inspection.ts";
import { FIRST_SETTINGS, isSame, type Session } from "./session.ts";
import { SWITCHES } from "./switches.tsx";

const COUNT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const TIME = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });

export function Runs({ session }: { session: Session }): VNode {
  return (
    <Section title="Runs">
      <table class="inspector-runs">
        <thead>
          <tr>
            <th title="How the run differs from the first">Change</th>
            <th title="Children made, pruned ones included">Nodes</th>
            <th title="Nodes expanded">Expanded</th>
            <th title="The most nodes that the open list held">Open peak</th>
            <th title="Milliseconds in this browser, without the trace">Time, ms</th>
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {session.runs.value.map(({ settings, stats }) => (
            <tr key={changesIn(settings)} aria-current={isSame(settings, session.settings.value)}>
              <th scope="row">
                <button type="button" onClick={() => session.run(settings)}>
                  {changesIn(settings)}
                </button>
              </th>
              <td>{COUNT.format(stats.generated)}</td>
              <td>{COUNT.format(stats.expansions)}</td>
              <td>{COUNT.format(stats.openPeak)}</td>
              <td>{TIME.format(stats.ms)}</td>
              <Cost stats={stats} />
            </tr>
          ))}
        </tbody>
      </table>
      {session.runs.value.length < 2 && <p class="note">Switch an idea to add a run, and see what it is worth.</p>}
    </Section>
  );
}

function Cost({ stats: { status, cost, lowerBound } }: { stats: Stats }): VNode {
  const [figure, verdict] = {
    optimal: [cost, "optimal"],
    feasible: [cost, "unproven"],
    timeout: [`≥ ${lowerBound}`, "gave up"],
    unsolvable: ["–", "no plan"],
  }[status];
  return (
    <td>
      {figure} <small>{verdict}</small>
    </td>
  );
}

function changesIn(settings: Settings): string {
  const changed = SWITCHES.filter(({ key }) => settings[key] !== FIRST_SETTINGS[key]);
  return (
    changed.map(({ key, choices }) => choices.find(([value]) => value === settings[key])?.[2]).join(", ") || "none"
  );
}
