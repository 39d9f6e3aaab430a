/** Values nested as deeply as the default fuel allows, and builtins with arguments at their edges. */
import { judgeInBatch, type SharedBatch } from "../../../harness/batch.ts";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { checkRun, commandEntry } from "../../../harness/drivers/cli/cases.ts";
import { counting, WITHIN } from "../../../harness/drivers/cli/default-limits.ts";
import { type CliRun, runCli } from "../../../harness/drivers/cli/driver.ts";
import { definitionsFor, EDGE_CALLS } from "../../../harness/drivers/cli/edge-calls.ts";
import { INTERNAL_FAILURE } from "../../../harness/drivers/cli/ending.ts";
import type { Invocation } from "../../../harness/drivers/cli/invocation.ts";
import { isLeak, judgeRun, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Expectation } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";
import { DEEP_VALUE_ADVISORY, isStackAbort } from "../../../harness/stack-abort.ts";

const ORDERLY: Expectation[] = [{ stdout: "within\n" }, { exit: "error", stdout: "within\n" }];

/** Releasing the value should not overflow the host's stack. An engine that copies it on each turn must run out of fuel. */
const deepValues = Object.entries({ list: `${"[".repeat(10)}inner${"]".repeat(10)}`, closure: "fn() inner end" }).map(
  ([name, wrapped]) => {
    const invocation: Invocation = {
      profile: "unstated",
      script: lines(
        WITHIN,
        "let value = 0",
        counting(200_000, lines("let inner = value", `value = ${wrapped}`, "i = i + 1")),
      ),
    };
    const header = { name: `deep-${name}`, clause: ["no-script-ends-the-host", "cli-default-fuel"] };
    return commandEntry(header, invocation, async (context) => {
      const verdict = await checkRun(context, invocation, ORDERLY);
      if (verdict.status !== "fail" || verdict.died || verdict.findings.some(isLeak)) return verdict;
      const run = await runCli(context, invocation);
      const overflowed = run.stdout === "within\n" && (run.code === INTERNAL_FAILURE || isStackAbort(run));
      return overflowed ? withLeaksOf([run], DEEP_VALUE_ADVISORY) : verdict;
    });
  },
);

/** Shows that the script ran at all. */
const STARTED = "7001";
const ENDS = ["Completed", "RuntimeError", "BudgetExceeded"] as const;
const ANY_OUTCOME: Expectation[] = [
  { outcome: ENDS.map((kind) => ({ kind })), prints: [STARTED] },
  { outcome: { kind: "InternalFailure" } },
];

function calling(calls: string[]): Invocation {
  const tries = calls.map((call) => attempt(`let x = ${call}`, "let refused = true"));
  return { profile: "unstated", script: lines(`print(${STARTED})`, ...definitionsFor(calls), ...tries) };
}

const EVERY_EDGE: SharedBatch<string[], CliRun> = {
  name: "edge arguments",
  items: Object.values(EDGE_CALLS),
  run: (context, items) => runCli(context, calling(items.flat())),
  // Any other outcome may have come before an item's turn.
  clears: (run) => judgeRun(run, { prints: [STARTED] }).length === 0,
};

/** A failure is narrowed by halves to one call, unless each try would wait for the timeout. */
async function survives(context: CaseContext, calls: string[]): Promise<Verdict> {
  const verdict = await checkRun(context, calling(calls), ANY_OUTCOME);
  if (verdict.status !== "fail" || verdict.died || calls.length === 1) return verdict;
  for (const half of [calls.slice(0, calls.length / 2), calls.slice(calls.length / 2)]) {
    const narrower = await survives(context, half);
    if (narrower.status === "fail") return narrower;
  }
  return verdict;
}

const edges = Object.entries(EDGE_CALLS).map(([topic, calls]) =>
  commandEntry(
    {
      name: `edge-arguments/${topic}`,
      clause: "no-script-ends-the-host",
      group: "cli edge arguments",
      backends: "none",
    },
    calling(calls),
    (context) => judgeInBatch(context, EVERY_EDGE, calls, () => survives(context, calls)),
  ),
);

export default cases("TM-AT-15", onCli([...deepValues, ...edges]));
