/** The `tsumugi` command (CAP 14). */
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { ENGINE_VERSION } from "../engine.ts";
import { errorCode } from "../os/descriptors.ts";
import { budgetFromVariables } from "./budget.ts";
import { CommandError, UsageError } from "./errors.ts";
import { legacyProfile } from "./legacy.ts";
import { parseOptions, USAGE } from "./options.ts";
import { safeProfile } from "./safe.ts";
import { Session } from "./session.ts";
import { readScript } from "./source.ts";
import { report, writeStdout } from "./streams.ts";

export type Release = "n-1" | "n";

/** Node has already put U+FFFD for bad bytes. Only Linux can tell those from a U+FFFD that was meant. */
function commandLine(): string[] {
  const words = process.argv.slice(2);
  const suspect = words.some((word) => word.includes("\ufffd"));
  if (suspect && !(process.platform === "linux" && isUtf8(readFileSync("/proc/self/cmdline")))) {
    throw new CommandError("コマンドライン引数はUTF-8で指定してください");
  }
  return words;
}

function run(release: Release): number {
  const options = parseOptions(commandLine(), release === "n" ? "safe" : "legacy");
  if (typeof options === "string") {
    writeStdout(options === "--help" ? USAGE : `tsumugi ${ENGINE_VERSION}\n`);
    return 0;
  }
  const { backend, profile, script, scriptArguments } = options;
  if (backend === "vm") report("警告: --vm は実験的です。規範となるのは tree backend です");
  if (release === "n-1" && profile === "legacy") report("警告: legacy profile は非推奨です。次の既定は safe です");
  const capabilities = profile === "safe" ? safeProfile(options) : legacyProfile();
  const session = new Session(backend, { capabilities, arguments: scriptArguments, budget: budgetFromVariables() });
  if (script === undefined) return session.repl();
  return session.script(script === "-" ? "<stdin>" : "<script>", readScript(script));
}

export function main(release: Release): void {
  try {
    process.exitCode = run(release);
  } catch (error) {
    // An error with a code is a failure of the command's own streams.
    const cause = error instanceof CommandError ? error.message : errorCode(error);
    process.exitCode = cause === undefined ? 70 : 1;
    report(cause === undefined ? "内部エラー" : `エラー: ${cause}`);
    if (error instanceof UsageError) report(`\n${USAGE.trimEnd()}`);
  }
}
