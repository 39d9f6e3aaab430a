/** A run as the flat list of test points that TAP and JUnit both report. */
import { evidenceRows, gist, limitsFor, type Row } from "./evidence.ts";
import { caseLabel, clauseLabel, clausesOf, reasonOf } from "./groups.ts";
import type { CaseResult, CaseStatus, Results } from "./results.ts";
import { firstOf, oneLine } from "./text.ts";
import { type Verdict, verdictOf } from "./verdict.ts";

export interface Point {
  name: string;
  /** The requirement under which the case is filed. */
  group: string;
  status: CaseStatus;
  /** One line; empty for a pass. */
  message: string;
  rows: Row[];
}

export function pointsOf(results: Results): Point[] {
  const verdict = verdictOf(results);
  const limits = limitsFor(results.cases);
  const clauses = new Map(results.clauses.map((each) => [each.id, `${clauseLabel(each)}: ${oneLine(each.text, 600)}`]));

  const rowsOf = (result: CaseResult): Row[] => {
    if (result.status === "pass" || result.status === "skipped") {
      return (result.advisories ?? []).slice(0, limits.entries).map((text) => ["advisory", oneLine(text, 600)]);
    }
    const cited = firstOf(clausesOf(result), 5, (id) => clauses.get(id) ?? oneLine(id)).join("\n");
    const warning: Row[] = result.backend === "both" && verdict.vmWarning ? [["warning", verdict.vmWarning]] : [];
    return [["clause", cited], ...evidenceRows(result, limits), ...warning];
  };
  const points = results.cases.map(
    (result): Point => ({
      name: caseLabel(result),
      group: oneLine(result.id.split("/", 1)[0] ?? "", 40),
      status: result.status,
      message: messageOf(result),
      rows: rowsOf(result),
    }),
  );
  return needsGatePoint(results, verdict) ? [...points, gatePoint(verdict)] : points;
}

function messageOf(result: CaseResult): string {
  if (result.status === "pass") return "";
  if (result.status === "fail") return gist(result) || "failed";
  const reason = oneLine(reasonOf(result));
  return result.status === "skipped" ? reason : `${result.status}: ${reason}`;
}

/** The cases alone would look green after a stale baseline entry, and would look whole after an interruption. */
function needsGatePoint({ complete }: Results, { tone, cases }: Verdict): boolean {
  return !complete || (tone === "fail" && cases.fail + cases.blocked === 0);
}

function gatePoint({ headline, problems }: Verdict): Point {
  const rows: Row[] = [["problem", firstOf(problems, 100, String).join("\n")]];
  return { name: "capconf gate", group: "capconf", status: "fail", message: headline, rows };
}
