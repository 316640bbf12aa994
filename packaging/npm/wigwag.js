#!/usr/bin/env node
// Runs the binary that npm installed for this platform, as if it had been run itself.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { binary, platformPackage } from "./binary.js";

/**
 * Exits as a shell does for a missing command. 1 and 2 would pass for the owner's no, or a hook's verdict.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`wigwag: ${message}`);
  process.exit(127);
}

if (!binary) {
  fail(
    `the package ${platformPackage} is not installed. Install wigwag-mcp again with its optional dependencies. ` +
      "If there is none for this platform, see https://github.com/wigwag-mcp/wigwag/blob/main/docs/reference/operations.md",
  );
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start ${binary}: ${error.message}. Install wigwag-mcp again.`));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));

process.on("SIGTERM", () => child.kill("SIGTERM"));
process.on("SIGHUP", () => child.kill(process.platform === "win32" ? "SIGTERM" : "SIGHUP"));
// A terminal sends Ctrl-C to the binary too, and a second one would cut its orderly stop short.
process.on("SIGINT", () => {
  if (!isatty(0)) child.kill("SIGINT");
});
