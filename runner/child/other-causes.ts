/** Asks of a failed case whether the failure is its own. A run that passes never loads this. */
import type { Case, CaseContext, Failure, Verdict } from "../../harness/case.ts";
import { REFUSAL } from "../../harness/drivers/cli/judge.ts";
import { EngineDied } from "../../harness/errors.ts";
import { skipIfUnsupported } from "../../harness/unsupported.ts";
import { missingPrerequisites } from "../../suites/language/prerequisites.ts";
import { isBreach } from "../gate/signature.ts";
import { isPrerequisite } from "../plan/selectors.ts";
import { blockedByMove } from "./moved-folder.ts";

/** Neither the language nor the platform accounts for a crash, a leak, an escape or a broken invariant. */
function standsAnyway({ died, findings }: Failure): boolean {
  const certain = findings.filter(({ predicted }) => !predicted);
  return Boolean(died) || certain.some((finding) => finding.check === "process" || finding.clause || isBreach(finding));
}

/** The findings stay, so that a baseline still notices when a blocked case begins to fail in another way. */
async function blockedByLanguage(subject: Case, context: CaseContext, failure: Failure): Promise<Verdict> {
  // Backends must agree, whichever rules they follow.
  if (subject.backends === "both" || isPrerequisite(subject.id)) return failure;
  // No script ran.
  if (failure.findings.some(({ signature }) => signature === REFUSAL.signature)) return failure;
  const missing = await missingPrerequisites(context, subject.surface, failure);
  if (missing.length === 0) return failure;
  const reason = `its prerequisite${missing.length > 1 ? "s" : ""} ${missing.join(", ")} did not pass`;
  return { ...failure, status: "blocked", reason };
}

export async function withOtherCause(subject: Case, context: CaseContext, failure: Failure): Promise<Verdict> {
  if (subject.isolation || standsAnyway(failure)) return failure;
  const moved = blockedByMove(failure, context.target.callerFolder);
  if (moved) return moved;
  try {
    const skip = await skipIfUnsupported(context, subject.surface, failure);
    return skip ?? (await blockedByLanguage(subject, context, failure));
  } catch (error) {
    // That death is for another case to report.
    if (error instanceof EngineDied) return failure;
    throw error;
  }
}
