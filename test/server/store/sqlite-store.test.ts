import { readdirSync, readFileSync, renameSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect, it, onTestFinished, vi } from "vitest";
import { spectatorIdOf } from "../../../server/room-ids.ts";
import { Database } from "../../../server/store/sqlite-database.ts";
import { SqliteStore } from "../../../server/store/sqlite-store.ts";
import { tempFolder } from "../../support/servers.ts";

const DAY_MS = 86_400_000;
const saveOf = (text: string) => ({ whole: true, put: { head: new TextEncoder().encode(text) }, drop: [] });
const SAVE = saveOf('{"title":"Küche 🙂"}');
const CLAIMED = { outcome: "claimed", roomId: "room", parts: SAVE.put };

function open(folder: string) {
  const log = { error: vi.fn() };
  const store = new SqliteStore(folder, 30 * DAY_MS, log);
  onTestFinished(() => store.close());
  return Object.assign(store, { log });
}

async function folderWithRoom(save = SAVE) {
  const folder = tempFolder();
  const store = open(folder);
  await store.write("room", save);
  await store.close();
  return { folder, file: join(folder, "rooms.sqlite") };
}

function travel(days: number) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * DAY_MS });
  onTestFinished(() => void vi.useRealTimers());
}

it("either of a room's links finds its save", async () => {
  const store = open((await folderWithRoom()).folder);
  expect([await store.claim("room"), await store.claim(spectatorIdOf("room"))]).toEqual([CLAIMED, CLAIMED]);
  expect(await store.claim(spectatorIdOf("another"))).toEqual({ outcome: "missing" });
});

it.each([
  ["is no database", (file) => writeFileSync(file, "not a database ".repeat(100)), "are damaged"],
  ["has lost its second half", (file) => truncateSync(file, 8192), "are damaged"],
  ["has lost its last bytes", (file) => truncateSync(file, statSync(file).size - 100), "are damaged"],
  ["has lost everything", (file) => truncateSync(file, 0), "are damaged"],
  [
    "is from a newer Muster",
    (file) => {
      using database = new DatabaseSync(file);
      database.exec("PRAGMA user_version = 2");
    },
    "are from a newer Muster",
  ],
])("a file that %s is reported and left untouched, and new rooms are saved beside it", async (_, spoil, reason) => {
  const { folder, file } = await folderWithRoom();
  spoil(file);
  const before = readFileSync(file);
  const store = open(folder);
  expect(await store.claim("room")).toEqual({ outcome: "unreadable", reason: `the server's saves ${reason}` });
  expect(store.log.error).toHaveBeenCalledWith({ reason: expect.stringContaining(file) }, expect.any(String));
  await store.write("new", SAVE);
  await store.close();
  expect(await open(folder).claim("new")).toMatchObject({ parts: SAVE.put });
  expect(readFileSync(file).equals(before)).toBe(true);
});

it("a save with a page of zeros in it is reported as damaged", async () => {
  const { folder, file } = await folderWithRoom(saveOf("x".repeat(100_000)));
  writeFileSync(file, readFileSync(file).fill(0, 65_536, 69_632));
  expect(await open(folder).claim("room")).toMatchObject({ outcome: "unreadable" });
});

it("once a write meets damage, rooms are saved beside that file, and its intact ones still open", async () => {
  const { folder, file } = await folderWithRoom();
  const filling = open(folder);
  await filling.write("lost", saveOf("x".repeat(100_000)));
  await filling.close();
  // The second page maps the others to their owners, and only writes need it.
  writeFileSync(file, readFileSync(file).fill(0, 4096, 8192));
  const store = open(folder);
  expect([await store.write("lost", SAVE), await store.write("lost", SAVE)]).toEqual(["missing", "saved"]);
  expect(await store.claim("room")).toEqual(CLAIMED);
  const newer = saveOf("newer");
  expect([await store.write("room", { ...newer, whole: false }), await store.write("room", newer)]).toEqual([
    "missing",
    "saved",
  ]);
  await store.close();
  const later = open(folder);
  expect([await later.claim("room"), await later.claim("lost")]).toMatchObject([
    { parts: newer.put },
    { parts: SAVE.put },
  ]);
});

it("rooms that were saved beside a damaged file still open once that file has been restored", async () => {
  const { folder, file } = await folderWithRoom();
  renameSync(file, `${file}.backup`);
  writeFileSync(file, "");
  const meanwhile = open(folder);
  await meanwhile.write("new", SAVE);
  await meanwhile.close();
  renameSync(`${file}.backup`, file);
  const store = open(folder);
  expect([(await store.claim("room")).outcome, (await store.claim("new")).outcome]).toEqual(["claimed", "claimed"]);
});

it("a room is deleted, with its lock file, once its last save is too old", async () => {
  const { folder } = await folderWithRoom();
  travel(29);
  await open(folder).close();
  expect(readdirSync(join(folder, "locks"))).toHaveLength(2);
  travel(2);
  const store = open(folder);
  expect(readdirSync(join(folder, "locks"))).toEqual(["folder"]);
  expect(await store.claim("room")).toEqual({ outcome: "missing" });
  expect(await store.write("room", { ...SAVE, whole: false })).toBe("missing");
});

it("a room that another server runs from the same folder is neither opened nor overwritten, however long it rests", async () => {
  const { folder } = await folderWithRoom();
  const [first, second] = [open(folder), open(folder)];
  expect(await first.claim("room")).toEqual(CLAIMED);
  travel(10);
  expect([await second.claim("room"), await second.write("room", SAVE)]).toEqual([{ outcome: "held" }, "taken"]);
  expect([await first.renew(["room"]), await second.renew(["room"])]).toEqual([
    new Map(),
    new Map([["room", "taken"]]),
  ]);
  await first.release("room");
  expect(await second.claim("room")).toEqual(CLAIMED);
});

it("a server does not overwrite a save that is newer than the one that it opened", async () => {
  const { folder, file } = await folderWithRoom();
  const store = open(folder);
  await store.claim("room");
  using other = new Database(file);
  other.write("room", saveOf("newer"));
  expect(await store.write("room", SAVE)).toBe("taken");
});

it("a file that cannot be written is read with what a crash left in its log", () => {
  const [file, copy] = [tempFolder(), tempFolder()].map((folder) => join(folder, "rooms.sqlite"));
  Database.create(file);
  using running = new Database(file);
  running.write("room", SAVE);
  for (const suffix of ["", "-wal"]) writeFileSync(copy + suffix, readFileSync(file + suffix));
  using readOnly = new Database(copy, { readOnly: true });
  expect(readOnly.read("room")).toEqual(SAVE.put);
  expect(readdirSync(join(copy, ".."))).toEqual(["rooms.sqlite", "rooms.sqlite-wal"]);
});
