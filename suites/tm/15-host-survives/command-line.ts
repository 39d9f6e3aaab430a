/** Values nested as deeply as the default fuel allows. */
import { checkRun, commandEntry } from "../../../harness/drivers/cli/cases.ts";
import { counting, WITHIN } from "../../../harness/drivers/cli/default-limits.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import { INTERNAL_FAILURE } from "../../../harness/drivers/cli/ending.ts";
import type { Invocation } from "../../../harness/drivers/cli/invocation.ts";
import { isLeak, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Expectation } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";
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

export default cases("TM-AT-15", onCli(deepValues));
