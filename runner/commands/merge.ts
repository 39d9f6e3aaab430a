/** Joins the shards of one run, and refuses anything else. */
import { resolve } from "node:path";
import { CannotRun } from "../../harness/errors.ts";
import { caseLabel } from "../../reports/groups.ts";
import type { CaseResult, Results } from "../../reports/results.ts";
import { assess } from "../gate/assess.ts";
import { readResults } from "../input/results.ts";
import type { RunOptions } from "../options.ts";
import { prepareOut, resultFilesOf } from "./out-folder.ts";
import { type Output, publish } from "./publish.ts";

type Options = Output & Pick<RunOptions, "baseline" | "updateBaseline" | "require">;
type Part = Results & { path: string; shard: NonNullable<Results["shard"]> };

const MUST_AGREE: Record<string, (part: Part) => unknown> = {
  "number of shards": ({ shard }) => shard.count,
  seed: ({ seed }) => seed,
  target: ({ target }) => target,
  platform: ({ platform }) => platform,
  selection: ({ shard }) => shard.scope.selection,
  baseline: ({ shard }) => shard.baseline ?? "none",
  "cases, as from another version of the kit or other claims of the target": ({ shard }) => shard.plan,
};

async function readPart(path: string): Promise<Part> {
  const results = await readResults(path);
  if (!results.shard) throw new CannotRun(`${path} is not a shard: its run had no --shard`);
  return { ...results, shard: results.shard, path };
}

function checkParts(first: Part, parts: Part[]): void {
  for (const [what, read] of Object.entries(MUST_AGREE)) {
    const show = (part: Part): string => JSON.stringify(read(part));
    const odd = parts.find((part) => show(part) !== show(first));
    if (odd)
      throw new CannotRun(`${first.path} and ${odd.path} differ in their ${what}: ${show(first)} and ${show(odd)}`);
  }
  const { count } = first.shard;
  for (let index = 1; index <= count; index++) {
    const own = parts.filter(({ shard }) => shard.index === index).map(({ path }) => path);
    if (own.length > 1) throw new CannotRun(`shard ${index}/${count} is repeated: ${own.join(", ")}`);
  }
  for (let index = 1; index <= count; index++) {
    if (!parts.some(({ shard }) => shard.index === index)) throw new CannotRun(`shard ${index}/${count} is missing`);
  }
}

function checkCases(cases: CaseResult[], total: number, complete: boolean): void {
  const distinct = new Set(cases.map(caseLabel)).size;
  if (distinct === cases.length && (!complete || distinct === total)) return;
  throw new CannotRun(
    `the run has ${total} cases, but the shards hold ${cases.length}, of which ${distinct} are distinct`,
  );
}

/** The result as it was before any baseline was held against it. */
function unjudged({ problem, knownAs, missedKnownFault, ...result }: CaseResult): CaseResult {
  return knownAs ? { ...result, status: knownAs } : result;
}

export async function merge(paths: string[], options: Options): Promise<void> {
  const { baseline: baselinePath, updateBaseline = false, require, out } = options;
  prepareOut(out, [...resultFilesOf(paths), baselinePath]);
  if (updateBaseline && baselinePath === undefined) throw new CannotRun("--update-baseline needs --baseline FILE");
  const parts = await Promise.all(paths.map(readPart));
  const [first] = parts as [Part];
  checkParts(first, parts);
  const { seed, target, platform, kit } = first;
  const { scope, total } = first.shard;
  if (require && String(require) !== String(scope.selection.require)) {
    throw new CannotRun("the shards ran without this --require: give it to each of them, and `merge` applies it");
  }
  const complete = parts.every((part) => part.complete);
  let cases = parts.flatMap((part) => part.cases);
  checkCases(cases, total, complete);

  let { baselineProblems } = first.shard;
  let baselineUpdate: Results["baselineUpdate"];
  if (baselinePath !== undefined) {
    const { Baseline } = await import("../gate/baseline.ts");
    const baseline = await Baseline.read(resolve(baselinePath), updateBaseline, platform);
    cases = cases.map(unjudged);
    if (updateBaseline && complete) baselineUpdate = await baseline.update(cases, cases, scope);
    for (const result of cases) baseline.judge(result);
    baselineProblems = complete ? baseline.problems(cases, scope) : [];
  }
  const durationMs = Math.max(...parts.map((part) => part.durationMs));
  const [startedAt] = parts.flatMap((part) => part.startedAt ?? []).sort();
  const run = { seed, target, platform, ...(startedAt && { kit, startedAt }), complete, durationMs };
  await publish(assess(cases, { ...run, scope, baselineProblems, ...(baselineUpdate && { baselineUpdate }) }), options);
}
