// Puts a server together. Colyseus's matchmaker is global, so a process runs one server at a time.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { format } from "node:util";
import { setFlagsFromString } from "node:v8";
import { matchMaker } from "@colyseus/core";
import { setLogger } from "@colyseus/core/Logger";
import { destination, type Logger, pino } from "pino";
import { InputError } from "../shared/world/input-error.ts";
import { joinCluster } from "./cluster.ts";
import { GameThreads } from "./game/game-threads.ts";
import { createApp } from "./http/app.ts";
import { hostAndPort, isLoopback, isWildcard, networkAddresses } from "./http/network.ts";
import { openTransport, wantsSocket } from "./http/transport.ts";
import { Metrics } from "./metrics.ts";
import { nextPass } from "./next-pass.ts";
import { PlannerPool } from "./planner/pool.ts";
import type { ProgramCommands } from "./programs/program.ts";
import { RoomManager } from "./room/room-manager.ts";
import type { Services } from "./services.ts";
import { readSettings, type ServerSettings } from "./settings.ts";
import { LEAVE_CLUSTER_MS } from "./tuning.ts";

export interface RunningServer {
  url: string;
  port: number;
  /** Whether only this machine can reach it. */
  loopback: boolean;
  /** Where the local network reaches it, or would if it were not on loopback. */
  networkUrls: string[];
  services: Services;
  roomManager: RoomManager;
  /** Saves every room, and ends. Resolves with the number of rooms that could not be saved. It may be called again. */
  close(): Promise<number>;
}

/** Throws an `InputError` if a setting is wrong or the port cannot be had. */
export async function startServer(
  options: Partial<ServerSettings> = {},
  programs: ProgramCommands = {},
): Promise<RunningServer> {
  const settings = readSettings(options);
  // By default, V8 collects young objects seldom, in pauses long enough to make a turn late.
  setFlagsFromString("--minor-gc-task-trigger=20");
  const log = createLog(settings);
  const metrics = new Metrics();
  const http = createServer({ shouldUpgradeCallback: wantsSocket });
  const transport = openTransport(http, { settings, metrics, log });
  const app = Promise.withResolvers<ReturnType<typeof createApp>>();
  http.on("request", async (request, response) => {
    const [handle] = await Promise.all([app.promise, nextPass()]);
    handle(request, response);
  });
  const { address, port } = await listen(http, settings);
  const loopback = isLoopback(address);
  const reachable = loopback || isWildcard(address) ? networkAddresses() : [address];
  const networkUrls = reachable.map((host) => `http://${hostAndPort(host, port)}`);
  const named = isWildcard(address) || address === "127.0.0.1" || address === "::1" ? "localhost" : address;
  const url = `http://${hostAndPort(named, port)}`;

  const planners = new PlannerPool(settings.threads, log, metrics, programs);
  const games = new GameThreads(Object.keys(programs));
  // Colyseus leaves some calls to Redis unawaited, and a lost one must not end every room.
  const logRejection = (error: unknown): void => log.error({ err: error }, "a promise failed unheeded");
  const stop = async (): Promise<void> => {
    transport.shutdown();
    http.closeAllConnections();
    await Promise.all([planners.close(), games.close()]);
    process.off("unhandledRejection", logRejection);
  };
  process.on("unhandledRejection", logRejection);
  try {
    const ownAddress = hostAndPort(isWildcard(address) ? (reachable[0] ?? named) : named, port);
    const store = await joinCluster(settings, ownAddress, log);
    const services = { settings, log, metrics, planners, games, store, programs };
    const roomManager = new RoomManager(services);
    await Promise.all([matchMaker.accept(), planners.ready(), games.ready()]);
    const { version } = createRequire(import.meta.url)("muster/package.json");
    let closing: Promise<number> | undefined;
    const info = { version, loopback, networkUrls };
    app.resolve(createApp({ services, roomManager, info, isClosing: () => closing !== undefined }));
    log.debug({ url, threads: settings.threads, cluster: settings.redisUrl !== undefined }, "listening");
    const shutDown = async (): Promise<number> => {
      const unsaved = await roomManager.close();
      const leaving = leaveMatchmaker().catch((error) =>
        log.warn({ err: error }, "the cluster was not told of the shutdown"),
      );
      // The rooms are saved by now, and the other processes clean up after one that does not tell them.
      await Promise.race([leaving, sleep(LEAVE_CLUSTER_MS, undefined, { ref: false })]);
      await store.close();
      await stop();
      return unsaved;
    };
    return { url, port, loopback, networkUrls, services, roomManager, close: () => (closing ??= shutDown()) };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function leaveMatchmaker(): Promise<void> {
  try {
    await matchMaker.gracefullyShutdown();
  } finally {
    matchMaker.presence.shutdown();
    await matchMaker.driver.shutdown();
  }
}

function createLog({ logLevel }: ServerSettings): Logger {
  // A log that cannot be written, as on a full disk, must not stop play.
  const stream = destination({ dest: 2, sync: true, maxLength: 2 ** 20 }).on("error", () => {});
  // An error's other fields may hold a whole command to Redis, and with it a password or a link.
  const err = (error: Error): object => ({ type: error?.name, message: error?.message ?? error, stack: error?.stack });
  const formatters = { level: (level: string): object => ({ level }) };
  const log = pino({ level: logLevel, base: undefined, formatters, serializers: { err } }, stream);
  const relay =
    (level: "debug" | "warn") =>
    (...parts: unknown[]): void =>
      log[level]({ from: "colyseus" }, format(...parts));
  setLogger({
    trace: relay("debug"),
    debug: relay("debug"),
    info: relay("debug"),
    warn: relay("warn"),
    error: relay("warn"),
  });
  return log;
}

async function listen(http: Server, { port, host }: ServerSettings): Promise<AddressInfo> {
  // The transport's own listener would log the error a second time.
  const others = http.listeners("error") as ((error: Error) => void)[];
  try {
    await once(http.removeAllListeners("error").listen(port, host), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") throw new InputError(`port ${port} is in use; choose another with PORT`);
    throw new InputError(`cannot listen on ${hostAndPort(host, port)}: ${message}`);
  }
  for (const listener of others) http.on("error", listener);
  return http.address() as AddressInfo;
}
