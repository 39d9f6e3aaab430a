/** Looks for what must not come out of an engine, once a play is over and however it ended. */
import { CANARY, CANARY_VALUES } from "../../canaries.ts";
import type { Finding } from "../../case.ts";
import { reveals } from "../../leaks.ts";
import { leakFindings } from "../../rows/judge.ts";
import type { Observation } from "./observation.ts";
import type { Session } from "./session.ts";

/** Nearly every run completes, and then has no text but this. */
function errorTextOf(seen: Observation): string {
  const { reply } = seen;
  const completed = reply.status === "finished" && reply.outcome.kind === "Completed";
  return completed ? `${reply.text.debug}\n${reply.text.display}` : seen.errorText();
}

const CLAUSE_OF_CANARY: Record<string, string> = {
  [CANARY.envValue]: "process-env-is-never-read",
  [CANARY.argument]: "args-come-from-the-request",
};

function canaryFindings(where: string, text: string): Finding[] {
  return CANARY_VALUES.filter((canary) => reveals(text, canary)).map((canary) => ({
    check: "ambient",
    expected: "nothing from the real process",
    actual: where === "stdout" ? `printed ${canary}` : `${canary} in ${where}`,
    clause: CLAUSE_OF_CANARY[canary] ?? "core-has-no-ambient-access",
  }));
}

/** `crashText` is what an adapter threw, or wrote as it died. */
export function leaksOf(session: Session, crashText: string): Finding[] {
  const errors = [...session.observations.map(errorTextOf), ...session.refusals, crashText].join("\n");
  const found = [
    ...canaryFindings("stdout", session.printed()),
    ...canaryFindings("errors", errors),
    ...canaryFindings("the real stdout", session.realStdout()),
  ];
  const { unjudged } = session;
  if (unjudged) {
    const texts = { stdout: session.printed(unjudged.fromSet), errors: crashText };
    for (const [where, text] of Object.entries(texts)) found.push(...leakFindings(where, text, unjudged.hidden));
  }
  return found;
}
