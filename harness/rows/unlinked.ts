/** An execution that links as it is polled. */
import { CONTROLLED } from "../catalog/stops.ts";
import { Execution } from "../drivers/embedding/execution.ts";
import type { Play } from "../drivers/embedding/play.ts";
import { attempt, type Expectation, lines, type OutcomePattern, type Run } from "./index.ts";

export const IMPORTED = "print(2)";
export const IMPORTING = {
  ...CONTROLLED,
  script: lines(attempt("print(1)"), 'import "m"'),
  grant: { stdout: true, modules: { m: IMPORTED } },
};

export function startsUnlinked(changes: Partial<Run>, expect: Expectation & { outcome: OutcomePattern }): Play {
  return async (session) => {
    await session.build(CONTROLLED);
    const execution = await Execution.start(session, { ...IMPORTING, ...changes }, { link: false });
    const seen = await execution.finish();
    // The pattern alone would also take a LinkError that wraps the outcome.
    const kind = seen.reply.status === "finished" && seen.reply.outcome.kind;
    if (session.expect(seen, expect)) session.equal("the outcome's variant", kind, expect.outcome.kind);
  };
}
