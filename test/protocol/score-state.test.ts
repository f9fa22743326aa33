import { Decoder, Encoder } from "@colyseus/schema";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { applyScores, RoomState } from "../../shared/protocol/room-state.ts";

const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const count = fc.oneof(fc.nat(2), fc.nat(), fc.constant(2 ** 40 + 1));
const ms = fc.double({ min: 0, max: 1e7, noNaN: true });
const text = fc.string({ unit: "grapheme" });
const yardstick = maybe(fc.record({ status: text, cost: maybe(count), lowerBound: count }));
const stuck = maybe(fc.record({ kind: fc.constant("failed"), why: text, units: fc.array(count), turn: count }));
const lanes = fc.array(fc.record({ lane: text, cost: count, planMs: ms, stuck }), { maxLength: 4 });
const score = fc.record({ by: maybe(text), edited: maybe(fc.constant(true)), atOrder: yardstick, lanes });
const settings = fc.record({ sight: maybe(fc.nat()), saboteur: maybe(fc.record({ budget: fc.nat() })) });

/** Without the keys whose values are undefined. */
const plain = (value, replacer?) => JSON.parse(JSON.stringify(value, replacer));
const twoDecimals = (_, value) => (typeof value === "number" ? Math.round(value * 100) / 100 : value);

function openRoom() {
  const state = new RoomState();
  const encoder = new Encoder(state);
  const clients: Decoder<RoomState>[] = [];
  return {
    join() {
      clients.push(new Decoder(new RoomState()));
      clients.at(-1).decode(encoder.encodeAll());
    },
    send(update) {
      applyScores(state, update);
      const patch = encoder.encode().slice();
      encoder.discardChanges();
      for (const client of clients) client.decode(patch);
      return { bytes: patch.length, seen: clients.map((client) => client.state.toJSON()) };
    },
  };
}

it("early and late joiners see each score as it was sent, the present one to two decimals", async () => {
  const update = fc.tuple(
    fc.record({ score, settings, earlier: fc.constant([]) }),
    fc.dictionary(fc.constantFrom("1", "2"), score),
  );
  await fc.assert(
    fc.property(fc.array(update, { maxLength: 6 }), (updates) => {
      const room = openRoom();
      room.send({});
      for (const [scoreboard, past] of updates) {
        room.join();
        for (const seen of room.send({ scoreboard, past: new Map(Object.entries(past)) }).seen) {
          expect([seen.scoreboard, seen.past]).toStrictEqual([plain(scoreboard, twoDecimals), plain(past)]);
        }
      }
    }),
  );
});

it("a patch holds only the values that changed", () => {
  const room = openRoom();
  const scoreOf = (cost) => ({
    lanes: [{ lane: "live", cost, planMs: 1.5, stuck: { why: "a".repeat(99), units: [1, 2] } }],
  });
  const send = (cost, past) =>
    room.send({ scoreboard: { score: scoreOf(cost), earlier: [] }, past: new Map([["1", past]]) }).bytes;
  send(1, scoreOf(7));
  expect([send(1, undefined), send(2, undefined)]).toEqual([0, 4]);
});

it("text that is cut inside a character does not garble the patch", () => {
  const room = openRoom();
  room.send({});
  room.join();
  const { seen } = room.send({ scoreboard: { score: { cause: "a\ud83d", turns: 3, lanes: [] }, earlier: [] } });
  expect(seen[0].scoreboard.score).toEqual({ cause: "a\ufffd", turns: 3, lanes: [] });
});
