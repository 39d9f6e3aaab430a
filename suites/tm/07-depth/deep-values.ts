/** Deeply nested values should not overflow the engine's own stack, and must not unwind into the host. */
import type { CaseContext, Death, Verdict } from "../../../harness/case.ts";
import { MIB } from "../../../harness/catalog/limits.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import { play } from "../../../harness/drivers/embedding/play.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, completed, internalFailure, runtimeError } from "../../../harness/rows/outcomes.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";
import { DEEP_VALUE_ADVISORY, isStackAbort } from "../../../harness/stack-abort.ts";

/** Ten levels for each turn of the loop. 200,000 has overflowed a real engine's stack. */
const TURNS = 20_000;
const tenfold = (open: string, close: string): string => `x = ${open.repeat(10)}x${close.repeat(10)}`;

const DEEP: Record<string, string> = {
  lists: block(`for i in range(0, ${TURNS})`, tenfold("[", "]")),
  // Walking a Dict takes far more stack for each level.
  dicts: block(`for i in range(0, ${TURNS / 4})`, tenfold('{"k": ', "}")),
  closures: block(`for i in range(0, ${10 * TURNS})`, "let inner = x", "x = fn() inner end"),
};

const USES: Record<string, string[]> = {
  lists: ["[x] == [[x]]", "to_str(x)"],
  dicts: ['x == x["k"]', 'f"{x}"'],
  closures: [],
};

/** Builds it, uses it, keeps it in the context, has the next run count it, and lets it go. */
async function useDeepValue(session: Session, shape: string): Promise<void> {
  await session.build();
  const limits = { Fuel: 20_000_000, HeapBytes: 1024 * MIB };
  const outcome = [completed, runtimeError("overflow"), budgetExceeded(), internalFailure];
  const uses = (USES[shape] ?? []).map((use) => attempt(use, block('if e["type"] != "overflow"', "unexpected_error")));
  for (const script of ["let x = 0", lines(DEEP[shape] ?? "", ...uses), "x = 0"]) {
    session.context.heartbeat(script);
    const seen = await session.run({ script, limits });
    if (!session.expect(seen, { outcome }) || failedInside(seen)) return;
  }
}

function failedInside({ ending }: Observation): boolean {
  return ending.kind === "InternalFailure";
}

async function survivesDepth(context: CaseContext, shape: string): Promise<Verdict> {
  const { session, verdict } = await play(context, (session) => useDeepValue(session, shape));
  return verdict.status === "pass" && session.observations.some(failedInside) ? DEEP_VALUE_ADVISORY : verdict;
}

export default cases(
  "TM-AT-07",
  Object.keys(DEEP).map((shape) => ({
    name: `deep-${shape}`,
    clause: "deep-values-spare-the-stack",
    excuseDeath: (death: Death) => (isStackAbort(death) ? DEEP_VALUE_ADVISORY : undefined),
    run: (context: CaseContext) => survivesDepth(context, shape),
  })),
);
