import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { commandWords } from "../../harness/process/command.ts";
import reference from "../../impl/index.ts";
import { SUITES } from "../../suites/index.ts";

const root = mkdtempSync(join(tmpdir(), "capconf-cli-test-"));
// The cases leave very many files, which rmSync takes minutes over.
afterAll(() => void execFileSync("rm", ["-rf", root]), 900_000);

export const scratch = () => mkdtempSync(join(root, "s-"));
export const REFERENCE = await commandWords(reference.cli.command);

/** A command that runs `source` in a POSIX shell, with the reference as `tsumugi`. */
export const shell = (source) => ["sh", "-c", `tsumugi() { "${REFERENCE.join('" "')}" "$@"; }\n${source}`, "sh"];

export function contextFor(command, { env = process.env, timeoutMs = 60_000, ...cli } = {}) {
  const target = { definition: { cli: { command, ...cli } }, folder: root, callerEnv: env, facts: {} };
  const made = new Map();
  const shared = (key, create) => made.get(key) ?? made.set(key, create(scratch)).get(key);
  return { target, backend: "tree", timeoutMs, scratch, heartbeat() {}, shared };
}

export async function runCase(id, context) {
  const suite = await SUITES.find(({ requirement }) => id.startsWith(requirement)).load();
  return suite.default.find((each) => each.id === id && each.surface === "cli").run(context);
}
