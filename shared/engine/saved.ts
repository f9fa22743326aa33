// A simulation as JSON.
import * as v from "valibot";
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { quoted } from "../world/quoted.ts";
import { listOf, oneOf, read, someFields } from "../world/schema.ts";
import { checkState, hasTwice } from "./check-state.ts";
import { COMMANDS, type Command, type CommandName } from "./commands.ts";
import { playerId, type SimulationState, simulationState, unitIds } from "./state.ts";

export const SAVED_FORMAT = "muster-simulation";
export const SAVED_VERSION = 1;

export interface SavedSimulation {
  format: typeof SAVED_FORMAT;
  version: typeof SAVED_VERSION;
  state: SimulationState;
  /** Those that had yet to take effect. */
  commands: Command[];
  /** The units whose last `arrival` has yet to be announced. */
  underWay: number[];
}

const command = someFields({
  name: oneOf(Object.keys(COMMANDS) as CommandName[]),
  payload: v.unknown(),
  by: v.optional(playerId),
});
const saved = someFields({
  state: simulationState,
  commands: listOf(command, "commands", LIMITS.waitingCommands + 1),
  underWay: unitIds,
});

/** Throws an `InputError` that names the first thing wrong. */
export function readSaved(value: unknown): Omit<SavedSimulation, "format" | "version"> {
  const { format, version } = Object(value);
  if (format !== SAVED_FORMAT)
    throw new InputError("this is no saved simulation; expected the object that toJSON gave");
  if (version !== SAVED_VERSION) {
    throw new InputError(
      `the saved simulation has version ${quoted(version)}; this Muster reads version ${SAVED_VERSION}`,
    );
  }
  const { state, commands, underWay } = read(saved, value, "the saved simulation");
  checkState(state);
  if (state.lanes.some(({ troop }) => hasTwice(troop.homes))) throw new InputError("two units share a home");
  if (!underWay.every((unit) => state.lanes[0].troop.cells[unit] >= 0))
    throw new InputError("a unit under way does not exist");
  return { state, commands, underWay };
}
