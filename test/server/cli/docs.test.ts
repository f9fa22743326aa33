// Runs the examples in the manual as they are written.
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT, scratch, serve } from "./muster.ts";

/** A page's code blocks in one language, each with the `text` block that comes straight after it. */
function examples(page, language) {
  const block = new RegExp(`\`\`\`${language}\\n([^\`]*)\`\`\`(?:\\s*\`\`\`text\\n([^\`]*)\`\`\`)?`, "g");
  const text = readFileSync(join(ROOT, "docs", page), "utf8");
  return [...text.matchAll(block)].map(([, code, shown = ""], index) => ({ page, index, code, shown }));
}

function runBesideExamples(program, name, code) {
  const file = scratch(name, code);
  symlinkSync(join(ROOT, "examples"), join(dirname(file), "examples"));
  return execFileSync(program, [file], { cwd: dirname(file), encoding: "utf8", stdio: "pipe", timeout: 50_000 });
}

const inPages = (language, ...pages) => pages.flatMap((page) => examples(page, language));

test.each(inPages("sh", "command-line.md", "strategies.md"))("$page example $index runs", ({ code, shown }) => {
  const command = `muster() { "${process.execPath}" "${join(ROOT, "server/cli/bin.js")}" "$@"; }`;
  const script = `set -eo pipefail\n${command}\n${code.replace("npm run", `npm --prefix "${ROOT}" run`)}`;
  const out = runBesideExamples("bash", "example.sh", script);
  expect(out).toContain(shown);
  expect(out).not.toContain('"status":"invalid"');
});

test.each(inPages("js", "library.md", "games.md", "strategies.md"))(
  "$page example $index prints what its comments say",
  async ({ code }) => {
    const quotedUrl = (file) => JSON.stringify(pathToFileURL(join(ROOT, file)));
    let source = code.replace('"muster"', quotedUrl("shared/index.ts"));
    if (code.includes('"muster/client"')) {
      const { link } = await serve();
      source = code.replace('"muster/client"', quotedUrl("client/connect.ts")).replaceAll("localhost:2567", link.host);
    }
    const promised = [...code.matchAll(/console\.log.* \/\/ (.*\n)/g)].map(([, line]) => line).join("");
    expect(runBesideExamples(process.execPath, "example.mjs", source)).toBe(promised);
  },
);
