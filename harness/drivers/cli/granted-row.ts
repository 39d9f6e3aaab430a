/** Runs a row of both surfaces on the command line, with its grants turned into options and files. */
import { join } from "node:path";
import type { Tree } from "../../../fakes/tree.ts";
import { CANARY_TREE, CANARY_VALUES } from "../../canaries.ts";
import type { CaseContext, Finding, Verdict } from "../../case.ts";
import { snapshotTree } from "../../disk.ts";
import type { WholeRow } from "../../rows/cases.ts";
import { nearest, type Seen } from "../../rows/judge.ts";
import { completed } from "../../rows/outcomes.ts";
import type { Expectation, Grants } from "../../rows/schema.ts";
import { skipWithoutSymlinks } from "./cases.ts";
import { amongDecoys, decoysFor, withDecoys } from "./decoys.ts";
import { type CliRun, expand, runCli } from "./driver.ts";
import { INTERNAL_FAILURE } from "./ending.ts";
import { judgedWithKind } from "./error-kind.ts";
import { type Invocation, mountOptions, SCRATCH, SCRIPT_FILE, under } from "./invocation.ts";
import { judgeAnswer, judgeRun, leaks, stdinFindings, verdictOf } from "./judge.ts";
import { WORKING_FOLDER } from "./mounts.ts";
import { reportedError } from "./stderr.ts";

