import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { commandWords } from "../../harness/process/command.ts";
import reference from "../../impl/acl/target.ts";
import { Group } from "../../runner/child/group.ts";
import { SUITES } from "../../suites/index.ts";

const root = mkdtempSync(join(tmpdir(), "capconf-acl-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const scratch = () => mkdtempSync(join(root, "s"));

const [node, starter] = await commandWords(reference.command);

/** A command that runs `code`, in which `serve()` starts the reference, changed by the [find, replace] pairs. */
export function serverCommand(code = "serve()", ...changes) {
  const folder = scratch();
  let source = readFileSync(join(dirname(starter), "code.cjs"), "utf8");
  for (const [find, replace] of changes) {
    const changed = source.replace(find, replace);
    if (changed === source) throw new Error(`the bundle has no ${find}`);
    source = changed;
  }
  writeFileSync(join(folder, "server.cjs"), source);
  writeFileSync(join(folder, "main.cjs"), `const fs = require("fs"), serve = () => require("./server.cjs");\n${code}`);
  return [node, join(folder, "main.cjs")];
}

export function targetOf(acl, callerEnv = {}) {
  return { definition: { acl }, callerFolder: scratch(), callerEnv, facts: {} };
}

export const OBSERVER = { requestLimitMs: 60_000, heartbeat() {}, record() {} };

const suites = await Promise.all(
  SUITES.filter(({ requirement }) => requirement.startsWith("ACL")).map(({ load }) => load()),
);

export const ACL_CASES = suites.flatMap((suite) => suite.default);
export const casesFor = (facts) => suites.flatMap((suite) => suite.casesFor?.(facts) ?? []);
export const caseById = (id) => ACL_CASES.find((each) => each.id === id);

export const newGroup = () => new Group(scratch(), { seed: 1, selection: { backends: [] } });

/** Runs cases in a group, whose servers keep running, and gives their verdicts. */
export async function runInGroup(group, target, cases, timeoutMs = 60_000) {
  const verdicts = [];
  for (const each of cases)
    verdicts.push(await group.run(each, { target, stressSeconds: 0, timeoutMs, heartbeat() {} }));
  return verdicts;
}

/** The same in a group of their own. */
export function runCases(target, cases, timeoutMs = 60_000) {
  const group = newGroup();
  return runInGroup(group, target, cases, timeoutMs).finally(() => group.end());
}
