#!/usr/bin/env node
// The `muster` command. It is plain JavaScript, so that a Node too old to read the rest can still say what is wrong.
import module from "node:module";

const NEEDED_NODE = 26;
const EXIT_FAILED = 4;

if (Number.parseInt(process.versions.node, 10) >= NEEDED_NODE) {
  module.enableCompileCache();
  import("./main.ts");
} else {
  console.error(`error: Muster needs Node ${NEEDED_NODE} or later, and this is Node ${process.versions.node}`);
  process.exitCode = EXIT_FAILED;
}