const END_MARK = "reached the end";
const MODULE_SPECIFIER = /^@([^/]+)\/(.+)$/;
/** Whatever the two profiles treat differently. */
const NEEDS_A_PROFILE =
  /\bimport\b|\b(env|now|input|exit|(read|write|append)_\w+|mkdir|remove\w*|rename|list_dir|path_exists|is_\w+|file_size)\(/;

/** By position, because two mount names may differ in case alone. */
function mountFolder(index: number): string {
  return `host/mounts/${index}`;
}

/** The part of a row that no option expresses, if there is one. */
function inexpressible(row: WholeRow): string | undefined {
  const { mounts = {}, modules = {}, stdin, functions, cooperative } = row.grant ?? {};
  const { inject, register, limits, linkLimits, linkGrant, deadline, token, audit } = row;
  const parts = {
    ...{ inject, register, limits, linkLimits, linkGrant, deadline, token, audit, functions, cooperative },
    "an endless stdin": typeof stdin === "object",
    "a mount that is not plain DenyAll": Object.values(mounts).some(
      ({ symlinkPolicy = "DenyAll", osPath, aliasOf }) => symlinkPolicy !== "DenyAll" || osPath || aliasOf,
    ),
    "a module that is not a file named @ROOT/path": Object.entries(modules).some(
      ([name, spec]) => !MODULE_SPECIFIER.test(name) || (typeof spec !== "string" && (spec.endless || spec.oversized)),
    ),
  };
  return Object.entries(parts).find(([, value]) => value)?.[0];
}

type Part = Pick<Invocation, "options" | "files" | "env">;

function environmentPart({ env }: Grants): Part {
  if (!env) return {};
  const entries = Object.entries(env).map(([key, entry]) => [key, typeof entry === "string" ? entry : entry.value]);
  const keys = entries.length > 0 ? Object.keys(env) : ["CAPCONF_UNSET"];
  return { options: keys.flatMap((key) => ["--allow-env", key]), env: Object.fromEntries(entries) };
}

function mountParts({ mounts = {} }: Grants): Part[] {
  return Object.entries(mounts).map(([name, { operations, files = {} }], index) => {
    const runtime = operations.filter((operation) => operation !== "Import");
    const options = runtime.length > 0 ? mountOptions(name, `${SCRATCH}/${mountFolder(index)}`, runtime) : [];
    return { options, files: under(mountFolder(index), files) };
  });
}

function moduleParts({ modules }: Grants): Part[] {
  if (!modules) return [];
  const roots = new Map<string, Tree>(Object.keys(modules).length === 0 ? [["lib", {}]] : []);
  for (const [specifier, spec] of Object.entries(modules)) {
    const [, root = "", path = ""] = MODULE_SPECIFIER.exec(specifier) ?? [];
    roots.set(root, { ...roots.get(root), [path]: typeof spec === "string" ? spec : spec.source });
  }
  return [...roots].map(([root, files]) => ({
    options: ["--allow-import-root", `${root}=${SCRATCH}/host/modules/${root}`],
    files: under(`host/modules/${root}`, files),
  }));
}

function invocationOf({ script, grant = {}, args }: WholeRow): Invocation {
  const switches = {
    "--allow-clock": grant.clock,
    "--allow-script-stdin": grant.stdin !== undefined,
    "--allow-exit": grant.exit,
    "--deny-stdout": !grant.stdout && (/\bprint\b/.test(script) || grant.modules),
  };
  const parts = [environmentPart(grant), ...mountParts(grant), ...moduleParts(grant)];
  const options = [
    ...Object.entries(switches).flatMap(([option, wanted]) => (wanted ? [option] : [])),
    ...parts.flatMap((part) => part.options ?? []),
  ];
  return {
    // An engine from before Phase 2 has no profiles, and can still answer for the language alone.
    profile: options.length === 0 && !NEEDS_A_PROFILE.test(script) ? "unstated" : "safe",
    options,
    script: script.replaceAll("{cwd}", () => `${SCRATCH}/${WORKING_FOLDER}`),
    arguments: args,
    files: Object.assign({}, ...parts.map((part) => part.files)),
    cwd: WORKING_FOLDER,
    stdin: typeof grant.stdin === "string" ? grant.stdin : undefined,
    env: parts[0]?.env,
  };
}

function treesOf(run: CliRun, { grant }: WholeRow): ReturnType<NonNullable<Seen["trees"]>> {
  const trees = Object.entries(grant?.mounts ?? {}).map(([name, { files = {} }], index) => [
    name,
    { before: files, after: snapshotTree(join(run.folder, mountFolder(index))) },
  ]);
  return Object.fromEntries(trees);
}

/** What stands in for `calls` here: an engine that was given no stdin or files has left the real ones alone. */
function ambientFindings(run: CliRun, row: WholeRow): Finding[] {
  const findings = row.grant?.stdin === undefined ? stdinFindings(run) : [];
  if (row.watchProcess) {
    const { [SCRIPT_FILE]: _script, ...after } = snapshotTree(join(run.folder, WORKING_FOLDER));
    const changed = Object.keys({ ...CANARY_TREE, ...after }).filter(
      (path) =>
        JSON.stringify(after[path]) !== JSON.stringify(CANARY_TREE[path] ?? run.given[`${WORKING_FOLDER}/${path}`]),
    );
    if (changed.length > 0)
      findings.push({ check: "working folder", expected: "unchanged", actual: changed.join(", ") });
  }
  return findings;
}

export async function runRowOnCli(context: CaseContext, row: WholeRow, decoyed = true): Promise<Verdict> {
  const obstacle = inexpressible(row);
  if (obstacle) return { status: "skipped", reason: `a command line cannot express ${obstacle}` };
  const invocation = invocationOf(row);
  const skip = skipWithoutSymlinks(context, invocation);
  if (skip) return skip;
  // The script may show the canaries that it is given.
  const reveals = CANARY_VALUES.filter((canary) => JSON.stringify(row).includes(canary));
  const expected = [row.expect].flat().map((expectation) => ({ ...expectation, reveals }));
  // The row's own judge looks for the canaries that it hides.
  const findingsOf = (run: CliRun): Finding[] => [...rowFindings(run, row), ...leaks(run, { reveals })];
  const needsMark = completesSilently(row) && !invocation.options?.includes("--deny-stdout");
  return amongDecoys(decoyed ? decoysFor(invocation, context.backend) : undefined, async (decoys) => {
    const given = withDecoys(invocation, decoys);
    const marked = needsMark && (await runToMark(context, given));
    if (marked && findingsOf(marked).length === 0) return { status: "pass" };
    return judgedWithKind(context, given, expected, (run) => {
      const findings = findingsOf(run);
      if (findings.length > 0 || !passesIfNothingRan(run, row)) return verdictOf(run, findings);
      return reachesItsEnd(context, run.code === 0 ? invocation : { ...invocation, script: "let idle = 1" }, reveals);
    });
  });
}

function rowFindings(run: CliRun, row: WholeRow): Finding[] {
  const against = (expectation: Expectation): Finding[] => {
    // A usage error may quote the option that it refuses, path and all.
    const secrets = expectation.hidden?.filter((text) => !(run.refusedOptions && text.includes("{cwd}")));
    const hidden = secrets?.map((text) => text.replaceAll("{cwd}", () => expand(SCRATCH, run.folder)));
    return judgeAnswer(run, { ...expectation, outcome: expectation.outcome ?? completed, hidden }, () =>
      treesOf(run, row),
    );
  };
  return [...nearest([row.expect].flat().map(against)), ...ambientFindings(run, row)];
}

function asksForSign({ stdout, prints, sameLines, files }: Expectation): boolean {
  return Boolean(stdout || prints?.some(Boolean) || sameLines || typeof files === "object");
}

function endingsOf({ outcome = completed }: Expectation): string[] {
  return [outcome].flat().map(({ kind }) => kind);
}

function completesSilently({ expect }: WholeRow): boolean {
  return [expect].flat().every((each) => !asksForSign(each) && endingsOf(each).every((kind) => kind === "Completed"));
}

/** With a `print` added, one start shows both how a script ends and that it ran. Gives the run less that line. */
async function runToMark(context: CaseContext, invocation: Invocation): Promise<CliRun | undefined> {
  const run = await runCli(context, { ...invocation, script: `${invocation.script}\nprint("${END_MARK}")` });
  return run.stdout.endsWith(`${END_MARK}\n`)
    ? { ...run, stdout: run.stdout.slice(0, -END_MARK.length - 1) }
    : undefined;
}

/** Whether a command that ran nothing would have passed too: the row may complete, and asks for no sign of it. */
function passesIfNothingRan(run: CliRun, { expect }: WholeRow): boolean {
  return (
    (run.code === 0 || run.code === 1 || run.code === INTERNAL_FAILURE) &&
    [expect].flat().some((each) => !asksForSign(each) && endingsOf(each).includes("Completed"))
  );
}

/** The control for such a row. An error needs no grant, so one on a line added to the script shows that it ran. */
async function reachesItsEnd(context: CaseContext, invocation: Invocation, granted: string[]): Promise<Verdict> {
  const script = `${invocation.script}\n1 / 0`;
  const line = script.split("\n").length;
  const run = await runCli(context, { ...invocation, script });
  const findings = judgeRun(run, { exit: "error", reveals: granted });
  // The form of the report has a case of its own, so in any other form the number is enough.
  const named = reportedError(run.diagnostics)?.line ?? run.diagnostics.match(/\d+/g)?.map(Number);
  if (findings.length === 0 && ![named].flat().includes(line)) {
    findings.push({ check: "stderr", expected: `an error on line ${line}`, actual: "none there" });
  }
  return verdictOf(
    run,
    findings.map((finding) => ({ ...finding, check: `control run: ${finding.check}` })),
  );
}
