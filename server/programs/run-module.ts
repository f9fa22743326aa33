// The program that runs a strategy written as a JavaScript module, whose path is its argument.
import { pathToFileURL } from "node:url";
import { finish, type Search } from "../../shared/search/search.ts";
import { describeThrown, readTurn, StrategyFailure, type StrategyTurn } from "../../shared/strategies/user-strategy.ts";
import { linesOf } from "../lines.ts";

const answer = process.stdout.write.bind(process.stdout);
// So that the strategy may log as it likes.
process.stdout.write = process.stderr.write.bind(process.stderr);

try {
  const { default: strategy } = await import(pathToFileURL(process.argv[2]).href);
  if (typeof strategy !== "function") throw new StrategyFailure("has no function as its module's default export");
  let turn: StrategyTurn | undefined;
  for await (const line of linesOf(process.stdin)) {
    if (!line) continue;
    const message = JSON.parse(line);
    if ("map" in message) turn = readTurn(strategy(message));
    else {
      const result = await turn?.(message);
      answer(`${JSON.stringify((result instanceof Iterator ? finish(result as Search<unknown>) : result) ?? null)}\n`);
    }
  }
} catch (error) {
  if (!(error instanceof StrategyFailure)) console.error(error);
  const cause = error instanceof StrategyFailure ? error.message : `threw ${describeThrown(error)}`;
  answer(`${JSON.stringify({ error: cause })}\n`);
}
