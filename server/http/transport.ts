// Colyseus's WebSocket transport, with a `ClientSocket` on every socket.
import type { IncomingMessage, Server } from "node:http";
import { WebSocketTransport } from "@colyseus/ws-transport";
import type { WebSocket } from "ws";
import { UPLOAD_PIECE_BYTES } from "../../shared/protocol/frames.ts";
import { nextPass } from "../next-pass.ts";
import { ClientSocket } from "../room/client-socket.ts";
import type { Services } from "../services.ts";
import { refuseOrigin } from "./origins.ts";

const clientSockets = new WeakMap<object, ClientSocket>();

export function clientSocketOf(socket: object): ClientSocket {
  return clientSockets.get(socket) as ClientSocket;
}

/**
 * Whether a request is for a socket. Any other is answered as if it had asked for no upgrade. Colyseus would refuse
 * another protocol, and throw on a target that is not a path.
 */
export function wantsSocket({ headers, url = "" }: IncomingMessage): boolean {
  return headers.upgrade?.toLowerCase() === "websocket" && url.startsWith("/");
}

export function openTransport(
  server: Server,
  services: Pick<Services, "settings" | "metrics" | "log">,
): WebSocketTransport {
  class Transport extends WebSocketTransport {
    protected override onConnection(...call: Parameters<WebSocketTransport["onConnection"]>): Promise<void> {
      const [socket, request] = call;
      clientSockets.set(socket, new ClientSocket(socket as WebSocket, request.socket, services));
      return super.onConnection(...call);
    }
  }
  return new Transport({
    server,
    // `ClientSocket` has its own heartbeat.
    pingInterval: 0,
    maxPayload: 2 * UPLOAD_PIECE_BYTES,
    async beforeUpgrade({ headers }) {
      await nextPass();
      const reason = refuseOrigin(headers.get("origin"), headers.get("host"), services.settings);
      return reason ? new Response(reason, { status: 403 }) : undefined;
    },
  });
}
