import type { LaneChoice } from "../../shared/protocol/commands.ts";
import { LANES } from "../../shared/strategies/built-in.ts";
import type { ProgramCommands } from "../programs/program.ts";

/** The lanes that a host may switch on. Players are not told where the server's own strategies come from. */
export function laneChoices(programs: ProgramCommands): LaneChoice[] {
  return [
    ...Object.entries(LANES).map(([name, { summary, stepwise }]) => ({ name, summary, stepwise })),
    ...Object.keys(programs).map((name) => ({
      name,
      summary: "A strategy that this server was started with",
      stepwise: true,
    })),
  ];
}
