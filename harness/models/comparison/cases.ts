/** The model that compares programs, and its cases: written ones, and generated ones. */
import { judgeInBatch, sharedRun } from "../../batch.ts";
import type { Case, Verdict } from "../../case.ts";
import { caseOf, type Traits } from "../../header.ts";
import { type Model, trialCase } from "../../trials.ts";
import { type Program, sourceOf } from "../programs/syntax.ts";
import { compare } from "./compare.ts";
import { compareOwn } from "./own-compare.ts";
import { type OwnScript, sourceOfOwn } from "./own-script.ts";
import { inOneScript, programBatch, writtenProgram } from "./scripts.ts";
import type { Difference, Plan, Search } from "./search.ts";
import { type Comparison, ComparisonRow, MODES } from "./trial.ts";

/** A row that has yet to be given its script. */
export type Template = Omit<ComparisonRow, "script">;

function traitsOf({ surface, mode, against }: Omit<Comparison, "script">): Traits {
  return {
    surface,
    phase: MODES[mode],
    backends: against ? "each" : "both",
    applies: against ? (_, other) => other?.[surface] !== undefined : undefined,
  };
}

export const COMPARISON: Model<Comparison> = {
  kind: "differential",
  row: ComparisonRow,
  inputs: ({ script }) => ({ script }),
  traits: traitsOf,
  judge: async (context, comparison) => (await compare(context, comparison)).verdict,
};

/** A case for each script, named `NAME/script`, where NAME is the template's. */
export function scriptCases(requirement: string, template: Template, scripts: Record<string, string>): Case[] {
  return Object.entries(scripts).map(([name, script]) =>
    trialCase<Comparison>(COMPARISON, requirement, { ...template, name: `${template.name}/${name}`, script }),
  );
}

/**
 * As `scriptCases`, through an adapter and on the command line. There the scripts run as one, which is the case
 * `NAME/all`, so that a difference which needs two of them is not lost.
 */
export function onBothSurfaces(requirement: string, template: Template, scripts: Record<string, string>): Case[] {
  const onCommand: Template = { ...template, surface: "cli" };
  const programs = Object.values(scripts).map(writtenProgram);
  const group = `${requirement}/${template.name}/all on the command line`;
  const batch = {
    ...programBatch(programs, (context, whole) => compare(context, { ...onCommand, script: sourceOf(whole) })),
    name: group,
  };
  const members = scriptCases(requirement, onCommand, scripts).map(
    (alone, index): Case => ({
      ...alone,
      group,
      run: (context) => judgeInBatch(context, batch, programs[index] as Program, () => alone.run(context)),
    }),
  );
  const whole = scriptCases(requirement, onCommand, { all: sourceOf(inOneScript(programs)) }).map(
    (each): Case => ({ ...each, group, run: async (context) => (await sharedRun(context, batch)).verdict }),
  );
  return [...scriptCases(requirement, template, scripts), ...members, ...whole];
}

/** A user's script on each surface: tree against VM, or under `--against` engine against engine. */
export function ownScriptCases(name: string, own: OwnScript): Case[] {
  return (["embedding", "cli"] as const).flatMap((surface) =>
    [false, true].map((against) => {
      const script = sourceOfOwn(own);
      // Through an adapter it needs grants. Any command can run it.
      const comparison = { surface, mode: surface === "cli" ? "language" : "effects", against, script, own } as const;
      const header = { name: `${against ? "against" : "scripts"}/${name}`, clause: "backends-agree-on-language" };
      const traits: Traits = { ...traitsOf(comparison), inputs: () => ({ script }) };
      traits.applies ??= (_, other) => other === undefined;
      return caseOf("TM-AT-17", header, traits, (context) => compareOwn(context, comparison));
    }),
  );
}

/** One case that compares each script in turn. */
export function seriesCase(requirement: string, template: Template, scripts: string[]): Case {
  return caseOf(requirement, template, traitsOf(template), async (context) => {
    for (const script of scripts) {
      const { verdict } = await compare(context, { ...template, script });
      if ("findings" in verdict) return reportOf(requirement, template, [{ script, verdict }]);
    }
    return { status: "pass" };
  });
}

export function searchCase(requirement: string, { programs, ...template }: Template & Plan): Case {
  return caseOf(requirement, template, { ...traitsOf(template), sampled: true }, async (context) => {
    // It loads fast-check, which listing the cases does not need.
    const { findDifferences } = await import("./search.ts");
    const search = await findDifferences(context, { ...template, programs });
    return search.differences.length > 0 ? reportOf(requirement, template, search.differences) : agreementOf(search);
  });
}

/** Far below what a sound engine reaches, so that no seed falls short of it. */
const LEAST_SHARE_FINISHED = 0.1;

/** Sides that stop nearly every program early agree on too little. */
function agreementOf({ programs, finished }: Search): Verdict {
  if (finished >= programs * LEAST_SHARE_FINISHED) return { status: "pass" };
  const actual = `${finished} of ${programs} did`;
  const finding = { check: "set-up", expected: "many programs run to their end", actual, signature: "too few" };
  return { status: "blocked", findings: [finding], evidence: {} };
}

/** The first difference in full, and each later one as a note with its program. */
function reportOf(requirement: string, template: Template, differences: Omit<Difference, "rules">[]): Verdict {
  const [first, ...later] = differences;
  if (!first) return { status: "pass" };
  const notes = later.map(({ script, verdict: { findings } }, index) => {
    const shown = findings.slice(0, 1).map(({ check, expected, actual }) => `# ${check}\n# ${expected}\n# ${actual}`);
    return [`difference ${index + 2} of ${differences.length}`, [script, ...shown].join("\n")];
  });
  const rows = differences.map(({ script }, index) => ({
    ...template,
    name: `${template.name}-replay-${index + 1}`,
    script,
  }));
  const { evidence } = first.verdict;
  const replay = { kind: COMPARISON.kind, requirement, rows };
  return {
    ...first.verdict,
    evidence: { ...evidence, notes: { ...Object.fromEntries(notes), ...evidence.notes }, replay },
  };
}
