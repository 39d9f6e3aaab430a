/**
 * `npm run blind`: whether a default run notices each of these patches to the reference. A whole run for each would take
 * hours, so many go into one engine. Each then meets, alone, the cases that failed there, and the rest go round again.
 */
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { Command } from "commander";
import type { CaseResult } from "../../reports/results.ts";
import type { RunOptions } from "../../runner/run.ts";
import { PROJECT, readFiles } from "../../scripts/javascript.ts";
import type { Edit, Patch } from "./patch.ts";
import { describe, surfacesOf } from "./trial.ts";
import { readReference, Workshop } from "./workshop.ts";

const CASES_PER_CLAUSE = 4;
/** A busy machine must not catch a fault by timing out. */
const TIMEOUT_MS = 60_000;

const command = new Command("npm run blind --")
  .argument("<patches...>", "files from `git diff impl`")
  .option("--only <selectors...>", "these cases, not all")
  .option("--jobs <n>", "processes that run cases", Number)
  .parse();
const reference = readReference();
const workshop = new Workshop();
const engine = await workshop.newEngine();

/** As many of the files as apply together. */
function together(files: string[]): Patch & { files: string[] } {
  const cwd = mkdtempSync(join(tmpdir(), "capconf-blind-"));
  cpSync(join(PROJECT, "impl"), join(cwd, "impl"), { recursive: true });
  const applied = files.filter((file) => spawnSync("git", ["apply", "-C2", resolve(file)], { cwd }).status === 0);
  const changed = [...readFiles(join(cwd, "impl"), ["**"])].filter(([name, text]) => text !== reference.get(name));
  rmSync(cwd, { recursive: true });
  if (applied.length === 0) throw new Error(`${files.join(", ")} does not apply`);
  const edits = changed.map(([name, text]): Edit => [name, reference.get(name) ?? "", text]);
  return { name: applied.join(" "), edits, files: applied };
}

async function failures(patch: Patch, options: RunOptions): Promise<CaseResult[]> {
  const { cases } = await engine.withPatch(patch, (run) => run({ timeout: TIMEOUT_MS, ...options }));
  return cases.filter(({ findings }) => findings);
}

function sampleOf(failed: CaseResult[]): CaseResult[] {
  const byClause = new Map<string, CaseResult[]>();
  for (const each of failed) {
    const key = `${each.surface} ${each.status} ${each.clauses}`;
    byClause.set(key, [...(byClause.get(key) ?? []), each]);
  }
  return [...byClause.values()].flatMap((all) =>
    all.filter((_, index) => index % Math.ceil(all.length / CASES_PER_CLAUSE) === 0),
  );
}

async function catcherAmong(suspects: CaseResult[], file: string): Promise<CaseResult | undefined> {
  const patch = together([file]);
  for (const surface of surfacesOf(patch)) {
    const only = [...new Set(suspects.filter((each) => each.surface === surface).map(({ id }) => id))];
    const [failed] = only.length > 0 ? await failures(patch, { surface, only, bail: true, jobs: 1 }) : [];
    if (failed) return failed;
  }
  return undefined;
}

/** Each file that was settled, with the case that catches it if there is one. */
async function settle(files: string[]): Promise<Map<string, CaseResult | undefined>> {
  const patch = together(files);
  const failed = await failures(patch, { surface: surfacesOf(patch), ...command.opts() });
  console.error(`${patch.files.length} faults together fail ${failed.length} cases`);
  if (failed.length === 0 || patch.files.length === 1) return new Map(patch.files.map((file) => [file, failed[0]]));
  const caught = new Map<string, CaseResult>();
  for (const file of files) {
    const catcher = await catcherAmong(sampleOf(failed), file);
    if (catcher) caught.set(file, catcher);
  }
  // What failed takes two of them, so they are parted.
  return caught.size > 0 ? caught : settle(patch.files.slice(patch.files.length / 2));
}

try {
  const open = new Set(command.args);
  let missed = 0;
  while (open.size > 0) {
    for (const [file, catcher] of await settle([...open])) {
      open.delete(file);
      if (!catcher) missed++;
      console.log(`${basename(file, ".patch")}: ${catcher ? `${catcher.clauses[0]}: ${describe(catcher)}` : "MISSED"}`);
    }
  }
  console.log(`${command.args.length - missed} of ${command.args.length} faults caught`);
  process.exitCode = missed === 0 ? 0 : 1;
} finally {
  workshop.remove();
}
