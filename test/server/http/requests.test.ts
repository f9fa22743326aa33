import { once } from "node:events";
import { connect } from "node:net";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { drawnRoom, spawnServer, tempFolder } from "../../support/servers.ts";

const HANDSHAKE = ["Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ=="];
const upgradeTo = (protocol: string) => ["Connection: Upgrade", `Upgrade: ${protocol}`];

/** Sends a request as it is written, and resolves with the first line of the answer. */
async function send(port: number, lines: string[], body = "") {
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  socket.write(`${lines.join("\r\n")}\r\n\r\n${body}`, "latin1");
  const closed = new Promise((resolve) => socket.on("close", () => resolve([""])));
  const [answer] = await Promise.race([once(socket, "data").catch(() => [""]), closed]);
  socket.destroy();
  return String(answer).split("\r\n")[0];
}

it("no request ends the process, and an upgrade to another protocol is ignored", async () => {
  const server = await spawnServer({ MUSTER_DATA: tempFolder() });
  const { port } = server;
  const host = await drawnRoom(server, ["a.A"]);
  expect(await send(port, ["GET *:x HTTP/1.1", "Host: a", ...upgradeTo("websocket"), ...HANDSHAKE])).toMatch(/ 4\d\d /);
  expect(await send(port, ["GET /healthz HTTP/1.1", "Host: a", ...upgradeTo("h2c")])).toBe("HTTP/1.1 200 OK");
  const body = JSON.stringify({ seat: "a-secret-of-16-characters" });
  const post = [`POST /matchmake/joinById/${host.roomId} HTTP/1.1`, "Host: a", `Content-Length: ${body.length}`];
  expect(await send(port, [...post, "Content-Type: application/json", ...upgradeTo("h2c")], body)).toMatch("200");

  const targets = [
    "*",
    "*:x",
    "//",
    "//[",
    "/\\",
    "/%",
    "/%zz/%",
    "http://[",
    "http://a:x/",
    "a:b",
    "/\xff",
    "/#",
    "/?",
  ];
  const routes = [
    "/",
    "/api/info",
    "/matchmake/create/muster",
    "/matchmake/joinById/%",
    "/a/constructor",
    "/a/__proto__?sessionId=a",
  ];
  const headers = [
    "Host: [",
    "Host: a:x",
    "Origin: \xff",
    "Origin: null",
    "Cookie: \x80",
    "Set-Cookie: a",
    "Range: bytes=9-0",
  ];
  const more = [
    "Authorization: Bearer",
    "X-Forwarded-For: ,",
    "Expect: x",
    "Sec-WebSocket-Protocol: ,",
    "Content-Encoding: x",
  ];
  const requests = fc.tuple(
    fc.constantFrom("GET", "GET", "GET", "POST", "CONNECT", "OPTIONS", "HEAD"),
    fc.constantFrom(...targets, ...routes),
    fc.subarray(["Host: localhost"]),
    fc.constantFrom([], upgradeTo("websocket"), [...upgradeTo("websocket"), ...HANDSHAKE], upgradeTo("h2c")),
    fc.subarray([...headers, ...more], { maxLength: 2 }),
  );
  for (const [method, target, ...lines] of await fc.sample(requests, 600))
    expect(await send(port, [`${method} ${target} HTTP/1.1`, ...lines.flat()])).not.toMatch(" 500 ");
  await host.step();
  expect([server.child.exitCode, server.log()]).toEqual([null, expect.not.stringContaining('"error"')]);
});
