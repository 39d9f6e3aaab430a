/** Builds the cases of the command-line surface from a table's entries. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Case, CaseContext, Evidence, Verdict } from "../../case.ts";
import { runCli } from "./driver.ts";
import { type Invocation, optionWords, scriptWords } from "./invocation.ts";
import { type Expected, judgeRun, nearest, verdictOf } from "./judge.ts";

export interface Header extends Partial<Pick<Case, "backends" | "applies" | "group" | "anySurface" | "inputs">> {
  /** A name under the table's requirement, or a whole case ID. So is `twin`. */
  name: string;
  clause: string | string[];
  twin?: string;
}

/** One run of the command. A list of expectations allows any one. */
export interface CommandRow extends Header, Invocation {
  expect: Expected | Expected[];
  /** Shown with a failure. */
  note?: string;
}

/** A case in code, for what takes several runs or more than an exit code and output to judge. */
export interface CommandScenario extends Header {
  run(context: CaseContext): Promise<Verdict>;
}

export type Entry = CommandRow | CommandScenario;

export function skipWithoutSymlinks(context: CaseContext, { files = {} }: Invocation): Verdict | undefined {
  if (!Object.values(files).some((entry) => typeof entry === "object" && "link" in entry)) return undefined;
  try {
    symlinkSync("target", join(context.scratch(), "link"));
    return undefined;
  } catch (error) {
    return { status: "skipped", reason: `this machine cannot make symlinks: ${(error as NodeJS.ErrnoException).code}` };
  }
}

export async function checkRun(
  context: CaseContext,
  invocation: Invocation,
  expect: Expected | Expected[],
): Promise<Verdict> {
  const skip = skipWithoutSymlinks(context, invocation);
  if (skip) return skip;
  const run = await runCli(context, invocation);
  return verdictOf(run, nearest([expect].flat().map((expected) => judgeRun(run, expected))));
}

function noted(verdict: Verdict, note: string | undefined): Verdict {
  if (!note || !("evidence" in verdict)) return verdict;
  return { ...verdict, evidence: { ...verdict.evidence, notes: { note, ...verdict.evidence.notes } } };
}

export function inputsOf(invocation: Invocation): Evidence {
  const { script, stdin, env = {}, release = "n" } = invocation;
  const variables = Object.entries(env).map(([key, value]) => `${key}=${value}`);
  const words = [...variables, "tsumugi", ...optionWords(invocation, release, "tree"), ...scriptWords(invocation)];
  return { script: (script ?? stdin)?.slice(0, 4000), command: words.join(" ") };
}

export function commandCases(requirement: string, entries: Entry[]): Case[] {
  const idOf = (name: string): string => (/^(CAP|TM)-AT-\d\d\//.test(name) ? name : `${requirement}/${name}`);
  return entries.map((entry) => {
    const { name, clause, twin, backends = "each", applies, group, anySurface, inputs } = entry;
    const header = { id: idOf(name), surface: "cli" as const, clauses: [clause].flat(), twin: twin && idOf(twin) };
    const common = { ...header, backends, applies, group, anySurface };
    if ("run" in entry) return { ...common, inputs, run: entry.run };
    return {
      ...common,
      inputs: () => inputsOf(entry),
      run: async (context) => noted(await checkRun(context, entry, entry.expect), entry.note),
    };
  });
}
