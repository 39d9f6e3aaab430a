/** Runs the kit on a patched engine, and says what is wrong with the result: nothing, if the kit did its job. */

import type { Spec } from "../../adapter/names.ts";
import type { Case, Surface } from "../../harness/case.ts";
import type { CaseResult } from "../../reports/results.ts";
import { requirementOf } from "../../runner/plan/selectors.ts";
import type { Results, RunOptions } from "../../runner/run.ts";
import { type Catcher, keyOf } from "./catchers.ts";
import type { Fault, Patch } from "./patch.ts";

export type Run = (options: RunOptions) => Promise<Results>;
export type Runs = [fresh: Run, warm: Run];

/** Cases that ask almost nothing. A fault counts only if the engine still passes one that is not about it. */
const CONTROLS: Record<Surface, string[]> = {
  embedding: ["TM-AT-17/reported-backend", "CAP-AT-20/call/len"],
  cli: ["TM-AT-17/reported-backend", "CAP-AT-05/args/given"],
  acl: ["ACL-AT-04/write-tools", "ACL-AT-10/wildcard-writes"],
};

export function surfacesOf({ surface, edits }: Patch): Surface[] {
  if (surface) return [surface];
  const within = (folder: string): boolean => edits.every(([file]) => file.startsWith(`${folder}/`));
  if (within("acl")) return ["acl"];
  if (within("adapter")) return ["embedding"];
  return within("cli") ? ["cli"] : ["embedding", "cli"];
}

export function describe({ id, surface, backend, status, reason, findings }: CaseResult): string {
  const [finding] = findings ?? [];
  const detail = finding ? `${finding.check}: expected ${finding.expected}, got ${finding.actual}` : reason;
  return `${id} (${surface}, ${backend}) ${status}: ${detail?.replaceAll("\n", " ").slice(0, 200)}`;
}

/** What the trials of all faults share. */
export interface Knowledge {
  /** Those of a revision: a case of another cannot be named. */
  casesOf(spec?: Spec): Case[];
  catchers: Map<string, Catcher>;
  /** Whether to show each fault in a new worker, and to put what a search finds into `catchers`. */
  record: boolean;
}

/** A small case of the catcher's own folder costs no more loading, and one of its group no other server. */
function controlsNear(catcher: CaseResult, fault: Fault, cases: Case[]): string[] {
  const own = cases.filter(
    ({ id, surface }) => surface === catcher.surface && requirementOf(id) === requirementOf(catcher.id),
  );
  const { group } = own.find(({ id }) => id === catcher.id) ?? {};
  const plain = own.filter(
    (each) =>
      isUnrelated(each, fault) && !(each.twin || each.sampled || each.isolation || each.applies || each.anySurface),
  );
  const size = ({ table }: Case): number => (table ? JSON.stringify(table()).length : Number.MAX_SAFE_INTEGER);
  plain.sort((one, other) => size(one) - size(other));
  const near = plain.find((each) => each.surface === "acl" && each.group === group) ?? plain[0];
  return [...(near ? [near.id] : []), ...CONTROLS[catcher.surface]];
}

function isUnrelated({ clauses }: { clauses: string[] }, fault: Fault): boolean {
  return !clauses.some((cited) => fault.clauses.includes(cited));
}

async function tryClause(
  [runPatched, runWarm]: Runs,
  fault: Fault,
  clause: string,
  knowledge: Knowledge,
): Promise<string[]> {
  const { catchers, record } = knowledge;
  const cases = knowledge.casesOf(fault.spec);
  const citing = (on: Surface): Case[] => cases.filter((each) => each.surface === on && each.clauses.includes(clause));
  const surface = surfacesOf(fault).find((on) => citing(on).length > 0) ?? (surfacesOf(fault)[0] as Surface);
  const run = async (options: RunOptions, how = runPatched): Promise<CaseResult[]> =>
    (await how({ surface, jobs: 1, ...options })).cases;
  const catches = ({ status, clauses }: CaseResult): boolean => status === "fail" && clauses.includes(clause);
  const isControl = (result: CaseResult): boolean => result.status === "pass" && isUnrelated(result, fault);
  const shows = async ({ backend, only }: Catcher, how: Run): Promise<boolean> => {
    // A recorded case may be gone. The search meets any other error again.
    const results = await run({ only, ...((backend === "tree" || backend === "vm") && { backend }) }, how).catch(
      () => [],
    );
    return results.some(catches) && results.some(isControl);
  };

  const key = keyOf(fault, clause);
  const recorded = fault.cases ? undefined : catchers.get(key);
  if (recorded && (await shows(recorded, record ? runPatched : runWarm))) return [];
  catchers.delete(key);

  // Named cases load faster than a clause does, but a case that may not apply cannot be named.
  const nameable = surface !== "acl" && citing(surface).length > 0 && !citing(surface).some(({ applies }) => applies);
  const only = fault.cases ?? (nameable ? citing(surface).map(({ id }) => id) : [`clause:${clause}`]);
  let results = await run({ only: [...CONTROLS[surface].slice(0, 1), ...only], bail: true });
  if (!results.some(isControl) && !(await run({ only: CONTROLS[surface] })).some(isControl)) {
    return ["the patched engine passes no unrelated case"];
  }
  const failed = results.find(({ findings }) => findings);
  // The first failure may be a twin's, under another clause.
  if (failed && !catches(failed)) results = await run({ only });
  // A race in one operation alone is met by chance.
  if (!results.some(catches) && results.some(({ id }) => id.includes("/race/"))) results = await run({ only });
  const catcher = results.find(catches);
  if (!catcher) return [`not caught by ${clause} on ${surface}${failed ? `; but ${describe(failed)}` : ""}`];

  // A case that catches the fault only after others have run is not recorded.
  for (const control of record && !fault.cases ? controlsNear(catcher, fault, cases) : []) {
    const found = { backend: catcher.backend, only: [catcher.id, control] };
    if (!(await shows(found, runWarm))) continue;
    catchers.set(key, found);
    break;
  }
  return [];
}

export async function tryFault(runs: Runs, fault: Fault, knowledge: Knowledge): Promise<string[]> {
  const problems: string[] = [];
  for (const clause of fault.clauses) problems.push(...(await tryClause(runs, fault, clause, knowledge)));
  return problems;
}

/** A change to one rule of the language must fail its prerequisite, and may only block other cases. */
export async function tryRule(runPatched: Run, fault: Fault): Promise<string[]> {
  const { cases } = await runPatched({ surface: surfacesOf(fault), backend: "tree", jobs: 1 });
  const failed = cases.filter(({ status }) => status === "fail");
  const blocked = cases.filter(({ status }) => status === "blocked");
  const others = failed.filter((result) => isUnrelated(result, fault));
  const named = blocked.filter(({ reason }) => reason?.includes("prerequisite"));
  const earliest = Math.min(...named.map(({ phase }) => phase));
  console.error(`${fault.name} blocks ${blocked.length} cases${named.length > 0 ? `, from phase ${earliest}` : ""}`);
  if (others.length > 0) return [`${others.length} other cases fail`, ...others.slice(0, 5).map(describe)];
  return failed.length > 0 ? [] : ["its prerequisite passes"];
}

export async function tryVariant(runPatched: Run, variant: Patch): Promise<string[]> {
  const { cases, gate } = await runPatched({ surface: surfacesOf(variant), jobs: 1 });
  const failed = cases.filter(({ findings }) => findings);
  if (failed.length > 0) return [`${failed.length} cases do not pass`, ...failed.slice(0, 5).map(describe)];
  return gate.problems;
}
