import { expect, test } from "vitest";
import { readEdits, writeEdits } from "../../shared/formats/edits.ts";
import { LIMITS } from "../../shared/world/limits.ts";
import { asPeopleSaveIt } from "./saved.ts";

const MAP = ["..@", "..."];
const EVENTS = JSON.parse('[{"turn":3,"add":[[1,0],[1,1]],"remove":[[2,0]]},{"turn":12,"add":[],"remove":[[1,1]]}]');

test.each([
  ...asPeopleSaveIt(writeEdits(EVENTS)),
  ["from a spreadsheet", 'Turn;Action;X;Y\n3;Add;1;0\n3;"add";1;1\n;;;\n3;REMOVE;2;0\n12.0;remove;1;1'],
  ["as typed, in any order", "12 remove (1, 1) # the gate\n3 add (1, 0) (1, 1)\n3 remove [2, 0]"],
])("a file of edits reads the same %s", (_, text) => expect(readEdits(text, MAP)).toEqual(EVENTS));

test.each([
  ["3 add 1,0\n4 shut 1,1", 'e:2: expected a turn, "add" or "remove", and cells'],
  ["3 add", 'e:1: expected a turn, "add" or "remove", and cells'],
  ["turn 3 add 1,0", 'e:1: expected a turn, "add" or "remove", and cells'],
  ["#N/A,add,1,0", 'e:1: the turn is "#N/A"'],
  ["turn,action,y,x\n3,add,0,1", 'e:1: expected a turn, "add" or "remove", and cells'],
  ["-3 add 1,0", 'e:1: the turn is "-3"'],
  ["3 add 1,0 2", 'e:1: the last cell has an x of "2" but no y'],
  ["3 add 0,2", "e:1: the cell (0, 2) is outside the 3×2 map"],
])("a broken file of edits is refused with its line and cause: %#", (text, message) => {
  expect(() => readEdits(text, MAP, { file: "e" })).toThrow(message);
});

test("no edits read back as none, and too many to read back are not written", () => {
  expect(readEdits(writeEdits([{ turn: 1, add: [] }]), MAP)).toEqual([]);
  const add = Array(LIMITS.editedCells + 1).fill([0, 0]);
  expect(() => writeEdits([{ turn: 1, add }])).toThrow("the edits have 1000001 cells; the limit is 1000000");
});
