/** Warning texts are unspecified, so a warning is whatever stderr holds beyond that of a control run. */
import type { CaseContext, Finding, Verdict } from "../../case.ts";
import type { Header, Traits } from "../../header.ts";
import type { CodeEntry } from "../../rows/cases.ts";
import type { Expectation } from "../../rows/schema.ts";
import { commandEntry } from "./cases.ts";
import { type CliRun, runCli } from "./driver.ts";
import type { Invocation } from "./invocation.ts";
import { isLeak, judgeRun, shown, verdictOf, withLeaksOf } from "./judge.ts";
import { linesBeyond } from "./stderr.ts";

/** One run for all the cases of a group that ask for the same. */
export function sharedRun(context: CaseContext, invocation: Invocation): Promise<CliRun> {
  const key = JSON.stringify([context.backend, invocation]);
  return context.shared(key, (scratch) => runCli({ ...context, scratch }, invocation));
}

/** A control that did not complete shows nothing, unless it leaked. */
export function failedControl(control: CliRun): Verdict | undefined {
  const findings = judgeRun(control).map((finding) => ({ ...finding, check: `control run: ${finding.check}` }));
  const verdict = verdictOf(control, findings);
  if (!("findings" in verdict)) return undefined;
  return findings.some(isLeak) ? verdict : { ...verdict, status: "blocked" };
}

export function extraLines(run: CliRun, control: CliRun): string[] {
  const neutral = ({ diagnostics, folder }: CliRun): string => diagnostics.replaceAll(folder, "");
  return linesBeyond(neutral(run), neutral(control));
}

/** One warning may take several lines, but no line comes twice. */
export function warningFindings(extra: string[], warns: boolean): Finding[] {
  const holds = warns ? extra.length > 0 && new Set(extra).size === extra.length : extra.length === 0;
  const actual = extra.length > 0 ? shown(extra.join("\n")) : "none";
  return holds ? [] : [{ check: "warnings", expected: warns ? "one" : "none", actual }];
}

export interface Comparison {
  control: Invocation;
  change: Invocation;
  expect: Expectation;
  warns: boolean;
}

export function againstControl(header: Header & Traits, { control, change, expect, warns }: Comparison): CodeEntry {
  const invocation = { ...control, ...change };
  return commandEntry({ backends: "none", ...header }, invocation, async (context) => {
    const before = await sharedRun(context, control);
    const blocked = failedControl(before);
    const run = await sharedRun(context, invocation);
    if (blocked) return withLeaksOf([run], blocked);
    const findings = judgeRun(run, expect);
    return verdictOf(run, findings.length > 0 ? findings : warningFindings(extraLines(run, before), warns));
  });
}
