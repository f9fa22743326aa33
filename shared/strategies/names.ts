// Lanes' names, apart from their strategies, so that reading a recording loads no solver.
import * as v from "valibot";
import { LIMITS } from "../world/limits.ts";

/** The lane that plays another solver's plan. It has no strategy. */
export const IMPORTED = "imported";
/** The lane of a learning environment, which sets its `steps` before each turn. It has no strategy either. */
export const DRIVEN = "driven";

/** A lane's name is a key of plain objects, a word on the command line and a cell of a spreadsheet. */
export const laneName = v.custom<string>(
  (name) => typeof name === "string" && /^[a-z][\w-]*$/i.test(name) && name.length <= LIMITS.laneName && !(name in {}),
  `a name of at most ${LIMITS.laneName} letters, digits, "-" and "_" that begins with a letter`,
);
