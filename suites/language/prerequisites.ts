/** A case for each rule of the language, and the question which broken rule a failed case leans on. */
import { judgeInBatch, type SharedBatch } from "../../harness/batch.ts";
import type { Case, CaseContext, Failure, LoadedTarget, Surface, Verdict } from "../../harness/case.ts";
import { inputsOf } from "../../harness/drivers/embedding/evidence.ts";
import { play, playTrial } from "../../harness/drivers/embedding/play.ts";
import { caseId, caseOf, LANGUAGE } from "../../harness/header.ts";
import type { WholeRow } from "../../harness/rows/cases.ts";
import { completed } from "../../harness/rows/outcomes.ts";
import { lines } from "../../harness/rows/script.ts";
import { holds, RULES, type Rule } from "./rules.ts";
import { codeOf } from "./usage.ts";

/** A longer text is a generated ladder, whose start shows what it uses. */
const LONGEST_READ = 20_000;

function rowOf({ name, script, grant, needs }: Rule): WholeRow {
  return { name, clause: `language-${name}`, twin: needs, script, grant, expect: { outcome: completed } };
}

async function verdictOn(context: CaseContext, surface: Surface, row: WholeRow): Promise<Verdict> {
  // With decoys, a fault in a lookup would pass for one in the language, and block the cases that show it.
  if (surface === "cli")
    return (await import("../../harness/drivers/cli/granted-row.ts")).runRowOnCli(context, row, false);
  return (await play(context, (session) => playTrial(session, row))).verdict;
}

const ROWS = RULES.map(rowOf);
const countsLines = ({ script }: WholeRow): number => Number(script.includes('["line"]'));

/** The rules that need no grant, as one script. No two declare one name, and the one that counts lines comes first. */
const IN_ONE_START: SharedBatch<WholeRow, Verdict> = {
  name: "rules",
  items: ROWS.filter(({ grant }) => !grant).sort((one, other) => countsLines(other) - countsLines(one)),
  run: (context, rows) =>
    verdictOn(context, "cli", { ...(rows[0] as WholeRow), script: lines(...rows.map(({ script }) => script)) }),
  clears: ({ status }) => status === "pass",
};

export default ROWS.flatMap((row) => {
  const inputs: Case["inputs"] = () => inputsOf({}, [row]);
  return [
    caseOf(LANGUAGE, row, { inputs }, (context) => verdictOn(context, "embedding", row)),
    caseOf(LANGUAGE, row, { surface: "cli", group: "cli language", inputs }, (context) => {
      const alone = (): Promise<Verdict> => verdictOn(context, "cli", row);
      return row.grant ? alone() : judgeInBatch(context, IN_ONE_START, row, alone);
    }),
  ];
});

const broken = new WeakMap<LoadedTarget, Map<string, boolean>>();

async function isBroken(context: CaseContext, surface: Surface, rule: Rule): Promise<boolean> {
  const known = broken.get(context.target) ?? new Map<string, boolean>();
  broken.set(context.target, known);
  const [key, row] = [`${rule.name} ${surface} ${context.backend}`, rowOf(rule)];
  const ends = async (script: string): Promise<string> =>
    (await verdictOn(context, surface, { ...row, script })).status;
  if (!known.has(key)) {
    known.set(key, (await ends(rule.script)) === "fail" && (await ends(rule.control ?? holds("1 == 1"))) === "pass");
  }
  return known.get(key) === true;
}

function modulesIn(grants: string): string[] {
  const strings = grants.match(/\bmodules .*/)?.[0].match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  return strings.map((text) => text.slice(1, -1).replaceAll("\\n", "\n").replaceAll('\\"', '"'));
}

/** The files and the stdin that a command's shell recipe writes. */
function writtenBy(recipe: string): string[] {
  const whole = recipe.replaceAll(`'"$SCRATCH"'`, "$SCRATCH");
  return [...whole.matchAll(/printf %s '((?:[^']|'\\'')*)/g)].map(([, text = ""]) => text);
}

/** Its scripts and modules, each once. The notes hold the earlier runs and a command's recipe. */
function sourceOf({ evidence: { script = "", grants = "", notes = {} } }: Failure): string {
  const noted = Object.entries(notes).flatMap(([title, text]) =>
    title.startsWith("earlier run") ? [...modulesIn(text), text] : writtenBy(text.slice(0, LONGEST_READ)),
  );
  const texts = [...noted, ...modulesIn(grants), script].map((text) => text.slice(0, LONGEST_READ));
  return [...new Set(texts)].join("\n");
}

/** The IDs of the prerequisites that the engine fails and that the failed case may need. Each is asked once. */
export async function missingPrerequisites(
  context: CaseContext,
  surface: Surface,
  failure: Failure,
): Promise<string[]> {
  const source = sourceOf(failure);
  const use = { source, code: codeOf(source), findings: failure.findings };
  const missing: string[] = [];
  // A model's prediction rests on every earlier script, and the evidence shows only the last few.
  const isPredicted = failure.findings.some(({ predicted }) => predicted);
  for (const rule of RULES.filter(({ usedBy }) => isPredicted || usedBy(use))) {
    const needed = RULES.find(({ name }) => name === rule.needs);
    if (needed && (await isBroken(context, surface, needed))) continue;
    if (await isBroken(context, surface, rule)) missing.push(caseId(LANGUAGE, rule.name));
  }
  return missing;
}
