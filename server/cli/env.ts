import type { Command } from "commander";
import type { Environment, EnvironmentSetup } from "../../shared/learning/environment.ts";
import { InputError } from "../../shared/world/input-error.ts";
import { LIMITS } from "../../shared/world/limits.ts";

const EXAMPLES = `
Send a line, read a line. A reset without a setup keeps the last one.
  {"call":"reset","seed":1,"setup":{"map":{"kind":"rooms","width":15,"height":15},"units":2}}
  {"call":"step","actions":{"unit_0":4,"unit_1":0}}

Actions: 0 wait, 1 up, 2 down, 3 left, 4 right.`;

/** Half of what other lines may hold, since the last setup stays in memory beside each new line. */
const LINE_LIMITS = { values: LIMITS.jsonValues / 2, keys: LIMITS.jsonKeys / 2 };

interface Request {
  call?: string;
  setup?: EnvironmentSetup;
  seed?: number;
  actions: Record<string, number>;
}

export function register(program: Command): void {
  program
    .command("env")
    .description("serve the learning environment over JSON Lines, for trainers in other languages")
    .addHelpText("after", EXAMPLES)
    .action(serve);
}

async function serve(): Promise<void> {
  const { answerLines } = await import("./json-lines.ts");
  const learning = await import("../../shared/learning/environment.ts");
  let environment: Environment | undefined;
  const answer = ({ call, setup, seed, actions }: Request): object => {
    if (call !== "reset" && call !== "step") throw new InputError('"call" must be "reset" or "step"');
    const next = call === "reset" && setup !== undefined ? new learning.Environment(setup) : environment;
    if (!next) throw new InputError('the first line must be a reset with a "setup"');
    const result = call === "reset" ? next.reset(seed) : next.step(actions);
    environment = next;
    return { ...result, agents: next.agents };
  };
  await answerLines(answer, { limits: LINE_LIMITS });
}
