/** Made-up results for the writers to report. */
import { type CaseResult, type RequirementStatus, Results } from "../../reports/results.ts";

export function aCase(name: string, more: Partial<CaseResult> = {}): CaseResult {
  const requirement = more.requirements?.[0] ?? "CAP-AT-06";
  return {
    id: `${requirement}/${name}`,
    surface: "embedding",
    backend: "tree",
    requirements: [requirement],
    clauses: ["now-uses-the-clock"],
    phase: 2,
    status: "pass",
    ...more,
  };
}

export function aFailure(name: string, more: Partial<CaseResult> = {}): CaseResult {
  return aCase(name, {
    status: "fail",
    findings: [{ check: "stdout", expected: "1700000000", actual: "42" }],
    evidence: { script: `print(now()) # ${name}`, grants: "clock, stdout", trace: ["clock.now", "stdout.write(3)"] },
    rerun: `capconf --engine ./engine --only ${more.requirements?.[0] ?? "CAP-AT-06"}/${name}`,
    ...more,
  });
}

function statusOf(cases: CaseResult[]): RequirementStatus {
  if (cases.some(({ status }) => status !== "pass" && status !== "skipped")) return "fail";
  if (!cases.some(({ status }) => status === "pass")) return "unverified";
  return cases.every(({ status }) => status === "pass") ? "pass" : "partial";
}

export function resultsOf(cases: CaseResult[], more: Partial<Results> = {}): Results {
  const failed = cases.filter(({ status }) => status === "fail" || status === "blocked").length;
  const requirements = [...new Set(cases.flatMap((each) => each.requirements))].map((id, index) => {
    const own = cases.filter((each) => each.requirements.includes(id));
    const counts = { pass: 0, fail: 0, blocked: 0, known: 0, skipped: 0 };
    for (const { status } of own) counts[status]++;
    const on = (name: string) => statusOf(own.filter(({ backend }) => backend === name));
    const backends = { tree: on("tree"), vm: on("vm") };
    const phases = id.startsWith("ACL") ? [] : [2 + (index % 3)];
    return { id, title: `Subject ${index + 1}`, phases, status: statusOf(own), backends, counts, planned: own.length };
  });
  const citing = new Map(cases.flatMap((each) => each.clauses.map((id) => [id, each] as const)));
  return Results.parse({
    schemaVersion: 1,
    seed: 1,
    target: { name: "sample-engine", surfaces: ["embedding"], backends: ["tree", "vm"] },
    platform: "linux",
    complete: true,
    durationMs: 1200,
    gate: { holds: failed === 0, problems: failed > 0 ? [`${failed} cases failed or are blocked.`] : [] },
    requirements,
    threats: requirements.slice(0, 24).map(({ id, status }, index) => ({
      id: `TM-${String(index + 1).padStart(2, "0")}`,
      title: `Threat ${index + 1}`,
      requirements: [id],
      status,
    })),
    clauses: [...citing].map(([id, { requirements, phase }]) => ({
      id,
      section: "CAP 6.1",
      text: `The engine keeps to ${id}.`,
      requirements,
      phase,
      cases: 1,
    })),
    cases,
    ...more,
  });
}

/** One case of each status. */
export const MIXED = resultsOf([
  aCase("passes", { advisories: ["A duplicate key widens a grant."] }),
  aFailure("fails"),
  aCase("waits", { status: "blocked", reason: "its twin CAP-AT-06/fails did not pass" }),
  aFailure("excused", { status: "known", reason: "clock rewrite is under way" }),
  aCase("later", { status: "skipped", reason: "beyond phase 2" }),
]);

/** Cases spread over 70 requirements and 350 clauses. */
export function largeRun(size: number, fails: (index: number) => boolean): Results {
  const cases = Array.from({ length: size }, (_, index) => {
    const number = index % 70;
    const requirement = `${number < 54 ? "CAP" : "ACL"}-AT-${String(number + 1).padStart(2, "0")}`;
    return (fails(index) ? aFailure : aCase)(`row-${index}`, {
      requirements: [requirement],
      clauses: [`clause-${index % 350}`],
      backend: Math.floor(index / 350) % 2 === 0 ? "tree" : "vm",
    });
  });
  return resultsOf(cases);
}

export const AWKWARD_TEXTS = {
  markup: `</script></title></pre></details><img src=x onerror="document.title='ran'"><!-- ]]> &lt; &b; &#0; "'`,
  markdown: "`` ` \n```\n# heading\n| a | b |\n[link](x.html) ![image](x.png) **bold** www.example.invalid \\",
  controls: "\u0000\u0007\b\u001b[2J\u001b]0;title\u0007\r\u007f\u0085\u009b31m\u2028\u2029\ufffe\uffff",
  bidi: "\u202eesrever\u2066\u200f\ufeff\u{e0041}",
  tap: "x # SKIP not really \\# TODO\nok 99 - forged\n  ...\nBail out!\n1..0\n{",
  workflow: "::error::forged\n::error title=x::forged\r\n  ::stop-commands::x\n##[error]forged %0A::error::x",
  surrogates: "\ud800 \udfff \ufffd 日本語 😀",
  megabytes: "😀<&`\u0000\n".repeat(300_000),
};

/** Results with the text in every field that is a free string. */
export function resultsFullOf(text: string): Results {
  const filled = (status: CaseResult["status"]): CaseResult => ({
    ...aCase(""),
    id: `${text}${status}`,
    status,
    requirements: [text],
    clauses: [text],
    reason: text,
    rerun: text,
    advisories: [text],
    findings: [{ check: text, expected: text, actual: `${text}!`, signature: text }],
    evidence: {
      ...{ script: text, grants: text, command: text, trace: [text], stderr: text, notes: { [text]: text } },
      replay: { kind: text, requirement: text, rows: [text] },
    },
  });
  const base = resultsOf((["pass", "fail", "blocked", "known", "skipped"] as const).map(filled));
  const clause = { id: text, section: text, text, requirements: [text], phase: 2, cases: 1 };
  return {
    ...base,
    target: { name: text, surfaces: [text], backends: [text] },
    platform: text,
    gate: { holds: false, problems: [text] },
    requirements: base.requirements.map((each) => ({ ...each, title: text })),
    threats: [{ id: text, title: text, requirements: [text], status: "fail" }],
    clauses: [clause, { ...clause, id: `${text}2`, excluded: text }],
  };
}
