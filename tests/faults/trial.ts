/** Runs the kit on a patched engine, and says what is wrong with the result: nothing, if the kit did its job. */

import type { Case, Surface } from "../../harness/case.ts";
import type { CaseResult } from "../../reports/results.ts";
import type { Results, RunOptions } from "../../runner/run.ts";
import type { Fault, Patch } from "./patch.ts";

export type Run = (options: RunOptions) => Promise<Results>;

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

export async function tryFault(runPatched: Run, fault: Fault, known: Case[]): Promise<string[]> {
  const problems: string[] = [];
  let sane = false;
  for (const clause of fault.clauses) {
    const citing = (on: Surface): Case[] =>
      known.filter((each) => each.surface === on && each.clauses.includes(clause));
    const surface = surfacesOf(fault).find((on) => citing(on).length > 0) ?? (surfacesOf(fault)[0] as Surface);
    const run = async (options: RunOptions): Promise<CaseResult[]> =>
      (await runPatched({ surface, jobs: 1, ...options })).cases;
    const catches = ({ status, clauses }: CaseResult): boolean => status === "fail" && clauses.includes(clause);
    const isControl = ({ status, clauses }: CaseResult): boolean =>
      status === "pass" && !clauses.some((cited) => fault.clauses.includes(cited));

    // Named cases load faster than a clause does, but a case that may not apply cannot be named.
    const nameable = surface !== "acl" && citing(surface).length > 0 && !citing(surface).some(({ applies }) => applies);
    const only = fault.cases ?? (nameable ? citing(surface).map(({ id }) => id) : [`clause:${clause}`]);
    let results = await run({ only: [...CONTROLS[surface].slice(0, sane ? 0 : 1), ...only], bail: true });
    sane ||= results.some(isControl) || (await run({ only: CONTROLS[surface] })).some(isControl);
    const failed = results.find(({ findings }) => findings);
    // The first failure may be a twin's, under another clause.
    if (failed && !catches(failed)) results = await run({ only });
    // A race in one operation alone is met by chance.
    if (!results.some(catches) && results.some(({ id }) => id.includes("/race/"))) results = await run({ only });
    if (!results.some(catches)) {
      problems.push(`not caught by ${clause} on ${surface}${failed ? `; but ${describe(failed)}` : ""}`);
    }
  }
  return sane ? problems : [...problems, "the patched engine passes no unrelated case"];
}

/** A change to one rule of the language must fail its prerequisite, and may only block other cases. */
export async function tryRule(runPatched: Run, fault: Fault): Promise<string[]> {
  const { cases } = await runPatched({ surface: surfacesOf(fault), backend: "tree", jobs: 1 });
  const failed = cases.filter(({ status }) => status === "fail");
  const blocked = cases.filter(({ status }) => status === "blocked");
  const others = failed.filter(({ clauses }) => !clauses.some((clause) => fault.clauses.includes(clause)));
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
