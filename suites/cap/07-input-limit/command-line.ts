/** The command's default limit on input. */
import { commandEntry, inCode } from "../../../harness/drivers/cli/cases.ts";
import { MIB, stops, WITHIN } from "../../../harness/drivers/cli/default-limits.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import { filler, type Invocation } from "../../../harness/drivers/cli/invocation.ts";
import { LARGE, verdictOnTaking } from "../../../harness/drivers/cli/strace.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import { block, lines } from "../../../harness/rows/script.ts";

const oneLongLine: Invocation = { options: ["--allow-script-stdin"], script: "input()\n", stdin: LARGE };

export default cases(
  "CAP-AT-07",
  onCli([
    inCode(
      stops("default-input", "cli-default-input", "input()", block("for line in range(0, 8)", "input()"), {
        options: ["--allow-script-stdin"],
        stdin: `${filler(MIB)}\n`.repeat(9),
      }),
    ),
    inCode({
      name: "default-input-in-one-line",
      clause: "cli-default-input",
      options: ["--allow-script-stdin"],
      // An engine that is handed a bare line may charge for a terminator, whether or not there was one.
      stdin: filler(8 * MIB - 2),
      script: lines("input()", WITHIN),
      expect: { stdout: "within\n" },
    }),
    commandEntry(
      {
        name: "long-line-is-not-read-whole",
        clause: "input-read-is-bounded",
        twin: "CAP-AT-23/grants/stdin",
      },
      oneLongLine,
      async (context) => {
        const run = await runCli(context, oneLongLine);
        return verdictOnTaking(run, run.stdinTaken);
      },
    ),
  ]),
);
