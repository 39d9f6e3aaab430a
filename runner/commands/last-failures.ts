/** The record behind `--failed`. It lies in the user's cache, and names cases only: no command, variable or output. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import writeAtomically from "write-file-atomic";
import * as z from "zod";
import { CannotRun } from "../../harness/errors.ts";
import { caseLabel } from "../../reports/groups.ts";
import { CaseResult, type Results } from "../../reports/results.ts";
import { admits, type RunOptions, settingsOf } from "../options.ts";
import { selecting } from "../plan/selectors.ts";
import { isSkippedOnRequest } from "../plan/skips.ts";

const MOST_RECORDS = 200;

/** Enough of a case for a selector to match it. Only a generator or a race has a `seed`. */
const Failure = CaseResult.pick({
  id: true,
  surface: true,
  backend: true,
  requirements: true,
  clauses: true,
  phase: true,
}).extend({ seed: z.int().optional() });

type Failure = z.infer<typeof Failure>;

/** One file for each folder and target. */
function recordPath({ engine, adapter, cli, mcp, against, cases = [], spec, release }: RunOptions): string {
  const commands = [adapter, cli, mcp].map((command) => command?.replace(/(?<=(^|\s)\w+=)\S+/g, ""));
  // A target file, its folder and the default all name the same target.
  const named = engine ?? (commands.some(Boolean) ? undefined : ".");
  const target = named && resolve(named.replace(/(^|[\\/])capconf\.(ya?ml|json)$/, "$1."));
  const key = JSON.stringify([resolve(), target, commands, against, cases.map((file) => resolve(file)), spec, release]);
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const cache = [XDG_CACHE_HOME, LOCALAPPDATA].find((path) => path && isAbsolute(path)) ?? join(homedir(), ".cache");
  return join(cache, "capconf", "failed", `${createHash("sha256").update(key).digest("hex").slice(0, 16)}.json`);
}

/** A damaged record counts as none. */
function read(path: string): Failure[] | undefined {
  try {
    return z.array(Failure).parse(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
}

function inSelection(options: RunOptions): (failure: Failure) => boolean {
  const { only, surfaces, backends } = settingsOf(options).selection;
  const matches = selecting(only);
  const NEEDS = { tree: ["tree"], vm: ["vm"], both: ["tree", "vm"], none: [] } as const;
  return (failure) =>
    admits(surfaces, failure.surface) &&
    NEEDS[failure.backend].every((each) => admits(backends, each)) &&
    matches(failure);
}

/** The options that run again what failed, within the selection of `options`. */
export function selectFailed(options: RunOptions): Pick<RunOptions, "only" | "seed"> {
  const recorded = read(recordPath(options));
  if (!recorded) {
    throw new CannotRun(
      "--failed: there is no last run of this target in this folder. Run it without --failed first, and name it in the same way both times",
    );
  }
  const failures = recorded.filter(inSelection(options));
  if (failures.length === 0) {
    const where = recorded.length > 0 ? "in this selection " : "";
    throw new CannotRun(`--failed: nothing ${where}failed last time. Run without --failed to check all the cases`);
  }
  const seed = options.seed ?? failures.findLast((failure) => failure.seed !== undefined)?.seed;
  return { only: [...new Set(failures.map(({ id }) => id))], seed };
}

/** A failure stays on record until its case runs again, so a narrow or interrupted run forgets no other. */
export async function recordFailures(options: RunOptions, { cases, complete, shard, seed }: Results): Promise<void> {
  const failures = cases
    .filter(({ status, problem }) => status === "fail" || status === "blocked" || problem === "required but known")
    .map((result) => Failure.parse({ ...result, seed: result.sampled ? seed : undefined }));
  try {
    const path = recordPath(options);
    const earlier = read(path) ?? [];
    const results = new Map(earlier.length > 0 ? cases.map((result) => [caseLabel(result), result]) : []);
    const isSelected = inSelection(options);
    const untried = earlier.filter((failure) => {
      const result = results.get(caseLabel(failure));
      // With no result, it is gone if the run would have reached it.
      return result ? isSkippedOnRequest(result) : !(complete && !shard && isSelected(failure));
    });
    if (!existsSync(path)) makeRoom(dirname(path));
    await writeAtomically(path, JSON.stringify([...untried, ...failures]), { fsync: false });
  } catch {
    // A home folder that is read-only or missing is not worth a run's results.
  }
}

function makeRoom(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const records = readdirSync(folder).map((name) => join(folder, name));
  if (records.length < MOST_RECORDS) return;
  const dated = records.map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  for (const { path } of dated.sort((a, b) => b.time - a.time).slice(MOST_RECORDS / 2)) rmSync(path, { force: true });
}
