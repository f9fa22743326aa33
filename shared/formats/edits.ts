// A file of wall edits. Each line is a turn, "add" or "remove", and one or more cells: `12 add 4,2 4,3`.
import { Grid, type Point } from "../world/grid.ts";
import { InputError } from "../world/input-error.ts";
import { LIMITS } from "../world/limits.ts";
import { quoted } from "../world/quoted.ts";
import { fileNameIn, type ReadOptions, readLines, wholeNumber } from "./lines.ts";

/** The walls that change before the moves from `turn` to `turn + 1`. Removals apply first. */
export interface WallEvent {
  turn: number;
  add?: Point[];
  remove?: Point[];
}

/** Anything else separates words, so a spreadsheet's `12,add,4,2` and a typed `12 add (4, 2)` read alike. */
const WORD = /[^\s,;()[\]"]+/g;

/** A comment, but not a spreadsheet's `#N/A` or `#REF!`, which must not hide its row. */
const COMMENT = /#(?!N\/A|[A-Z/0]{3,6}[!?])/;
const HEADER = /^\W*turn\W+action\W+x\W+y\W*$/i;

/** Reads a file of edits into one event for each turn that it names, in order of turn. */
export function readEdits(text: string, map: readonly string[], options: ReadOptions = {}): WallEvent[] {
  const grid = Grid.fromRows(map);
  const events = new Map<number, Required<WallEvent>>();
  let cells = 0;
  readLines(text, fileNameIn(options, "edits"), (line) => {
    const words = line.split(COMMENT, 1)[0].matchAll(WORD);
    const nextWord = (): string | undefined => words.next().value?.[0];
    const first = nextWord();
    if (first === undefined || HEADER.test(line)) return;
    const action = nextWord()?.toLowerCase();
    let x = nextWord();
    if ((action !== "add" && action !== "remove") || x === undefined) {
      throw new InputError(`expected a turn, "add" or "remove", and cells, as in "12 add 4,2"; found ${quoted(line)}`);
    }
    const turn = wholeNumber(first, "the turn");
    const event = events.getOrInsert(turn, { turn, add: [], remove: [] });
    for (; x !== undefined; x = nextWord()) {
      const y = nextWord();
      if (y === undefined) throw new InputError(`the last cell has an x of ${quoted(x)} but no y`);
      if (++cells > LIMITS.editedCells) throw new InputError(`too many cells; the limit is ${LIMITS.editedCells}`);
      const point: Point = [wholeNumber(x, "a cell's x"), wholeNumber(y, "a cell's y")];
      grid.cellAt(point);
      event[action].push(point);
    }
  });
  return [...events.values()].sort((a, b) => a.turn - b.turn);
}

/** Throws an `InputError` for too many edits, since `readEdits` would refuse the file. */
export function writeEdits(events: readonly WallEvent[]): string {
  const cells = events.reduce((sum, { add = [], remove = [] }) => sum + add.length + remove.length, 0);
  if (cells > LIMITS.editedCells)
    throw new InputError(`the edits have ${cells} cells; the limit is ${LIMITS.editedCells}`);
  const lines = events.flatMap((event) =>
    (["remove", "add"] as const).flatMap((action) =>
      event[action]?.length ? `${event.turn} ${action} ${event[action].join(" ")}\n` : [],
    ),
  );
  return `# turn, add or remove, cells as x,y\n${lines.join("")}`;
}
