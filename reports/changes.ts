/** How two results differ, case by case. */
import type { CaseResult, Results } from "./results.ts";

export type ChangeKind = "broken" | "unchecked" | "changed" | "fixed" | "added" | "removed";

export interface Change {
  kind: ChangeKind;
  before?: CaseResult;
  after?: CaseResult;
}

/** A known failure is a failure: a baseline says nothing about the engine. */
function standing(result: CaseResult | undefined): "pass" | "fail" | "skipped" | "absent" {
  if (!result) return "absent";
  return result.status === "pass" || result.status === "skipped" ? result.status : "fail";
}

function kindOf(before: CaseResult | undefined, after: CaseResult | undefined): ChangeKind | undefined {
  const [was, is] = [standing(before), standing(after)];
  if (was === is) return is === "fail" && before?.signature !== after?.signature ? "changed" : undefined;
  if (is === "fail") return "broken";
  if (was === "absent") return "added";
  if (is === "pass") return "fixed";
  return was === "pass" ? "unchecked" : "removed";
}

export function changesOf(first: Results, second: Results): Change[] {
  const byLabel = ({ cases }: Results): Map<string, CaseResult> =>
    new Map(cases.map((each) => [`${each.id} ${each.surface} ${each.backend}`, each]));
  const [earlier, later] = [byLabel(first), byLabel(second)];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((label) => {
    const [before, after] = [earlier.get(label), later.get(label)];
    const kind = kindOf(before, after);
    return kind ? { kind, before, after } : [];
  });
}
