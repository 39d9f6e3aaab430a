/**
 * `npm run blind`: whether a default run notices each of these patches to the reference. A whole run for each would take
 * hours, so many go into one engine. The cases that fail there are traced to single patches, and the rest go round again.
 */
import { basename } from "node:path";
import { Command } from "commander";
import { groupsOf } from "../../harness/groups.ts";
import type { CaseResult } from "../../reports/results.ts";
import type { RunOptions } from "../../runner/run.ts";
import type { Patch } from "./patch.ts";
import { together } from "./patch-files.ts";
import { describe, surfacesOf } from "./trial.ts";
import { Workshop } from "./workshop.ts";

const CASES_PER_CLAUSE = 2;
/** A busy machine must not catch a fault by timing out. */
const TIMEOUT_MS = 60_000;

const command = new Command("npm run blind --")
  .argument("<patches...>", "files from `git diff impl`")
  .option("--only <selectors...>", "these cases, not all")
  .option("--jobs <n>", "processes that run cases", Number)
  .parse();
const workshop = new Workshop();
const engine = await workshop.newEngine();

async function failures(patch: Patch, options: RunOptions): Promise<CaseResult[]> {
  const { cases } = await engine.withPatch(patch, (run) => run({ timeout: TIMEOUT_MS, ...options }));
  return cases.filter(({ findings }) => findings);
}

function sampleOf(failed: CaseResult[]): CaseResult[] {
  const byClause = groupsOf(failed, ({ surface, status, clauses }) => `${surface} ${status} ${clauses}`);
  return [...byClause.values()].flatMap((all) =>
    all.filter((_, index) => index % Math.ceil(all.length / CASES_PER_CLAUSE) === 0),
  );
}

/** Those of `suspects` that fail with this patch. */
async function failing(patch: Patch, suspects: CaseResult[], options: RunOptions = {}): Promise<CaseResult[]> {
  const failed: CaseResult[] = [];
  for (const surface of surfacesOf(patch)) {
    const only = [...new Set(suspects.filter((each) => each.surface === surface).map(({ id }) => id))];
    if (only.length > 0) failed.push(...(await failures(patch, { surface, only, jobs: 1, ...options })));
  }
  return failed;
}

const open = new Set(command.args);
let missed = 0;

function report(file: string, catcher?: CaseResult): void {
  open.delete(file);
  if (!catcher) missed++;
  console.log(`${basename(file, ".patch")}: ${catcher ? `${catcher.clauses[0]}: ${describe(catcher)}` : "MISSED"}`);
}

/** Finds the faults behind `failed`, by halves. */
async function blame(files: string[], failed: CaseResult[]): Promise<void> {
  if (failed.length === 0) return;
  if (files.length === 1)
    return report(files[0] as string, failed.find(({ status }) => status === "fail") ?? failed[0]);
  for (const half of [files.slice(0, files.length / 2), files.slice(files.length / 2)]) {
    await blame(half, await failing(together(half), failed, { bail: half.length === 1 }));
  }
}

async function tryTogether(files: string[]): Promise<void> {
  const patch = together(files);
  const stillOpen = (): string[] => patch.files.filter((file) => open.has(file));
  const failed = await failures(patch, { surface: surfacesOf(patch), ...command.opts() });
  console.error(`${patch.files.length} faults together fail ${failed.length} cases`);
  if (failed.length === 0) return patch.files.forEach((file) => void report(file));

  // The cheap cases explain most faults, and what is then left to fail is little.
  const cheap = failed.filter(({ surface, sampled }) => surface === "embedding" && !sampled);
  await blame(patch.files, sampleOf(cheap));
  for (let left = failed, before = Number.NaN; stillOpen().length > 0 && stillOpen().length !== before; ) {
    before = stillOpen().length;
    if (before < patch.files.length) left = await failing(together(stillOpen()), left);
    await blame(stillOpen(), sampleOf(left));
  }
  // What failed takes two of them, so they are parted.
  if (stillOpen().length === patch.files.length) await tryTogether(patch.files.slice(patch.files.length / 2));
}

try {
  while (open.size > 0) await tryTogether([...open]);
  console.log(`${command.args.length - missed} of ${command.args.length} faults caught`);
  process.exitCode = missed === 0 ? 0 : 1;
} finally {
  workshop.remove();
}
