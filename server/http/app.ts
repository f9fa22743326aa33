// The server's HTTP side: the page, matchmaking, the lobby, health and metrics.
import compression from "compression";
import express, { type ErrorRequestHandler, type Express, type Request, type RequestHandler } from "express";
import { rateLimit } from "express-rate-limit";
import { type RefusalBody, ROOM_NAME, type ServerInfo } from "../../shared/protocol/commands.ts";
import { InputError } from "../../shared/world/input-error.ts";
import type { RoomManager } from "../room/room-manager.ts";
import type { Services } from "../services.ts";
import type { ServerSettings } from "../settings.ts";
import { JOINS_PER_CREATION } from "../tuning.ts";
import { Upload } from "../upload.ts";
import { HttpError } from "./http-error.ts";
import { isLoopback } from "./network.ts";
import { refuseOrigin } from "./origins.ts";

export interface AppContext {
  services: Services;
  roomManager: RoomManager;
  info: ServerInfo;
  isClosing(): boolean;
}

export function createApp({ services, roomManager, info, isClosing }: AppContext): Express {
  const { settings, metrics } = services;
  const app = express().disable("x-powered-by").set("trust proxy", settings.proxies);
  app.use(securityHeaders(settings));
  app.use((_, __, next) => next(isClosing() ? new HttpError(503, "the server is shutting down") : undefined));
  app.get("/healthz", (_, response) => response.json({ status: "ok" }));
  app.get("/metrics", async (_, response) => {
    response.type(metrics.registry.contentType).send(await metrics.registry.metrics());
  });

  app.use(["/api", "/matchmake"], allowOrigins(settings));
  app.get("/api/rooms", async (_, response) => response.json(await roomManager.list()));
  app.get("/api/info", ({ hostname = "", socket }, response) => {
    const local = isLoopback(hostname) && isLoopback(socket.remoteAddress ?? "");
    response.json({ ...info, networkUrls: local ? info.networkUrls : [] });
  });
  // These two answer with a seat reservation for Colyseus's SDK.
  app.post(
    `/matchmake/create/${ROOM_NAME}`,
    rateLimiter(settings.roomsPerMinute, "too many new rooms from your address; try again in a minute"),
    async (request, response) => response.json(await roomManager.create(await readBody(request, settings))),
  );
  app.post(
    "/matchmake/joinById/:roomId",
    rateLimiter(
      JOINS_PER_CREATION * settings.roomsPerMinute,
      "too many joins from your address; try again in a minute",
    ),
    express.json({ limit: "4kb" }),
    async ({ params, body }, response) => response.json(await roomManager.join(String(params.roomId), body)),
  );

  app.use(compression(), servePage(settings.page));
  app.get("/", (_, response) => response.status(503).type("text").send('The page is not built. Run "npm run build".'));
  app.use((_, __, next) => next(new HttpError(404, "there is nothing at this address")));
  return app.use(errorHandler(services));
}

function securityHeaders({ redisUrl }: ServerSettings): RequestHandler {
  const policy = [
    "default-src 'self'",
    "img-src 'self' data: blob:",
    // In a cluster, a room's socket goes to whichever process runs it.
    `connect-src 'self'${redisUrl ? " ws: wss:" : ""}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  const headers = {
    "Content-Security-Policy": policy.join("; "),
    "X-Content-Type-Options": "nosniff",
    // A private room's link is its key.
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
  };
  return (_, response, next) => {
    response.set(headers);
    next();
  };
}

function allowOrigins(settings: ServerSettings): RequestHandler {
  return ({ headers: { origin, host }, method }, response, next) => {
    const reason = refuseOrigin(origin, host, settings);
    if (reason) throw new HttpError(403, reason, { final: true });
    if (origin) {
      response.vary("Origin").set({
        "Access-Control-Allow-Origin": origin,
        "Access-Control-Allow-Headers": "Content-Type",
        "Access-Control-Allow-Credentials": "true",
      });
    }
    if (method === "OPTIONS") response.sendStatus(204);
    else next();
  };
}

function rateLimiter(limit: number, error: string): RequestHandler {
  return rateLimit({ windowMs: 60_000, limit, message: { error }, validate: false });
}

function servePage(folder: string): RequestHandler {
  return express.static(folder, {
    cacheControl: false,
    setHeaders(response, path) {
      // Vite names these files by their contents.
      if (/[\\/]assets[\\/][^\\/]+$/.test(path)) response.setHeader("Cache-Control", "max-age=31536000, immutable");
    },
  });
}

/** Refuses as soon as the body passes its limit. The rest is read and dropped, so that the client gets to hear why. */
function readBody(request: Request, settings: ServerSettings): Promise<Uint8Array[]> {
  const upload = new Upload(settings);
  return new Promise((resolve, reject) => {
    request.on("data", (chunk: Buffer) => {
      upload.add(chunk);
      if (upload.error) reject(upload.error);
    });
    request.on("end", () => upload.error ?? resolve(upload.finish()));
    request.on("error", () => reject(new HttpError(400, "the request was cut short")));
  });
}

function errorHandler({ log }: Services): ErrorRequestHandler {
  return (error, _, response, __) => {
    const status: number =
      error instanceof HttpError ? error.code : error instanceof InputError ? 400 : (error.status ?? 500);
    if (status === 500) log.error({ err: error }, "a request failed");
    const reason = status === 500 ? "the server failed on this request" : error.message;
    response.status(status).json({ error: reason, final: error.final || undefined } satisfies RefusalBody);
  };
}
