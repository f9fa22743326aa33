import type { Command } from "commander";
import { EXIT } from "./exit.ts";
import { wholeNumber } from "./options.ts";
import { programOption, readPrograms, type StrategyOptions, strategyOption } from "./strategy-options.ts";

interface ServeOptions extends StrategyOptions {
  port?: number;
  host?: string;
  data?: string;
}

const EXAMPLES = `
Examples:
  muster serve
  muster serve --host 0.0.0.0 --port 8080    let the local network in
  muster serve --strategy flow=examples/flow-field.js

REDIS_URL joins a cluster. docs/hosting.md lists every setting.`;

export function register(program: Command): void {
  program
    .command("serve")
    .description("run the server and its page")
    .option("--port <n>", "0 takes any free one (default: PORT, or 2567)", wholeNumber(0, 65_535))
    .option("--host <address>", "the address to listen on (default: HOST, or loopback)")
    .option("--data <folder>", "where rooms are saved (default: MUSTER_DATA, or .muster)")
    .addOption(strategyOption())
    .addOption(programOption())
    .addHelpText("after", EXAMPLES)
    .action(serve);
}

async function serve({ strategy, program, ...options }: ServeOptions): Promise<void> {
  const { startServer } = await import("../start.ts");
  const server = await startServer(options, await readPrograms({ strategy, program }));
  const stopped = new Promise((resolve) => {
    // The handlers stay, because one Ctrl-C can arrive twice: from the terminal, and through npm.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  console.log(`Muster is running. Open ${server.url}`);
  if (server.loopback) console.log("Only this machine can reach it. To let the local network in, set HOST=0.0.0.0.");
  else for (const url of server.networkUrls) console.log(`On the network: ${url}`);
  await stopped;
  const unsaved = await server.close();
  if (unsaved > 0) server.services.log.error({ unsaved }, "the server has stopped with rooms that could not be saved");
  process.exit(unsaved > 0 ? EXIT.failed : EXIT.done);
}
